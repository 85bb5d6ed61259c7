"""The first schema."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

SERIAL = sa.BigInteger().with_variant(sa.Integer, "sqlite")


def columns(kind: Any, names: str, *, nullable: bool = False) -> list[sa.Column[Any]]:
    serial = kind is SERIAL
    return [sa.Column(n, kind, nullable=nullable, autoincrement=serial) for n in names.split()]


def upgrade() -> None:
    op.create_table(
        "events",
        *columns(SERIAL, "id"),
        *columns(sa.BigInteger, "installation repository_id number"),
        *columns(sa.Double, "received"),
        *columns(sa.Text, "key delivery repository kind title url outcome"),
        *columns(sa.Text, "rules", nullable=True),
        *columns(sa.LargeBinary, "report", nullable=True),
        sa.PrimaryKeyConstraint("id", name="pk_events"),
        sa.UniqueConstraint("key", name="uq_events_key"),
        sa.UniqueConstraint("delivery", name="uq_events_delivery"),
        sa.Index("ix_events_received", "received"),
    )
    op.create_table(
        "jobs",
        *columns(SERIAL, "id"),
        *columns(sa.BigInteger, "installation repository_id"),
        *columns(sa.Double, "received"),
        *columns(sa.Double, "not_before", nullable=True),
        *columns(sa.Integer, "attempts"),
        *columns(sa.Text, "key delivery lane"),
        *columns(sa.Text, "holds lease", nullable=True),
        *columns(sa.LargeBinary, "work"),
        *columns(sa.LargeBinary, "report", nullable=True),
        sa.PrimaryKeyConstraint("id", name="pk_jobs"),
        sa.UniqueConstraint("key", name="uq_jobs_key"),
        sa.UniqueConstraint("holds", name="uq_jobs_holds"),
        sa.Index("ix_jobs_lane_id", "lane", "id"),
        sa.Index("ix_jobs_installation_id", "installation", "id"),
    )
    op.create_table(
        "threads",
        *columns(sa.BigInteger, "repository_id number installation"),
        *columns(sa.Text, "repository"),
        *columns(sa.Boolean, "watching"),
        *columns(sa.Double, "due expires", nullable=True),
        *columns(sa.LargeBinary, "ledger"),
        sa.PrimaryKeyConstraint("repository_id", "number", name="pk_threads"),
        sa.Index("ix_threads_due", "due"),
        sa.Index("ix_threads_expires", "expires"),
    )
    op.create_table(
        "installations",
        *columns(sa.BigInteger, "installation"),
        *columns(sa.Double, "parked_until minute_debt hour_debt"),
        sa.PrimaryKeyConstraint("installation", name="pk_installations"),
    )
    op.create_table(
        "rulebooks",
        *columns(sa.BigInteger, "repository_id installation"),
        *columns(sa.Text, "repository revision"),
        *columns(sa.Double, "fresh_until"),
        *columns(sa.Boolean, "broken"),
        *columns(sa.LargeBinary, "content"),
        sa.PrimaryKeyConstraint("repository_id", name="pk_rulebooks"),
    )
    op.create_table(
        "tallies",
        *columns(sa.BigInteger, "repository_id installation"),
        *columns(sa.Integer, "day count"),
        *columns(sa.Text, "rule metric"),
        sa.PrimaryKeyConstraint("repository_id", "day", "rule", "metric", name="pk_tallies"),
    )
