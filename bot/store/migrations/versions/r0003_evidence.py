"""Say who caused each event, score what was delivered, and remember logouts."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("events", sa.Column("actor", sa.Text))
    op.add_column("events", sa.Column("comment_id", sa.BigInteger))
    op.create_table(
        "logouts",
        sa.Column("session", sa.Text, nullable=False),
        sa.Column("expires", sa.Double, nullable=False),
        sa.PrimaryKeyConstraint("session", name="pk_logouts"),
    )
    op.create_table(
        "deeds",
        sa.Column("repository_id", sa.BigInteger, nullable=False),
        sa.Column("number", sa.BigInteger, nullable=False),
        sa.Column("rule", sa.Text, nullable=False),
        sa.Column("action", sa.Text, nullable=False),
        sa.Column("label", sa.Text, nullable=False),
        sa.Column("installation", sa.BigInteger, nullable=False),
        sa.Column("at", sa.Double, nullable=False),
        sa.Column("undone", sa.Double),
        sa.PrimaryKeyConstraint(
            "repository_id", "number", "rule", "action", "label", name="pk_deeds"
        ),
        sa.Index("ix_deeds_at", "at"),
    )
