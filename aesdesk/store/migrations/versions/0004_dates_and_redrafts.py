"""Due dates, times of handing in, and the marks of earlier drafts."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def _create(name: str, *parts: Any) -> None:
    key = sa.ForeignKey("versions.id", ondelete="CASCADE")
    op.create_table(
        name,
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column("version_id", sa.Integer(), key, nullable=False),
        *parts,
        sqlite_autoincrement=True,
    )


def upgrade() -> None:
    op.add_column(
        "assignments", sa.Column("deadline", sa.JSON(), nullable=False, server_default="{}")
    )
    op.add_column("assignments", sa.Column("follows", sa.Integer()))
    for column in (
        sa.Column("extended_to", sa.DateTime()),
        sa.Column("handed_in", sa.DateTime()),
        sa.Column("penalty_waived", sa.Boolean(), nullable=False, server_default="0"),
    ):
        op.add_column("submissions", column)
    _create(
        "hand_ins",
        sa.Column("at", sa.DateTime()),
        sa.Column("said_late", sa.Boolean(), nullable=False),
        sa.UniqueConstraint("version_id"),
    )
    _create(
        "draft_marks",
        sa.Column("criterion", sa.Text(), nullable=False),
        sa.Column("value", sa.Float(), nullable=False),
        sa.Column("rubric_id", sa.Integer(), sa.ForeignKey("rubrics.id"), nullable=False),
        sa.UniqueConstraint("version_id", "criterion"),
    )
