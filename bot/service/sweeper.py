"""Sweep each repository that has an idle rule, one after another, and queue what is to be done."""

import asyncio
from contextlib import suppress
from functools import partial
from time import monotonic

from cachetools import LRUCache
from sqlalchemy import Connection

from bot.github import wire
from bot.github.discussion_source import source_for
from bot.github.renames import as_it_is_now, installed_repositories
from bot.model import DAY, HOUR, MINUTE, Repository, Wakeup
from bot.model.errors import GitHubError
from bot.model.queries import Sources
from bot.model.questions import NotAskedYet
from bot.repositories.sweep import MOST_ACTED, Sweep
from bot.rules import RuleSet
from bot.runner import Attempt
from bot.runner.deciding import decide
from bot.runner.fetching import Fetcher
from bot.runner.unsaved_journal import UnsavedJournal
from bot.service.repository_rules import RepositoryRules
from bot.service.search_indexes import SearchIndexes
from bot.service.service_context import ServiceContext
from bot.service.telemetry import log
from bot.store import intake, sweeps, thread_records, turns

_QUIET_START = 45  # seconds before a server without idle rules looks for repositories with some
_SECONDS_PER_REQUEST = 5  # so that a short wait does not have sweeps use up the quota


class Sweeper:
    def __init__(
        self, context: ServiceContext, repository_rules: RepositoryRules, indexes: SearchIndexes
    ) -> None:
        self._indexes = indexes
        self._context = context
        self._repository_rules = repository_rules
        self._started = monotonic()
        self._server_rules: RuleSet | None = None  # as they were when discovery was last set off
        self._read_before: LRUCache[int, dict[int, float]] = LRUCache(20)  # by repository
        self._sweeping = asyncio.Lock()

    async def sweep_due(self) -> None:
        context = self._context
        async with self._sweeping:
            await self._start_discovery()
            while repository := await context.database.run(sweeps.take_due, context.now()):
                try:
                    if repository == sweeps.DISCOVERY:
                        await self._discover()
                    else:
                        await self._sweep(repository)
                except GitHubError as error:
                    log.warning("a sweep failed", repository=repository.name, error=str(error))
                    await self._schedule(repository, 15 * MINUTE)

    async def _start_discovery(self) -> None:
        rules, database = self._repository_rules.server.rules, self._context.database
        if rules is self._server_rules:
            return
        if rules.idle_rules:
            await database.run(sweeps.wake_all, self._context.now())
        elif monotonic() - self._started < _QUIET_START:
            return
        await database.run(sweeps.enrol, [sweeps.DISCOVERY], self._context.now())
        self._server_rules = rules

    async def _discover(self) -> None:
        """A repository in which nothing happens sends no webhook."""
        context = self._context
        for installed in await context.app.installed():
            owner = wire.person(installed.account).login
            if installed.suspended_at or not context.settings.serves(owner):
                continue
            listing = installed_repositories(context.app.installation(installed.id).uncached_api)
            try:
                found = [
                    Repository(r.id, r.full_name, installed.id)
                    async for r in listing
                    if not r.archived
                ]
            except GitHubError as error:
                log.warning("repositories could not be listed", error=str(error))
            else:
                await context.database.run(sweeps.enrol, found, context.now())
        if not self._repository_rules.server.rules.idle_rules:
            await self._schedule(sweeps.DISCOVERY, DAY, dormant=True)

    async def _sweep(self, repository: Repository) -> None:
        context, client = self._context, self._context.installation(repository)
        if await context.database.run(turns.has_backlog, repository.installation, context.now()):
            await self._schedule(repository, 10)  # replies come first
            return
        is_served = context.settings.serves(repository.owner)
        if not (is_served and (current := await as_it_is_now(client.api, repository))):
            await context.database.run(sweeps.remove, repository)
            return
        repository = current
        rules = (await self._repository_rules.current(repository)).rules
        if not rules.idle_rules:
            await self._schedule(repository, DAY, dormant=True)
            return
        acted = await context.database.run(sweeps.acted_within_hour, repository, context.now())
        if len(acted) >= MOST_ACTED:
            await self._schedule(repository, max(acted) + HOUR - context.now())
            return
        read_before = self._read_before.setdefault(repository.id, {})
        sweep = Sweep(client, repository, rules, context.compute(repository), read_before)
        await sweep.find_idle()
        await sweep.act(partial(self._queue_if_due, rules), MOST_ACTED - len(acted))
        progress = sweep.progress
        if progress.is_complete:
            self._read_before.pop(repository.id, None)
        counts = {
            "examined": progress.examined,
            "queued": progress.acted,
            "unread": progress.unread,
        }
        log.info("swept", repository=repository.name, **counts)
        cost = _SECONDS_PER_REQUEST * (1 + progress.pages + progress.examined)
        shortest = min(rule.wait for rule in rules.idle_rules)
        await self._schedule(repository, min(HOUR, max(cost, shortest / 4)))

    async def _queue_if_due(self, rules: RuleSet, wakeup: Wakeup) -> bool:
        """Plan the wakeup on trial. The worker plans it again, in its thread's lane."""
        context, repository = self._context, wakeup.repository
        ledger = await context.database.run(thread_records.load, wakeup)
        source = source_for(context.installation(repository), wakeup)
        attempt = Attempt(
            context.now,
            wakeup.at,
            known_since=context.known_since(),
            dry_run=context.settings.dry_run,
            compute=context.compute(repository),
        )
        sources = Sources(
            source,
            # A sweep does not wait for an index: to it, the event is long overdue.
            lambda: self._indexes.finder(repository, wakeup.at - HOUR),
            lambda: context.llm.picker_for_trial(wakeup),
        )
        with suppress(NotAskedYet):  # then the worker asks
            trial = await decide(
                wakeup, rules, ledger, Fetcher(sources, attempt, UnsavedJournal(ledger))
            )
            if not (trial.actions or trial.shadow_actions):
                return False
        await context.database.run(_queue, wakeup, context.now())
        context.work_waiting.set()
        return True

    async def _schedule(
        self, repository: Repository, wait: float, *, dormant: bool = False
    ) -> None:
        due = self._context.now() + wait
        await self._context.database.run(sweeps.schedule, repository, due, dormant=dormant)


def _queue(connection: Connection, wakeup: Wakeup, now: float) -> None:
    intake.admit(connection, [intake.Arrival(wakeup, f"sweep-{wakeup.key}")], now)
    sweeps.count_thread(connection, wakeup.repository, now)
