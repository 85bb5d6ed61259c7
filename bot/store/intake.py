"""Record arriving events, once each, and queue those that could cause something."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal

from sqlalchemy import BigInteger, Connection, Text, bindparam, cast, literal, select, union_all

from bot.model import Event, Plan, Relevance, Report, RulesProposed, RulesPushed, Wakeup, Work
from bot.model.codec import encode
from bot.store import indexes, lanes, rulebooks
from bot.store.database import insert_if_new
from bot.store.lanes import lane_of
from bot.store.schema import events, jobs, threads
from bot.store.schema import rulebooks as rulebooks_table

Admission = Literal["queued", "idle", "duplicate"]
PASSED_OVER: Admission = "idle"  # the word in stored events and in the metrics


@dataclass(frozen=True, slots=True)
class Arrival:
    work: Work
    delivery: str
    relevance: Relevance = Relevance.SOME
    revision: str = ""  # of the repository's rules, from which the relevance was worked out
    reason: str = ""  # to show if it is not queued


# This is one statement because, between two, a job could finish and open an ask unnoticed.
_REPOSITORIES = bindparam("repositories", type_=BigInteger, expanding=True)
_STATE = union_all(
    select(literal("busy"), jobs.c.lane).where(jobs.c.lane.in_(bindparam("lanes", expanding=True))),
    select(
        literal("busy"), cast(threads.c.repository_id, Text) + "#" + cast(threads.c.number, Text)
    ).where(
        threads.c.repository_id.in_(_REPOSITORIES),
        threads.c.number.in_(bindparam("numbers", expanding=True)),
        threads.c.watching,
    ),
    select(literal("fresh"), rulebooks_table.c.revision).where(
        rulebooks_table.c.repository_id.in_(_REPOSITORIES),
        rulebooks_table.c.fresh_until > bindparam("now"),
    ),
)
_QUEUE = jobs.insert()


@cache
def _record(dialect: str) -> Any:
    return insert_if_new(dialect, events).returning(events.c.key)


def admit(connection: Connection, arrivals: Sequence[Arrival], now: float) -> list[Admission]:
    """Store the events. One that cannot lead to anything is passed over: it gets no job or text."""
    for arrival in arrivals:
        if isinstance(arrival.work, RulesPushed):
            rulebooks.invalidate(connection, arrival.work.repository.installation)
    indexes.note_removals(connection, (arrival.work for arrival in arrivals), now)
    busy_lanes, fresh_revisions = _state(connection, arrivals, now)
    rows: dict[str, dict[str, Any]] = {}
    for arrival in arrivals:
        lane = lane_of(arrival.work)
        is_passed_over = arrival.relevance is Relevance.NONE or (
            arrival.relevance is Relevance.IF_WATCHED
            and lane not in busy_lanes
            and arrival.revision in fresh_revisions
        )
        if not is_passed_over:
            busy_lanes.add(lane)
        rows.setdefault(
            arrival.work.key, _event_row(arrival, PASSED_OVER if is_passed_over else "queued", now)
        )
    # In key order, so that two replicas with the same events cannot deadlock.
    ordered = [rows[key] for key in sorted(rows)]
    new = set(connection.scalars(_record(connection.dialect.name), ordered))
    admissions: list[Admission] = []
    for arrival in arrivals:
        key = arrival.work.key
        admissions.append(rows[key]["outcome"] if key in new else "duplicate")
        new.discard(key)
    pairs = zip(arrivals, admissions, strict=True)
    if queued := [_job_row(arrival, now) for arrival, admitted in pairs if admitted == "queued"]:
        connection.execute(_QUEUE, queued)
        lanes.advance(connection, {job["lane"] for job in queued})
    return admissions


def _state(
    connection: Connection, arrivals: Sequence[Arrival], now: float
) -> tuple[set[str], set[str]]:
    """The lanes that have a job, an ask or a clock; and the revisions of rules that are fresh."""
    quiet = [
        a.work
        for a in arrivals
        if a.relevance is Relevance.IF_WATCHED and isinstance(a.work, Event)
    ]
    if not quiet:
        return set(), set()
    parameters = {
        "lanes": list({lane_of(event) for event in quiet}),
        "repositories": list({event.repository.id for event in quiet}),
        "numbers": list({event.thread.number for event in quiet}),
        "now": now,
    }
    rows = connection.execute(_STATE, parameters).all()
    busy_lanes = {name for kind, name in rows if kind == "busy"}
    return busy_lanes, {name for kind, name in rows if kind == "fresh"}


def _row(arrival: Arrival, now: float) -> dict[str, Any]:
    repository = arrival.work.repository
    return {
        "key": arrival.work.key,
        "delivery": arrival.delivery,
        "received": now,
        "installation": repository.installation,
        "repository_id": repository.id,
    }


def _event_row(arrival: Arrival, outcome: str, now: float) -> dict[str, Any]:
    work = arrival.work
    row = _row(arrival, now) | {"repository": work.repository.name, "outcome": outcome}
    row["report"] = _report_of(arrival.reason) if outcome == PASSED_OVER else None
    if not isinstance(work, Event):
        kind = {Wakeup: "clock", RulesProposed: "check", RulesPushed: "push"}[type(work)]
        return row | {
            "kind": kind,
            "number": work.number,
            "title": "",
            "url": "",
            "actor": "",
            "comment_id": 0,
        }
    thread, kind = work.thread, "edit" if work.edit else work.kind
    return row | {
        "kind": kind,
        "number": thread.number,
        "title": thread.title[:300],
        "url": thread.url,
        "actor": work.cause.login,
        "comment_id": work.comment_id,
    }


@cache
def _report_of(reason: str) -> bytes:
    return encode(Report.of(Plan.nothing(reason)))


def _job_row(arrival: Arrival, now: float) -> dict[str, Any]:
    work = encode(arrival.work)
    waiting = {"lane": lane_of(arrival.work), "work": work, "not_before": now, "attempts": 0}
    return _row(arrival, now) | waiting


def seen(connection: Connection, deliveries: Sequence[str]) -> set[str]:
    query = select(events.c.delivery).where(events.c.delivery.in_(deliveries))
    return set(connection.scalars(query))
