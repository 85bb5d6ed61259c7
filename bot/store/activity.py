"""Read back what happened: for the console and `followup deliveries`."""

import re
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, and_, exists, false, func, or_, select

from bot.model import Report
from bot.store.decoding import decode_report
from bot.store.retention import REMOVAL
from bot.store.schema import attributions, events, tallies

_NUMBER = r"(?P<number>\d{1,18})"
_LINK = re.compile(
    rf"""
    (?: (?:https?://)? [^/]+/ )??
    (?P<repository> [\w.-]+/[\w.-]+ ) (?: /issues/ | /pull/ | /discussions/ | \# ) {_NUMBER}
    (?: [^\#]* \#(?:issue|discussion)comment- (?P<comment>\d{{1,18}})
      | (?P<opening> \#(?:issue|discussion)-\d+ )
      | [/?\#].*
    )?
    """,
    re.VERBOSE,
)


@dataclass(frozen=True, slots=True)
class Entry:
    id: int
    delivery: str
    received: float
    repository: str
    number: int
    kind: str
    title: str
    url: str
    actor: str | None  # version 1.0 stored neither this nor the comment
    comment_id: int | None
    outcome: str
    report: Report


def recent(
    connection: Connection,
    *,
    repository: str = "",
    rule: str = "",
    outcome: str = "",
    undone: str = "",
    search: str = "",
    delivery: str = "",
    not_by: str = "",
    before: int = 0,
    limit: int = 50,
) -> list[Entry]:
    """Newest first. `before` is the id of the last entry of the previous page.

    `undone` names a rule, and keeps the threads in which a person undid it.
    """
    shown = [events.c[name] for name in Entry.__slots__]
    query = select(*shown).where(events.c.kind != REMOVAL).order_by(events.c.id.desc()).limit(limit)
    if repository:
        query = query.where(_in_repository(connection, repository))
    if rule:
        query = query.where(events.c.rules.contains(f" {rule} ", autoescape=True))
    if outcome:
        query = query.where(events.c.outcome == outcome)
    if undone:
        theirs = attributions.c
        in_thread = theirs.repository_id == events.c.repository_id, theirs.number == events.c.number
        query = query.where(exists().where(*in_thread, theirs.rule == undone, theirs.undone > 0))
    for term in search.split()[:10]:
        query = query.where(_fits(connection, term))
    if delivery:
        query = query.where(events.c.delivery == delivery)
    if not_by:
        query = query.where(
            or_(events.c.actor.is_distinct_from(not_by), events.c.outcome == "failed")
        )
    if before:
        query = query.where(events.c.id < before)
    return [
        Entry(**{**row, "report": decode_report(row["report"] or b"{}")})
        for row in connection.execute(query).mappings()
    ]


def _fits(connection: Connection, term: str) -> Any:
    """A link, `owner/repo#12`, `#12`, `@login`, or a bare number, login or part of a title."""
    if link := _LINK.fullmatch(term):
        number = events.c.number == int(link["number"])
        thread = and_(_in_repository(connection, link["repository"]), number)
        if link["opening"]:
            return and_(thread, events.c.kind.in_(["open", "edit"]), events.c.comment_id == 0)
        if link["comment"]:
            return and_(thread, events.c.comment_id == int(link["comment"]))
        return thread
    found = re.fullmatch(f"#?{_NUMBER}", term, re.ASCII)
    by_number = events.c.number == int(found["number"]) if found else false()
    if found and term.startswith("#"):
        return by_number
    login = term.removeprefix("@").lower()
    by_author = func.lower(events.c.actor).in_([login, f"{login}[bot]"])
    if term.startswith("@"):
        return by_author
    # SQLite ignores the case of ASCII letters only.
    spellings = {term, term.lower(), term.upper(), term.capitalize()}
    in_title = (events.c.title.icontains(each, autoescape=True) for each in spellings)
    return or_(by_number, by_author, *in_title)


def _in_repository(connection: Connection, name: str) -> Any:
    """By its id, so that a renamed repository keeps its history."""
    return events.c.repository_id == (repository_id(connection, name) or -1)


def repository_id(connection: Connection, name: str) -> int | None:
    """Of the repository that last had this name, even if it has another now."""
    named = func.lower(events.c.repository) == name.lower()
    latest = select(events.c.repository_id).where(named).order_by(events.c.id.desc()).limit(1)
    found: int | None = connection.scalar(latest)
    return found


def repository_names(connection: Connection) -> dict[int, str]:
    """By id, as each was called in its latest event."""
    latest = (
        select(func.max(events.c.id))
        .where(events.c.kind != REMOVAL)
        .group_by(events.c.repository_id)
    )
    query = select(events.c.repository_id, events.c.repository).where(events.c.id.in_(latest))
    return {row.repository_id: row.repository for row in connection.execute(query)}


def rules_fired(connection: Connection) -> list[str]:
    return list(connection.scalars(select(tallies.c.rule).distinct().limit(1000)))
