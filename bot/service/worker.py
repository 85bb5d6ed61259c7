"""Lease jobs as there is room for them, and keep their leases while they run."""

import asyncio
from contextlib import suppress

from bot.model.errors import StoreError
from bot.service.handler import handle
from bot.service.job_run import JobRun
from bot.service.repository_rules import RepositoryRules
from bot.service.search_indexes import SearchIndexes
from bot.service.service_context import ServiceContext
from bot.service.telemetry import log
from bot.store import clock_jumps, queue
from bot.store.queue import Job
from bot.store.turns import Capacity

SLOTS = 64
SLOTS_PER_INSTALLATION = 16

_POLL = 0.5  # for jobs that another replica queued, or whose wait is over
_GATHER = 0.04  # seconds for which a new job may wait for others to start with


class Worker:
    def __init__(
        self, context: ServiceContext, repository_rules: RepositoryRules, indexes: SearchIndexes
    ) -> None:
        self._indexes = indexes
        self._context = context
        self._repository_rules = repository_rules
        self._running: dict[asyncio.Task[None], JobRun] = {}
        self._last_served = 0
        self._time_noted = 0.0
        self._leasing = asyncio.Lock()

    async def run(self) -> None:
        waiting = self._context.work_waiting
        while True:
            waiting.clear()
            try:
                if jobs := await asyncio.shield(self._lease()):  # so that none is dropped
                    await self._let_more_arrive(jobs)
                    continue
            except StoreError as error:
                log.error("the queue cannot be read", error=str(error))
                await asyncio.sleep(2)
            with suppress(TimeoutError):
                async with asyncio.timeout(_POLL):
                    await waiting.wait()

    async def _let_more_arrive(self, leased: list[Job]) -> None:
        """Jobs that start together share their transactions. Waiting in the queue counts too."""
        newest_waited = max(0, self._context.now() - max(job.received for job in leased))
        if newest_waited < _GATHER:
            await asyncio.sleep(_GATHER - newest_waited)

    async def drain(self) -> None:
        """Work until nothing is running and nothing is ready."""
        while await self._lease() or self._running or await self._lease():
            if self._running:
                await asyncio.wait(self._running, return_when=asyncio.FIRST_COMPLETED)

    async def abandon(self) -> None:
        """Stop what is still running. Its leases expire, and the next process carries on."""
        async with self._leasing:
            for task in self._running:
                task.cancel()
            await asyncio.gather(*self._running, return_exceptions=True)

    async def renew_leases(self) -> None:
        if running := [run.job for run in self._running.values()]:
            await self._context.database.run(queue.renew, running, self._context.now())

    async def _lease(self) -> list[Job]:
        context = self._context
        async with self._leasing:
            running = [run.job.work.repository for run in self._running.values() if run.holds_slot]
            if (room := SLOTS - len(running)) <= 0:
                return []
            await self._note_time()
            capacity = Capacity(room, SLOTS_PER_INSTALLATION, running, self._last_served)
            jobs = await context.database.run_brief(queue.lease_jobs, context.now(), capacity)
            for job in jobs:
                run = JobRun(context, self._repository_rules, self._indexes, job)
                task = asyncio.create_task(handle(run))
                task.add_done_callback(self._finished)
                self._running[task] = run
                self._last_served = job.work.repository.id
            return jobs

    async def _note_time(self) -> None:
        """Before each lease, so that nothing is scheduled under a time that was not noted."""
        context, now = self._context, self._context.now()
        if abs(now - self._time_noted) < clock_jumps.PRECISION:
            return
        if jump := await context.database.run(clock_jumps.note_time, now, self._time_noted):
            log.warning("the time was set back; waiting events are tried now", seconds=round(jump))
        if now < self._time_noted:
            context.app.installations.clear()  # their caches would not expire
        self._time_noted = now

    def _finished(self, task: asyncio.Task[None]) -> None:
        del self._running[task]
        self._context.work_waiting.set()
