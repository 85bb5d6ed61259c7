"""Hand out jobs under leases: one per thread at a time, and installations in turn."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from secrets import token_hex
from typing import Any

from msgspec.structs import replace
from sqlalchemy import Connection, Double, and_, bindparam, exists, func, or_, select

from bot.model import Ledger, Report, Work
from bot.model.codec import decode, encode
from bot.store import thread_records
from bot.store.reports import decode_report
from bot.store.schema import events, installations, jobs, rulebooks

LEASE = 10.0
"""Seconds after which a job goes to another worker, unless its lease is renewed."""


class LeaseLost(Exception):
    """The job is another worker's now, or was removed."""


@dataclass(frozen=True, slots=True)
class Job:
    """A job as it was when it was leased."""

    id: int
    lease: str
    delivery: str
    work: Work
    received: float
    attempts: int  # this one included
    report: Report | None  # once it is planned
    ledger: Ledger
    rules_revision: str  # empty if the repository's rules must be fetched


_other = jobs.alias("other")
_NOW = bindparam("now", type_=Double)
# A job is ready if its wait or lease is over, and it holds its lane or is next in a free one.
_READY = and_(
    jobs.c.not_before <= _NOW,
    or_(
        jobs.c.holds.is_not(None),
        and_(
            ~exists().where(_other.c.holds == jobs.c.lane),
            ~exists().where(
                _other.c.lane == jobs.c.lane,
                _other.c.id < jobs.c.id,
                _other.c.not_before.is_not(None),
            ),
        ),
    ),
)
_PARKED = select(installations.c.installation).where(installations.c.parked_until > _NOW)
_WAITING = (
    select(jobs.c.installation)
    .where(jobs.c.not_before <= _NOW, jobs.c.installation.not_in(_PARKED))
    .distinct()
)
_NEXT = (
    select(jobs, rulebooks.c.revision, rulebooks.c.fresh_until)
    .outerjoin(rulebooks, rulebooks.c.repository_id == jobs.c.repository_id)
    .where(jobs.c.installation == bindparam("owner"), _READY)
    .order_by(jobs.c.id)
    .limit(bindparam("most"))
    .with_for_update(skip_locked=True, of=jobs)
)
_TAKE = (
    jobs.update()
    .where(jobs.c.id == bindparam("job"))
    .values(holds=jobs.c.lane, attempts=jobs.c.attempts + 1)
)
_MINE = and_(jobs.c.id == bindparam("job"), jobs.c.lease == bindparam("mine"))
_UPDATE = jobs.update().where(_MINE)
_DELETE = jobs.delete().where(_MINE)
_CONCLUDE = events.update().where(events.c.key == bindparam("event"))


def lease_jobs(
    connection: Connection, now: float, room: int, share: int, busy: Mapping[int, int], after: int
) -> list[Job]:
    """Lease up to `room` jobs, so that at most `share` are running for one installation.

    `busy` counts the jobs that this worker is running for each installation. Installations take
    turns in the order of their ids, starting with the one after `after`.
    """
    waiting = connection.scalars(_WAITING, {"now": now}).all()
    rows: list[Any] = []
    for owner in sorted(waiting, key=lambda owner: (busy.get(owner, 0), owner <= after, owner)):
        most = min(room - len(rows), share - busy.get(owner, 0), max(1, room // len(waiting)))
        if most > 0:
            rows += connection.execute(_NEXT, {"now": now, "owner": owner, "most": most})
    if not rows:
        return []
    lease = token_hex(8)
    connection.execute(
        _TAKE, [{"job": r.id, "lease": lease, "not_before": now + LEASE} for r in rows]
    )
    works = [decode(row.work, Work) for row in rows]
    return [
        Job(
            id=row.id,
            lease=lease,
            delivery=row.delivery,
            work=work,
            received=row.received,
            attempts=row.attempts + 1,
            report=decode_report(row.report) if row.report else None,
            ledger=thread_records.load(connection, work),
            rules_revision=row.revision if (row.fresh_until or 0) > now else "",
        )
        for row, work in zip(rows, works, strict=True)
    ]


def renew(connection: Connection, running: Sequence[Job], now: float) -> None:
    for job in running:
        connection.execute(_UPDATE, {"job": job.id, "mine": job.lease, "not_before": now + LEASE})


def save(connection: Connection, job: Job, report: Report | None, **columns: object) -> None:
    """Store the job's progress. Raises `LeaseLost`, which undoes the whole transaction."""
    _if_still_leased(connection, _UPDATE, job, report=encode(report) if report else None, **columns)


def postpone(
    connection: Connection,
    job: Job,
    until: float,
    why: str,
    report: Report | None = None,
    *,
    counts: bool,
) -> None:
    """Release the job until then. The later jobs of its lane still wait for it."""
    attempts = job.attempts if counts else job.attempts - 1
    save(connection, job, report, not_before=until, lease=None, attempts=attempts)
    _update_event(connection, job, "queued", why, report)


def conclude(
    connection: Connection, job: Job, outcome: str, error: str = "", report: Report | None = None
) -> None:
    """A failed job is kept, so that it can be retried. Any other is deleted, with its text."""
    if outcome == "failed":
        save(connection, job, report, not_before=None, lease=None, holds=None)
    else:
        _if_still_leased(connection, _DELETE, job)
    _update_event(connection, job, outcome, error, report)


def _if_still_leased(connection: Connection, statement: Any, job: Job, **columns: object) -> None:
    if not connection.execute(statement, {"job": job.id, "mine": job.lease, **columns}).rowcount:
        raise LeaseLost


def _update_event(
    connection: Connection, job: Job, outcome: str, error: str, report: Report | None
) -> None:
    """Copy the job's state to its event, which is what the console shows."""
    shown = replace((report or Report()).without_text(), error=error)
    values = {"outcome": outcome, "rules": f" {' '.join(shown.rules)} ", "report": encode(shown)}
    connection.execute(_CONCLUDE, {"event": job.work.key, **values})


def retry(connection: Connection, now: float, deliveries: Sequence[str] | None) -> list[str]:
    """Queue these failed deliveries again, or all of them. What was done is not done again."""
    query = select(jobs).where(jobs.c.not_before.is_(None)).with_for_update()
    if deliveries is not None:
        query = query.where(jobs.c.delivery.in_(deliveries))
    rows = connection.execute(query).all()
    for row in rows:
        values: dict[str, object] = {"not_before": 0, "attempts": 0, "received": now}
        if row.report:
            report = decode_report(row.report)
            tasks = [
                replace(task, state="pending", note="") if task.state == "failed" else task
                for task in report.tasks
            ]
            values["report"] = encode(replace(report, tasks=tasks))
        connection.execute(jobs.update().where(jobs.c.id == row.id), values)
        connection.execute(_CONCLUDE, {"event": row.key, "outcome": "queued"})
    return [row.delivery for row in rows]


@dataclass(frozen=True, slots=True)
class Backlog:
    waiting: int
    failed: int
    oldest: float | None


def backlog(connection: Connection) -> Backlog:
    unfinished = jobs.c.not_before.is_not(None)
    oldest = func.min(jobs.c.received).filter(unfinished)
    query = select(func.count(), func.count(jobs.c.not_before), oldest)
    total, waiting, received = connection.execute(query).one()
    return Backlog(waiting, total - waiting, received)
