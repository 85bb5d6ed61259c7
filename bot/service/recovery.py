"""Ask GitHub to redeliver the webhooks that failed. It never does so by itself."""

from collections import defaultdict

from bot.github import webhooks, wire
from bot.model import DAY
from bot.model.errors import PermanentError
from bot.service.service_context import ServiceContext
from bot.service.telemetry import log
from bot.store import intake

MAX_AGE = DAY  # a later reply would be dropped anyway
MAX_READ = 5_000
MAX_ASKED = 100
MAX_TRIES = 4


async def recover(context: ServiceContext) -> None:
    attempts: dict[str, list[wire.Delivery]] = defaultdict(list)
    read = 0
    async for delivery in context.app.deliveries():
        read += 1
        if read > MAX_READ or delivery.delivered_at.timestamp() < context.now() - MAX_AGE:
            break
        if webhooks.is_used(delivery.event, delivery.action or ""):
            attempts[delivery.guid].append(delivery)
    failed = [
        tries[0]
        for tries in attempts.values()
        if len(tries) < MAX_TRIES and not any(delivery.succeeded for delivery in tries)
    ]
    seen = await context.database.run(intake.seen, [delivery.guid for delivery in failed])
    for delivery in [d for d in reversed(failed) if d.guid not in seen][:MAX_ASKED]:
        try:
            await context.app.redeliver(delivery)
            log.info("asked for a missed webhook", delivery=delivery.guid)
        except PermanentError as error:
            log.warning("GitHub refused a redelivery", delivery=delivery.guid, error=str(error))
