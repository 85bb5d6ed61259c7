"""`/healthz`, `/readyz` and `/metrics`. None of them calls GitHub."""

import asyncio
from contextlib import suppress

from aiohttp import web
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from bot.model.errors import StoreError
from bot.service.service_context import ServiceContext
from bot.store import probe, queue

_TIMEOUT = 3


def routes(context: ServiceContext) -> list[web.RouteDef]:
    async def backlog() -> queue.Backlog | None:
        with suppress(StoreError, TimeoutError):
            return await asyncio.wait_for(context.database.run(queue.backlog), _TIMEOUT)
        return None

    async def health(request: web.Request) -> web.Response:
        return web.Response(text="ok\n")

    async def ready(request: web.Request) -> web.Response:
        try:
            await asyncio.wait_for(context.database.run(probe.write), _TIMEOUT)
        except (StoreError, TimeoutError):
            return web.Response(status=503, text="the database cannot be written\n")
        return web.Response(text="ready\n")

    async def metrics(request: web.Request) -> web.Response:
        own = context.metrics
        if found := await backlog():
            own.depth.set(found.waiting)
            own.failed.set(found.failed)
            own.age.set(context.now() - found.oldest if found.oldest else 0)
        own.quota.clear()
        for number, installation in list(context.app.installations.items()):
            if (remaining := installation.quota.remaining) is not None:
                own.quota.labels(number).set(remaining)
        headers = {"Content-Type": CONTENT_TYPE_LATEST}
        return web.Response(body=generate_latest(own.registry), headers=headers)

    return [web.get("/healthz", health), web.get("/readyz", ready), web.get("/metrics", metrics)]
