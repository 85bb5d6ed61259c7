"""What the App has done in each thread, and when its clocks are due."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import Any

from sqlalchemy import Connection, bindparam, select

from bot.model import DAY, Ledger, Repository, Tally, ThreadWork, Work
from bot.model.codec import encode
from bot.store.database import insert_if_new, upsert
from bot.store.decoding import decode_ledger
from bot.store.schema import beginning, tallies, threads

KEPT = 400 * DAY
"""How long after its last change a thread is remembered. A muted one always is."""

_THREAD = (threads.c.repository_id == bindparam("repo"), threads.c.number == bindparam("thread"))
_LOAD = select(threads.c.ledger).where(*_THREAD)


def kept_since(connection: Connection, now: float) -> float:
    """A thread without a record has had nothing done in it since then. The first call sets that."""
    connection.execute(insert_if_new(connection.dialect.name, beginning), {"id": 0, "at": int(now)})
    return float(connection.execute(select(beginning.c.at)).scalar_one())


def load(connection: Connection, work: Work) -> Ledger:
    if not isinstance(work, ThreadWork):
        return Ledger()
    stored = connection.scalar(_LOAD, {"repo": work.repository.id, "thread": work.number})
    return decode_ledger(stored) if stored else Ledger(is_unread=True)


@cache
def _save(dialect: str) -> Any:
    insert = upsert(dialect, threads)
    changing = {c.name: insert.excluded[c.name] for c in threads.columns if not c.primary_key}
    return insert.on_conflict_do_update(index_elements=threads.primary_key, set_=changing)


def save(connection: Connection, event: ThreadWork, ledger: Ledger, now: float) -> None:
    row = {
        "repository_id": event.repository.id,
        "number": event.number,
        "installation": event.repository.installation,
        "repository": event.repository.name,
        "ledger": encode(ledger),
        "watching": ledger.watching,
        "due": ledger.next_due,
        "expires": None if ledger.muted else now + KEPT,
    }
    connection.execute(_save(connection.dialect.name), row)


def take_due(connection: Connection, now: float) -> list[tuple[Repository, int, Ledger]]:
    """Threads with a clock that is due. None is due again until its ledger is next saved."""
    query = select(threads).where(threads.c.due <= now).order_by(threads.c.due).limit(200)
    rows = connection.execute(query.with_for_update(skip_locked=True)).all()
    if rows:
        taken = [{"repo": row.repository_id, "thread": row.number} for row in rows]
        connection.execute(threads.update().where(*_THREAD).values(due=None), taken)
    return [
        (
            Repository(r.repository_id, r.repository, r.installation),
            r.number,
            decode_ledger(r.ledger),
        )
        for r in rows
    ]


@cache
def _count(dialect: str) -> Any:
    insert = upsert(dialect, tallies)
    total = {"count": tallies.c["count"] + insert.excluded["count"]}
    return insert.on_conflict_do_update(index_elements=tallies.primary_key, set_=total)


def tally(
    connection: Connection, repository: Repository, counts: Sequence[Tally], now: float
) -> None:
    place = {
        "repository_id": repository.id,
        "installation": repository.installation,
        "day": int(now // DAY),
    }
    for (rule, metric), count in sorted(Counter(counts).items()):
        row = place | {"rule": rule, "metric": metric, "count": count}
        connection.execute(_count(connection.dialect.name), row)
