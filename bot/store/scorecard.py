"""What each rule has delivered in each thread, and whether a person undid it."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from sqlalchemy import Connection, select

from bot.model import DAY, Deed, Event
from bot.store.database import insert_if_new
from bot.store.schema import deeds, tallies


def record_delivered(
    connection: Connection, event: Event, delivered: list[Deed], now: float
) -> None:
    if not delivered:
        return
    repository = event.repository
    thread = {"repository_id": repository.id, "number": event.number, "at": now}
    rows = [
        thread
        | {
            "installation": repository.installation,
            "rule": deed.rule,
            "action": deed.action,
            "label": deed.label,
        }
        for deed in delivered
    ]
    connection.execute(insert_if_new(connection.dialect.name, deeds), rows)


def record_undone(connection: Connection, event: Event, undone: Iterable[Deed], now: float) -> None:
    for deed in undone:
        which = {"action": deed.action, "label": deed.label} | (
            {"rule": deed.rule} if deed.rule else {}
        )
        rows = deeds.update().filter_by(
            repository_id=event.repository.id, number=event.number, **which
        )
        connection.execute(rows.where(deeds.c.undone.is_(None)), {"undone": now})


@dataclass(slots=True)
class Score:
    """One rule's. A thread is a repository's id and a number."""

    counts: dict[str, Counter[int]] = field(default_factory=lambda: defaultdict(Counter))  # by day
    delivered: set[tuple[int, int]] = field(default_factory=set)
    undone: dict[tuple[int, int], int] = field(default_factory=dict)  # each with its day
    undone_by_action: dict[str, set[tuple[int, int]]] = field(
        default_factory=lambda: defaultdict(set)
    )

    def add(self, other: "Score") -> None:
        for metric, days in other.counts.items():
            self.counts[metric] += days
        for action, threads in other.undone_by_action.items():
            self.undone_by_action[action] |= threads
        self.delivered |= other.delivered
        self.undone |= other.undone


def scores(connection: Connection, since: float) -> dict[tuple[int, str], Score]:
    """By repository and rule."""
    found: dict[tuple[int, str], Score] = defaultdict(Score)
    for row in connection.execute(
        select(tallies).where(tallies.c.day >= int(since // DAY))
    ).mappings():
        found[row["repository_id"], row["rule"]].counts[row["metric"]][row["day"]] += row["count"]
    for deed in connection.execute(select(deeds).where(deeds.c.at >= since // DAY * DAY)):
        score, thread = found[deed.repository_id, deed.rule], (deed.repository_id, deed.number)
        score.delivered.add(thread)
        if deed.undone is not None:
            score.undone[thread] = int(deed.undone // DAY)
            score.undone_by_action[deed.action].add(thread)
    return dict(found)
