"""Hand out jobs under leases, and record how each has ended."""

from collections.abc import Sequence
from dataclasses import dataclass
from secrets import token_hex
from typing import Any

from msgspec.structs import replace
from sqlalchemy import Connection, and_, bindparam, func, select

from bot.model import Ledger, Report, Thread, Work
from bot.model.codec import decode, encode
from bot.store import lanes, thread_records, turns
from bot.store.decoding import decode_report, decode_work
from bot.store.schema import events, jobs
from bot.store.turns import Capacity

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
    answers: dict[str, Any]  # of its costly lookups so far
    ledger: Ledger
    rules_revision: str  # empty if the repository's rules must be fetched
    was_held_up: bool  # it, its lane or its installation has had to wait


_TAKE = jobs.update().where(jobs.c.id == bindparam("job")).values(attempts=jobs.c.attempts + 1)
_MINE = and_(jobs.c.id == bindparam("job"), jobs.c.lease == bindparam("mine"))
_UPDATE = jobs.update().where(_MINE)
_DELETE = jobs.delete().where(_MINE)
_UPDATE_EVENT = events.update().where(events.c.key == bindparam("event"))


def lease_jobs(connection: Connection, now: float, capacity: Capacity) -> list[Job]:
    rows = turns.next_jobs(connection, now, capacity)
    if not rows:
        return []
    lease = token_hex(8)
    connection.execute(
        _TAKE, [{"job": r.id, "lease": lease, "not_before": now + LEASE} for r in rows]
    )
    works = [decode_work(row.work) for row in rows]
    return [
        Job(
            id=row.id,
            lease=lease,
            delivery=row.delivery,
            work=work,
            received=row.received,
            attempts=row.attempts + 1,
            report=decode_report(row.report) if row.report else None,
            answers=decode(row.answers, dict) if row.answers else {},
            ledger=thread_records.load(connection, work),
            rules_revision=row.revision if (row.fresh_until or 0) > now else "",
            was_held_up=max(row.not_before, row.parked_until or 0) > row.received,
        )
        for row, work in zip(rows, works, strict=True)
    ]


def renew(connection: Connection, running: Sequence[Job], now: float) -> None:
    for job in running:
        connection.execute(_UPDATE, {"job": job.id, "mine": job.lease, "not_before": now + LEASE})


def save(connection: Connection, job: Job, report: Report | None, **columns: object) -> None:
    """Store the job's progress. Raises `LeaseLost`, which undoes the whole transaction."""
    _if_still_leased(connection, _UPDATE, job, report=encode(report) if report else None, **columns)


def save_answers(connection: Connection, job: Job, answers: dict[str, Any]) -> None:
    _if_still_leased(connection, _UPDATE, job, answers=encode(answers))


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
    lanes.advance(connection, [lanes.lane_of(job.work)])


def note_held_up(connection: Connection, job: Job, now: float) -> None:
    """The jobs behind one that has had to wait have waited too."""
    behind = jobs.c.lane == lanes.lane_of(job.work), jobs.c.not_before < now, jobs.c.holds.is_(None)
    connection.execute(jobs.update().where(*behind), {"not_before": now})


def _if_still_leased(connection: Connection, statement: Any, job: Job, **columns: object) -> None:
    if not connection.execute(statement, {"job": job.id, "mine": job.lease, **columns}).rowcount:
        raise LeaseLost


def _update_event(
    connection: Connection, job: Job, outcome: str, error: str, report: Report | None
) -> None:
    """Copy the job's state to its event, which is what the console shows."""
    shown = replace((report or Report()).without_text(), error=error)
    values = {"outcome": outcome, "rules": f" {' '.join(shown.rules)} ", "report": encode(shown)}
    connection.execute(_UPDATE_EVENT, {"event": job.work.key, **values})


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
        connection.execute(_UPDATE_EVENT, {"event": row.key, "outcome": "queued"})
    lanes.advance(connection, {row.lane for row in rows})
    return [row.delivery for row in rows]


def dismiss(connection: Connection, deliveries: Sequence[str]) -> list[str]:
    """Give these failed deliveries up, and delete their texts."""
    failed = jobs.delete().where(jobs.c.not_before.is_(None), jobs.c.delivery.in_(deliveries))
    rows = connection.execute(failed.returning(jobs.c.key, jobs.c.delivery)).all()
    for row in rows:
        connection.execute(_UPDATE_EVENT, {"event": row.key, "outcome": "dismissed"})
    return [row.delivery for row in rows]


def name_thread(connection: Connection, job: Job, thread: Thread) -> None:
    """A wakeup is queued with only its thread's number."""
    connection.execute(
        _UPDATE_EVENT, {"event": job.work.key, "title": thread.title[:300], "url": thread.url}
    )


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
