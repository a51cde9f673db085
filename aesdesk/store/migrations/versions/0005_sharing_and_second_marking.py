"""Shared assignments, anchors and second marking."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"
_ASSIGNMENT, _VERSION = {"assignment_id": "assignments"}, {"version_id": "versions"}


def _create(name: str, owners: dict[str, str], unique: tuple[str, ...], **columns: Any) -> None:
    parts: list[Any] = [sa.Column("id", sa.Integer(), primary_key=True)]
    for column, table in owners.items():
        key = sa.ForeignKey(f"{table}.id", ondelete="CASCADE")
        parts.append(sa.Column(column, sa.Integer(), key, nullable=False, index=not unique))
    parts += [sa.Column(column, kind, nullable=False) for column, kind in columns.items()]
    parts += [sa.UniqueConstraint(*unique)] if unique else []
    op.create_table(name, *parts, sqlite_autoincrement=True)


def upgrade() -> None:
    marked = {"marks": sa.JSON, "note": sa.Text}
    _create("shared_files", _ASSIGNMENT, (), key=sa.Text, digest=sa.Text, ranges=sa.JSON)
    _create("anchors", _VERSION, ("version_id",), note=sa.Text)
    _create("received_anchors", _ASSIGNMENT, (), sender=sa.Text, **marked, text=sa.Text)
    _create("samples", _ASSIGNMENT, (), key=sa.Text, again_as=sa.Text)
    _create("sample_pieces", {"sample_id": "samples"} | _VERSION, (), number=sa.Integer)
    _create(
        "opinions", _VERSION, ("version_id", "marker"), marker=sa.Text, own=sa.Boolean, **marked
    )
    _create(
        "moderations", _VERSION, ("version_id",),
        first=sa.JSON, accepted=sa.Boolean, agreed=sa.JSON, reason=sa.Text,
    )  # fmt: skip
    _create(
        "received_samples", {}, ("key",), key=sa.Text, sender=sa.Text, made=sa.Date, task=sa.JSON
    )
    _create(
        "received_pieces", {"sample_id": "received_samples"}, (),
        number=sa.Integer, **marked, text=sa.Text,
    )  # fmt: skip
