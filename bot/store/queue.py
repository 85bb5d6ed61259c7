"""Hand out jobs under leases: one per thread at a time, and installations in turn."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from secrets import token_hex
from typing import Any

import msgspec
from sqlalchemy import Connection, Double, and_, bindparam, exists, func, or_, select

from bot.model import Ledger, Report, Work
from bot.store import thread_records
from bot.store.schema import events, installations, jobs, rulebooks

LEASE = 10.0
"""Seconds after which a silent worker's job goes to another."""

_WORK: msgspec.json.Decoder[Work] = msgspec.json.Decoder(Work)


class LeaseLost(Exception):
    """The job is another worker's now, or was removed."""


@dataclass(slots=True)
class Job:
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


def claim(
    connection: Connection, now: float, room: int, share: int, busy: Mapping[int, int], after: int
) -> list[Job]:
    """Up to `room` jobs, with at most `share` running for one installation, `busy` included.

    Installations take turns by id, starting behind `after`.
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
    works = [_WORK.decode(row.work) for row in rows]
    return [
        Job(
            id=row.id,
            lease=lease,
            delivery=row.delivery,
            work=work,
            received=row.received,
            attempts=row.attempts + 1,
            report=msgspec.json.decode(row.report, type=Report) if row.report else None,
            ledger=thread_records.load(connection, work),
            rules_revision=row.revision if (row.fresh_until or 0) > now else "",
        )
        for row, work in zip(rows, works, strict=True)
    ]


def renew(connection: Connection, running: Sequence[Job], now: float) -> None:
    for job in running:
        connection.execute(_UPDATE, {"job": job.id, "mine": job.lease, "not_before": now + LEASE})


def save(connection: Connection, job: Job, **columns: object) -> None:
    """Store the job's progress. Raises `LeaseLost`, which undoes the whole transaction."""
    report = msgspec.json.encode(job.report) if job.report else None
    _fenced(connection, _UPDATE, job, report=report, **columns)


def postpone(connection: Connection, job: Job, until: float, why: str, *, counts: bool) -> None:
    """Let go of the job, though not of its lane. Waiting for one's turn is no attempt."""
    save(connection, job, not_before=until, lease=None, attempts=job.attempts - (not counts))
    _show(connection, job, "queued", why)


def conclude(connection: Connection, job: Job, outcome: str, error: str = "") -> None:
    """A failed job stays, so that it can be retried. Any other goes, and its text with it."""
    if outcome == "failed":
        save(connection, job, not_before=None, lease=None, holds=None)
    else:
        _fenced(connection, _DELETE, job)
    _show(connection, job, outcome, error)


def _fenced(connection: Connection, statement: Any, job: Job, **columns: object) -> None:
    if not connection.execute(statement, {"job": job.id, "mine": job.lease, **columns}).rowcount:
        raise LeaseLost


def _show(connection: Connection, job: Job, outcome: str, error: str) -> None:
    """Put the job's state on its event, for people to see."""
    replace = msgspec.structs.replace
    report = job.report or Report()
    tasks = [replace(task, action=replace(task.action, body="")) for task in report.tasks]
    shown = msgspec.json.encode(replace(report, tasks=tasks, error=error))
    values = {"outcome": outcome, "rules": f" {' '.join(report.rules)} ", "report": shown}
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
            report = msgspec.json.decode(row.report, type=Report)
            for task in report.tasks:
                if task.state == "failed":
                    task.state, task.note = "pending", ""
            values["report"] = msgspec.json.encode(report)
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
