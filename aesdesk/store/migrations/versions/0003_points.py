"""Key points and short answers."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def _create(name: str, owner: str, unique: tuple[str, ...], **columns: Any) -> None:
    key = sa.ForeignKey(f"{owner}s.id", ondelete="CASCADE")
    op.create_table(
        name,
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column(f"{owner}_id", sa.Integer(), key, nullable=False),
        *(sa.Column(column, kind, nullable=False) for column, kind in columns.items()),
        sa.UniqueConstraint(f"{owner}_id", *unique),
        sqlite_autoincrement=True,
    )


def upgrade() -> None:
    _create("schemes", "assignment", (), questions=sa.JSON, word_limit=sa.Integer)
    _create(
        "judgements", "version", ("basis",),
        basis=sa.Text, made=sa.Float, contradicted=sa.Float, span=sa.JSON, by_rule=sa.Boolean,
    )  # fmt: skip
    _create("ticks", "version", ("point",), point=sa.Text, verdict=sa.Text, seen=sa.Boolean)
    _create("pulled_out", "version", ("criterion",), criterion=sa.Text)
