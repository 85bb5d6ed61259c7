"""What each rule has delivered in each thread, and whether a person undid it."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from msgspec.structs import asdict, replace
from sqlalchemy import Connection, select

from bot.model import DAY, Attribution, ThreadWork
from bot.store.database import insert_if_new
from bot.store.schema import attributions, tallies


def _thread_of(event: ThreadWork) -> dict[str, int]:
    return {"repository_id": event.repository.id, "number": event.number}


def record_delivered(
    connection: Connection, event: ThreadWork, delivered: list[Attribution], now: float
) -> None:
    if not delivered:
        return
    place = _thread_of(event) | {"installation": event.repository.installation, "at": now}
    rows = [place | asdict(attribution) for attribution in delivered]
    connection.execute(insert_if_new(connection.dialect.name, attributions), rows)


def record_undone(
    connection: Connection, event: ThreadWork, undone: Iterable[Attribution], now: float
) -> list[Attribution]:
    """Returns those that had been delivered, each with its rule."""
    found: list[Attribution] = []
    for attribution in undone:
        rows = attributions.update().filter_by(
            **_thread_of(event), action=attribution.action, label=attribution.label
        )
        if attribution.rule:
            rows = rows.filter_by(rule=attribution.rule)
        rows = rows.where(attributions.c.undone.is_(None)).values(undone=now)
        rules = connection.scalars(rows.returning(attributions.c.rule))
        found += [replace(attribution, rule=rule) for rule in sorted(rules)]
    return found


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
    first_day = int(since // DAY)
    for row in connection.execute(select(tallies).where(tallies.c.day >= first_day)).mappings():
        found[row["repository_id"], row["rule"]].counts[row["metric"]][row["day"]] += row["count"]
    for attribution in connection.execute(
        select(attributions).where(attributions.c.at >= first_day * DAY)
    ):
        score, thread = (
            found[attribution.repository_id, attribution.rule],
            (attribution.repository_id, attribution.number),
        )
        score.delivered.add(thread)
        if attribution.undone is not None:
            score.undone[thread] = int(attribution.undone // DAY)
            score.undone_by_action[attribution.action].add(thread)
    return dict(found)
