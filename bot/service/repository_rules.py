"""Which rules are in force in a repository: fetched rarely, stored, and compiled once."""

import asyncio
from dataclasses import dataclass
from operator import attrgetter
from weakref import WeakValueDictionary

from cachetools import LRUCache

from bot.model import HOUR, Repository
from bot.rules import RulesError, RuleSet, compile_rules
from bot.rules.ruleset import NO_RULES
from bot.service import inheritance
from bot.service.context import ServiceContext
from bot.service.server_rules import ServerRules
from bot.service.telemetry import log
from bot.store import rulebooks
from bot.store.rulebooks import Rulebook, StoredFile

FRESH = 6 * HOUR
"""How long fetched rules are used. A push ends that at once, unless its webhook is lost."""

_CACHED_BYTES = 8_000_000


@dataclass(frozen=True, slots=True)
class InForce:
    rules: RuleSet
    rulebook: Rulebook
    revision: str
    default: RuleSet  # the server's rules when these were compiled

    @property
    def weight(self) -> int:
        return 500 + sum(len(source.content) for source in self.rulebook.sources or ())


class RepositoryRules:
    def __init__(self, context: ServiceContext, server: ServerRules) -> None:
        self.server = server
        self._context = context
        self._in_force: LRUCache[int, InForce] = LRUCache(_CACHED_BYTES, attrgetter("weight"))
        self._compiled: WeakValueDictionary[object, RuleSet] = WeakValueDictionary()
        self._fetching: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()

    def cached(self, repository: Repository) -> InForce | None:
        """The rules as last used here. They are current only if their revision is the store's."""
        found = self._in_force.get(repository.id)
        return found if found and found.default is self.server.rules else None

    async def current(self, repository: Repository, revision: str = "") -> InForce:
        """Pass the stored `revision` if it was just read and is fresh. That saves a query."""
        if (found := self.cached(repository)) and revision and found.revision == revision:
            return found
        context = self._context
        async with self._fetching.setdefault(repository.id, asyncio.Lock()):
            stored = await context.database.run(rulebooks.load, repository.id)
            if stored and stored.fresh_until > context.now():
                found = await self._in_force_from(repository, stored.rulebook, stored.revision)
            else:
                found = await self._refresh(repository, stored)
            self._in_force[repository.id] = found
            return found

    async def stored(self, repository: Repository) -> InForce:
        """The rules as they were last fetched, without asking GitHub."""
        stored = await self._context.database.run(rulebooks.load, repository.id)
        return await self._in_force_from(repository, stored.rulebook if stored else Rulebook(), "")

    async def _refresh(self, repository: Repository, stored: rulebooks.Stored | None) -> InForce:
        context = self._context
        try:
            fetcher = inheritance.Fetcher(context.app, repository, context.cpu_pool)
            rulebook = Rulebook(await fetcher.chain())
            compiled = await self._compile(repository, rulebook.sources)
        except RulesError as error:
            # Keep the last good rules. If there are none, use no rules: a repository that has
            # its own file has chosen not to use the server's.
            sources = stored.rulebook.sources if stored else None
            rulebook, compiled = Rulebook(sources, self._report(error)), None
        until, replacing = context.now() + FRESH, stored.revision if stored else ""
        revision = await context.database.run(
            rulebooks.save, repository, rulebook, until, replacing
        )
        if compiled:
            return InForce(compiled, rulebook, revision, self.server.rules)
        return await self._in_force_from(repository, rulebook, revision)

    async def _in_force_from(
        self, repository: Repository, rulebook: Rulebook, revision: str
    ) -> InForce:
        default = self.server.rules
        try:
            rules = await self._compile(repository, rulebook.sources)
        except RulesError as error:  # the server's file has changed under one that extends it
            rulebook = Rulebook(rulebook.sources, self._report(error))
            earlier = self._in_force.get(repository.id)
            rules = earlier.rules if earlier else NO_RULES
        return InForce(rules, rulebook, revision, default)

    async def _compile(
        self, repository: Repository, sources: tuple[StoredFile, ...] | None
    ) -> RuleSet:
        if not sources:
            return NO_RULES if sources is None else self.server.rules
        key = sources, self.server.content
        if not (rules := self._compiled.get(key)):
            rules = self._compiled[key] = await self._context.cpu_pool.run(
                repository.installation,
                lambda: compile_rules(inheritance.files_of(sources, self.server)),
            )
        return rules

    def _report(self, error: RulesError) -> tuple[str, ...]:
        faults = tuple(str(fault)[:500] for fault in error.faults[:20])
        self._context.metrics.rule_faults.inc()
        log.warning("the repository's rules file is broken and is not used", faults=faults)
        return faults
