"""Delete old data, and all data of an account that has uninstalled the App."""

from sqlalchemy import Connection, exists, select

from bot.model import DAY, Uninstalled
from bot.store.database import insert_if_new
from bot.store.schema import (
    attributions,
    events,
    indexes,
    installations,
    jobs,
    llm_calls,
    logouts,
    removals,
    rulebooks,
    shares,
    sweeps,
    tallies,
    threads,
)

EVENTS_KEPT = 30 * DAY  # well beyond the 7 days for which GitHub can redeliver
TALLIES_KEPT = 90 * DAY
REMOVAL = "removal"  # the kind of an event that only records a delivery

_BATCH = 2_000


def prune(connection: Connection, now: float) -> bool:
    """Remove one batch, so that webhooks are not kept waiting. Returns whether more is left."""
    old = now - EVENTS_KEPT
    connection.execute(jobs.delete().where(jobs.c.received < old, jobs.c.not_before.is_(None)))
    connection.execute(threads.delete().where(threads.c.expires < now))
    connection.execute(tallies.delete().where(tallies.c.day < int((now - TALLIES_KEPT) // DAY)))
    connection.execute(
        rulebooks.delete().where(rulebooks.c.fresh_until.between(1, now - 400 * DAY))
    )
    connection.execute(shares.delete().where(shares.c.debt < now - DAY))
    connection.execute(attributions.delete().where(attributions.c.at < now - TALLIES_KEPT))
    connection.execute(logouts.delete().where(logouts.c.expires < now))
    connection.execute(removals.delete().where(removals.c.at < old))
    connection.execute(llm_calls.delete().where(llm_calls.c.day < int(now // DAY) - 1))
    finished = ~exists().where(jobs.c.key == events.c.key)
    batch = select(events.c.id).where(events.c.received < old, finished).limit(_BATCH)
    return connection.execute(events.delete().where(events.c.id.in_(batch))).rowcount == _BATCH


def forget_once(connection: Connection, gone: Uninstalled, delivery: str, now: float) -> bool:
    """Returns whether this delivery is new. A repository may be back when it comes again.

    Two real removals have the same payload, so only the delivery's id tells them apart.
    """
    if gone.repositories is not None:
        receipt = {
            "key": f"removal {delivery}",
            "delivery": delivery,
            "received": now,
            "installation": gone.installation,
            "kind": REMOVAL,
            "outcome": "idle",
        }
        blank = {"repository_id": 0, "repository": "", "number": 0, "title": "", "url": ""}
        record = insert_if_new(connection.dialect.name, events)
        if not connection.scalar(record.returning(events.c.id), receipt | blank):
            return False
    forget(connection, gone)
    return True


def forget(connection: Connection, gone: Uninstalled) -> None:
    for table in (
        jobs,
        events,
        threads,
        rulebooks,
        tallies,
        installations,
        shares,
        sweeps,
        attributions,
        indexes,
        removals,
    ):
        statement = table.delete().where(table.c.installation == gone.installation)
        if gone.repositories is None:
            connection.execute(statement)
        elif "repository_id" in table.c:
            connection.execute(statement.where(table.c.repository_id.in_(gone.repositories)))
