"""Findings in place of flags, how each mark was given, and drafted feedback."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def _create(name: str, owner: str, *parts: Any) -> None:
    owners = {"version_id": "versions", "class_id": "classes", "assignment_id": "assignments"}
    key = sa.ForeignKey(f"{owners[owner]}.id", ondelete="CASCADE")
    op.create_table(
        name,
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column(owner, sa.Integer(), key, nullable=False),
        *parts,
        sqlite_autoincrement=True,
    )


def _required(kind: Any, *names: str) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, nullable=False) for name in names]


def upgrade() -> None:
    for table in ("marks", "mark_changes"):
        op.add_column(table, sa.Column("blind", sa.Boolean()))
    for table, name, kind, default in (
        ("pupils", "ignore_spelling", sa.Boolean(), "0"),
        ("assignments", "feedback", sa.JSON(), "{}"),
        ("suggestions", "treatment", sa.Text(), ""),
        ("comment_bank", "group", sa.Text(), ""),
    ):
        op.add_column(table, sa.Column(name, kind, nullable=False, server_default=default))

    _create(
        "findings",
        "version_id",
        *_required(sa.Text, "basis", "family", "kind", "producer", "detail"),
        *_required(sa.JSON, "spans"),
        *_required(sa.Float, "amount"),
    )
    op.create_index("ix_findings_made", "findings", ["version_id", "basis", "family"])
    _create(
        "decisions",
        "version_id",
        *_required(sa.Text, "family", "kind", "place", "decision"),
        sa.UniqueConstraint("version_id", "family", "kind", "place"),
    )
    _create(
        "fits",
        "assignment_id",
        *_required(sa.Text, "basis"),
        *_required(sa.JSON, "content"),
        sa.UniqueConstraint("assignment_id"),
    )
    _create(
        "class_words",
        "class_id",
        *_required(sa.Text, "word"),
        sa.UniqueConstraint("class_id", "word"),
    )
    _create(
        "edited_drafts",
        "version_id",
        *_required(sa.Text, "kind", "topic", "text"),
        sa.UniqueConstraint("version_id", "kind", "topic"),
    )
    _create(
        "approvals",
        "version_id",
        *_required(sa.Text, "basis"),
        *_required(sa.JSON, "drafts"),
        sa.UniqueConstraint("version_id"),
    )
    _move_flags()


def _move_flags() -> None:
    # A text's flags were those of its latest scoring. Earlier suggestions have lost theirs, so
    # they go, to be made again with their flags if their scorer is used again.
    op.execute(
        "DELETE FROM suggestions WHERE id NOT IN (SELECT max(id) FROM suggestions GROUP BY version_id)"
    )
    op.execute(
        "INSERT INTO findings (version_id, basis, family, kind, spans, producer, detail, amount) "
        "SELECT version_id, basis, 'flag', kind, passages, 'release-1', reason, 0 "
        "FROM flags JOIN suggestions USING (version_id) ORDER BY flags.id"
    )
    op.execute(
        "INSERT INTO decisions (version_id, family, kind, place, decision) "
        "SELECT version_id, 'flag', kind, '', 'dismissed' FROM dismissals"
    )
    op.drop_table("flags")
    op.drop_table("dismissals")
