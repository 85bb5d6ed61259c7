"""Read back what happened: for the console and `followup deliveries`."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from sqlalchemy import Connection, select

from bot.model import DAY, Report
from bot.store.reports import decode_report
from bot.store.retention import REMOVAL
from bot.store.schema import events, tallies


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
    outcome: str
    report: Report


def recent(
    connection: Connection,
    *,
    repository: str = "",
    rule: str = "",
    outcome: str = "",
    before: int = 0,
    limit: int = 50,
) -> list[Entry]:
    """Newest first. `before` is the id of the last entry of the previous page."""
    shown = [events.c[name] for name in Entry.__slots__]
    query = select(*shown).where(events.c.kind != REMOVAL).order_by(events.c.id.desc()).limit(limit)
    if repository:
        query = query.where(events.c.repository == repository)
    if rule:
        query = query.where(events.c.rules.contains(f" {rule} ", autoescape=True))
    if outcome:
        query = query.where(events.c.outcome == outcome)
    if before:
        query = query.where(events.c.id < before)
    return [
        Entry(**{**row, "report": decode_report(row["report"] or b"{}")})
        for row in connection.execute(query).mappings()
    ]


def rules_fired(connection: Connection) -> list[str]:
    return list(connection.scalars(select(tallies.c.rule).distinct().limit(1000)))


def scores(
    connection: Connection, repository_id: int | None, since: float
) -> dict[str, dict[str, Counter[int]]]:
    """Rule, then metric, then day. With no repository, all of them together."""
    query = select(tallies).where(tallies.c.day >= int(since // DAY))
    if repository_id is not None:
        query = query.where(tallies.c.repository_id == repository_id)
    found: dict[str, dict[str, Counter[int]]] = defaultdict(lambda: defaultdict(Counter))
    for row in connection.execute(query).mappings():
        found[row["rule"]][row["metric"]][row["day"]] += row["count"]
    return found
