"""Periodic tasks: queue the clocks that are due, and delete old data."""

from secrets import token_hex

from sqlalchemy import Connection

from bot.github.webhooks import event_key
from bot.model import Ledger, Wakeup
from bot.service.service_context import ServiceContext
from bot.store import intake, lanes, retention, thread_records


async def queue_due_clocks(context: ServiceContext) -> bool:
    """Queue a wakeup for each thread with a clock that is due. Returns whether there was one."""
    if queued := await context.database.run(_queue_due, context.now()):
        context.work_waiting.set()
    return queued


def _queue_due(connection: Connection, now: float) -> bool:
    arrivals = []
    for repository, number, ledger in thread_records.take_due(connection, now):
        key = event_key("clock", repository.id, number, token_hex())
        wakeup = Wakeup(
            key,
            repository,
            number,
            now,
            started_by=_starter(ledger),
            is_discussion=ledger.is_discussion,
        )
        arrivals.append(intake.Arrival(wakeup, f"clock-{key}"))
    return bool(arrivals and intake.admit(connection, arrivals, now))


def _starter(ledger: Ledger) -> int:
    """Who set off the thread's clocks. If the App's own label did, it is the person asked."""
    people = [clock.actor.id for clock in ledger.live.clocks if not clock.actor.bot]
    return next(filter(None, [*people, *(ask.account for ask in ledger.live.open_asks)]), 0)


async def advance_free_lanes(context: ServiceContext) -> None:
    while await context.database.run(lanes.advance_free):
        context.work_waiting.set()


async def prune(context: ServiceContext) -> None:
    while await context.database.run(retention.prune, context.now()):
        pass
