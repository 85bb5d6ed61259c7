"""Choose the jobs to run next, so that installations and their repositories take turns."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, Double, ScalarSelect, bindparam, exists, func, select

from bot.model import Repository
from bot.store.schema import installations, jobs, rulebooks, shares


@dataclass(frozen=True, slots=True)
class Capacity:
    """What one worker can take on."""

    room: int
    per_installation: int  # the most that may be running for one
    running: Sequence[Repository] = ()  # one for each of its jobs
    last_served: int = 0  # a repository's id


_NOW = bindparam("now", type_=Double)
_HOLDS_LANE = jobs.c.holds.is_not(None)


def _next_repository(after: Any) -> ScalarSelect[Any]:
    later = jobs.c.repository_id > after
    return select(func.min(jobs.c.repository_id)).where(_HOLDS_LANE, later).scalar_subquery()


def _waiting_repositories() -> Any:
    """It steps through the index from one repository to the next. DISTINCT would read every job."""
    ids = select(_next_repository(-1).label("id")).cte("ids", recursive=True)
    ids = ids.union_all(select(_next_repository(ids.c.id)).where(ids.c.id.is_not(None)))
    installation = (
        select(jobs.c.installation)
        .where(_HOLDS_LANE, jobs.c.repository_id == ids.c.id, jobs.c.not_before <= _NOW)
        .order_by(jobs.c.not_before)
        .limit(1)
    )
    ready = select(ids.c.id, installation.scalar_subquery().label("installation")).subquery()
    parked = select(installations.c.installation).where(installations.c.parked_until > _NOW)
    place_in_line = select(shares.c.debt).where(
        shares.c.installation == ready.c.installation,
        shares.c.kind == "repository",
        shares.c.holder == ready.c.id,
    )
    return select(
        ready, func.coalesce(place_in_line.scalar_subquery(), 0).label("place_in_line")
    ).where(ready.c.installation.is_not(None), ready.c.installation.not_in(parked))


_WAITING = _waiting_repositories()
_READY = (
    select(jobs, rulebooks.c.revision, rulebooks.c.fresh_until, installations.c.parked_until)
    .outerjoin(rulebooks, rulebooks.c.repository_id == jobs.c.repository_id)
    .outerjoin(installations, installations.c.installation == jobs.c.installation)
    .where(_HOLDS_LANE, jobs.c.repository_id == bindparam("repo"), jobs.c.not_before <= _NOW)
    .order_by(jobs.c.not_before, jobs.c.id)
    .limit(bindparam("most"))
    .with_for_update(skip_locked=True, of=jobs)
)


def next_jobs(connection: Connection, now: float, capacity: Capacity) -> list[Any]:
    """The rows of the jobs to lease, locked, with their repositories' rules revisions."""
    by_installation = Counter(repository.installation for repository in capacity.running)
    by_repository = Counter(repository.id for repository in capacity.running)

    def turn(waiting: Any) -> tuple[float, ...]:
        """The least busy go first, then those that wrote longest ago, then each id in turn."""
        busy = by_installation[waiting.installation], by_repository[waiting.id]
        return *busy, waiting.place_in_line, waiting.id <= capacity.last_served, waiting.id

    queue = sorted(connection.execute(_WAITING, {"now": now}), key=turn)
    siblings = Counter(waiting.installation for waiting in queue)
    rows: list[Any] = []
    for waiting in queue:
        room = min(capacity.room // len(siblings), capacity.per_installation)
        most = min(
            max(1, room // siblings[waiting.installation]),
            capacity.room - len(rows),
            capacity.per_installation - by_installation[waiting.installation],
        )
        if most > 0:
            found = connection.execute(_READY, {"now": now, "repo": waiting.id, "most": most}).all()
            by_installation[waiting.installation] += len(found)
            rows += found
    return rows


def has_backlog(connection: Connection, installation: int, now: float) -> bool:
    """Whether the installation is throttled, or has jobs that are waiting for a worker."""
    parked = installations.c.installation == installation, installations.c.parked_until > now
    if connection.scalar(select(exists().where(*parked))):
        return True
    waiting = connection.execute(_WAITING, {"now": now})
    return any(row.installation == installation for row in waiting)
