"""Put the parts together, start them, and stop them in order."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from functools import partial

from aiohttp import web

from bot.environment import SettingsError
from bot.github.auth import App
from bot.github.session import open_session
from bot.github.transport import Server
from bot.model import HOUR, MINUTE, Now
from bot.model.errors import GitHubError, StoreError
from bot.service import probes, recovery, timers
from bot.service.receiver import Receiver
from bot.service.repository_rules import RepositoryRules
from bot.service.search_indexes import SearchIndexes
from bot.service.server_rules import ServerRules
from bot.service.service_context import ServiceContext
from bot.service.settings import Settings
from bot.service.sweeper import Sweeper
from bot.service.telemetry import Metrics, crash_site, log
from bot.service.worker import Worker
from bot.store import probe, thread_records
from bot.store.database import Database
from bot.store.queue import LEASE

RECOVERY_INTERVAL = 5 * MINUTE
_LARGEST_FORM = 8_000_000  # bytes; the playground posts a rules file and a comment
GRACE = 8.0
"""Seconds to drain on SIGTERM. Docker waits 10 before it kills."""


class Service:
    def __init__(self, context: ServiceContext, server_rules: ServerRules) -> None:
        self.context = context
        self.repository_rules = RepositoryRules(context, server_rules)
        self.indexes = SearchIndexes(context)
        self.worker = Worker(context, self.repository_rules, self.indexes)
        self.sweeper = Sweeper(context, self.repository_rules, self.indexes)
        self.url = ""
        self.web = web.Application(client_max_size=_LARGEST_FORM)
        self.web.router.add_post("/webhook", Receiver(context, self.repository_rules).webhook)
        self.web.add_routes(probes.routes(context))

    async def catch_up(self) -> None:
        """Return once all that is due has been done."""
        await timers.advance_free_lanes(self.context)
        await self.worker.drain()
        while await timers.queue_due_clocks(self.context):
            await self.worker.drain()
        await self.sweeper.sweep_due()
        await self.worker.drain()
        await self.indexes.tend()

    async def reload_rules(self) -> None:
        server = self.repository_rules.server
        if not await self.context.cpu_pool.run(server, server.reload):
            return
        if server.faults:
            self.context.metrics.rule_faults.inc()
            log.error("the rules file is broken; the last good rules stay", faults=server.faults)
        else:
            log.info("the rules file was reloaded", rules=len(server.rules.rules))

    async def start(self, stack: AsyncExitStack) -> None:
        context, settings = self.context, self.context.settings
        runner = web.AppRunner(self.web, access_log=None, auto_decompress=False, shutdown_timeout=1)
        await runner.setup()
        try:
            await web.TCPSite(runner, settings.host, settings.port, backlog=1024).start()
        except OSError as error:
            await runner.cleanup()
            place = f"{settings.host}:{settings.port}"
            raise SettingsError(
                f"cannot listen on {place}: {error.strerror}; set HOST or PORT"
            ) from None
        host, port = runner.addresses[0][:2]
        self.url = f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
        leases = asyncio.create_task(_every(LEASE / 4, "renewing leases", self.worker.renew_leases))
        tasks = [
            self.worker.run(),
            _every(1, "queueing due clocks", partial(timers.queue_due_clocks, context)),
            _every(1, "reloading the rules", self.reload_rules),
            _every(
                RECOVERY_INTERVAL, "recovering missed webhooks", partial(recovery.recover, context)
            ),
            _every(2, "sweeping for idle threads", self.sweeper.sweep_due),
            _every(5, "tending the search indexes", self.indexes.tend),
            _every(1, "reading the time", context.database.follow_time),
            _every(HOUR, "advancing lanes", partial(timers.advance_free_lanes, context)),
            _every(HOUR, "pruning", partial(timers.prune, context)),
        ]
        # The stack unwinds from the bottom: refuse webhooks, stop the tasks, drain.
        stack.push_async_callback(self.indexes.close)
        stack.push_async_callback(_cancel, [leases])
        stack.push_async_callback(self._drain)
        stack.push_async_callback(_cancel, [asyncio.create_task(task) for task in tasks])
        stack.push_async_callback(runner.cleanup)

    async def _drain(self) -> None:
        with suppress(TimeoutError, StoreError):
            async with asyncio.timeout(GRACE):
                await self.worker.drain()
        await self.worker.abandon()


@asynccontextmanager
async def running(
    settings: Settings, *, now: Now | None = None, extend: Callable[[Service], None] | None = None
) -> AsyncIterator[Service]:
    """Start the service, and stop it on leaving. `extend` may add routes before it starts."""
    server_rules, metrics = ServerRules(settings.rules), Metrics()

    def count(method: str, status: int) -> None:
        metrics.calls(method, status).inc()

    async with AsyncExitStack() as stack:
        database = Database(settings.database_url)
        stack.callback(database.close)
        await database.run(probe.write)
        now = now or database.now
        session = open_session(settings.api_url)
        await stack.enter_async_context(session)
        server = Server(session, settings.api_url, now, settings.timeout, count)
        app = App(server, settings.app_id, settings.private_key, settings.former_login)
        # It has a session of its own, so that a slow model holds none of GitHub's connections.
        llm_session = open_session(settings.llm.url) if settings.llm else session
        if settings.llm:
            await stack.enter_async_context(llm_session)
        kept_since = await database.run(thread_records.kept_since, now())
        context = ServiceContext(
            settings, database, app, llm_session, metrics, now, now(), kept_since
        )
        service = Service(context, server_rules)
        stack.callback(context.cpu_pool.close)
        if extend:
            extend(service)
        await service.start(stack)
        yield service


async def _every(seconds: float, doing: str, task: Callable[[], Awaitable[object]]) -> None:
    """Run the task now and at each interval, even after it has failed."""
    while True:
        try:
            await task()
        except (GitHubError, StoreError) as error:
            log.warning(f"{doing} failed", error=str(error))
        except Exception as error:
            log.error(f"{doing} failed", **crash_site(error))
        await asyncio.sleep(seconds)


async def _cancel(tasks: list[asyncio.Task[None]]) -> None:
    for task in tasks:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)
