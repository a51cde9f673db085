"""Comments redrafted since their piece was approved, and where an edited draft points."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.add_column(
        "approvals", sa.Column("redrafted", sa.Boolean(), nullable=False, server_default="0")
    )
    op.add_column("edited_drafts", sa.Column("span", sa.JSON()))
