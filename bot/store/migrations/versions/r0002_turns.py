"""Let repositories and people take turns, sweep for idle threads, and notice a clock's jumps."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    holds_lane = sa.text("holds IS NOT NULL")
    op.create_index(
        "ix_jobs_next",
        "jobs",
        ["repository_id", "not_before", "id"],
        sqlite_where=holds_lane,
        postgresql_where=holds_lane,
    )
    op.create_table(
        "shares",
        sa.Column("installation", sa.BigInteger, nullable=False),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("holder", sa.BigInteger, nullable=False),
        sa.Column("debt", sa.Double, nullable=False),
        sa.Column("last_in_line", sa.Double, nullable=False),
        sa.PrimaryKeyConstraint("installation", "kind", "holder", name="pk_shares"),
    )
    op.create_table(
        "sweeps",
        sa.Column("repository_id", sa.BigInteger, nullable=False, autoincrement=False),
        sa.Column("installation", sa.BigInteger, nullable=False),
        sa.Column("repository", sa.Text, nullable=False),
        sa.Column("due", sa.Double, nullable=False),
        sa.Column("dormant", sa.Boolean, nullable=False),
        sa.Column("acted", sa.LargeBinary, nullable=False),
        sa.PrimaryKeyConstraint("repository_id", name="pk_sweeps"),
        sa.Index("ix_sweeps_due", "due"),
    )
    op.create_table(
        "latest_time",
        sa.Column("id", sa.Integer, nullable=False, autoincrement=False),
        sa.Column("seconds", sa.Double, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_latest_time"),
    )
