"""Count the calls to the language model, and keep its answers with their jobs."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column("jobs", sa.Column("answers", sa.LargeBinary))
    op.create_table(
        "llm_calls",
        sa.Column("day", sa.Integer, nullable=False, autoincrement=False),
        sa.Column("account", sa.BigInteger, nullable=False, autoincrement=False),
        sa.Column("calls", sa.Integer, nullable=False),
        sa.Column("paused_until", sa.Double, nullable=False),
        sa.PrimaryKeyConstraint("day", "account", name="pk_llm_calls"),
    )
