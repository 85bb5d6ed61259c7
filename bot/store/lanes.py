"""The jobs of one lane run one at a time, in order. Only the job that holds its lane is leased.

So finding the next job costs the same however many are waiting behind others.
"""

from collections.abc import Collection

from sqlalchemy import Connection, Text, bindparam, exists, select, text

from bot.model import RulesProposed, ThreadWork, Work
from bot.store.schema import jobs

_other = jobs.alias("other")
_LANE = bindparam("free_lane", type_=Text)
_FIRST = (
    select(_other.c.id)
    .where(_other.c.lane == _LANE, _other.c.not_before.is_not(None))
    .order_by(_other.c.id)
    .limit(1)
)
_ADVANCE = (
    jobs.update()
    .where(jobs.c.id == _FIRST.scalar_subquery(), ~exists().where(_other.c.holds == _LANE))
    .values(holds=jobs.c.lane)
)
# In a fixed order, so that two transactions cannot deadlock.
_LOCK = text(
    "SELECT pg_advisory_xact_lock(hash) FROM"
    " (SELECT DISTINCT hashtext(lane) AS hash FROM unnest(CAST(:lanes AS text[])) AS lane"
    " ORDER BY hash) AS hashes"
)


def lane_of(work: Work) -> str:
    if isinstance(work, ThreadWork):
        return f"{work.repository.id}#{work.number}"
    if isinstance(work, RulesProposed):  # one at a time, so that they do not crowd out replies
        return f"checks {work.repository.id}"
    return f"rules {work.repository.id}"


def advance(connection: Connection, lanes: Collection[str]) -> None:
    """Give each of these lanes that is free to its first job. Call it after a job comes or goes."""
    if not lanes:
        return
    if connection.dialect.name == "postgresql":
        # Otherwise a new job and its finishing predecessor could each leave it to the other.
        connection.execute(_LOCK, {"lanes": list(lanes)})
    connection.execute(_ADVANCE, [{"free_lane": lane} for lane in lanes])


def advance_free(connection: Connection) -> bool:
    """A replica of version 1.0 leaves lanes without a holder. Returns whether there was any."""
    is_free = ~exists().where(_other.c.holds == jobs.c.lane)
    free = select(jobs.c.lane).where(jobs.c.not_before.is_not(None), is_free).distinct()
    lanes = connection.scalars(free.limit(500)).all()
    advance(connection, lanes)
    return bool(lanes)
