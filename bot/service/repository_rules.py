"""Which rules are in force in a repository: fetched rarely, stored, and compiled once."""

import asyncio
from dataclasses import dataclass
from operator import attrgetter
from weakref import WeakValueDictionary

from cachetools import LRUCache

from bot.model import HOUR, MINUTE, Repository
from bot.rules import RulesError, RuleSet
from bot.rules.ruleset import NO_RULES
from bot.service.compiled_rules import CompiledRules
from bot.service.server_rules import ServerRules
from bot.service.service_context import ServiceContext
from bot.service.telemetry import log
from bot.store import rulebooks, sweeps
from bot.store.rulebooks import Rulebook

FRESH = 6 * HOUR
"""How long fetched rules are used. A push ends that at once, unless its webhook is lost."""

_CACHED_BYTES = 4_000_000


@dataclass(frozen=True, slots=True)
class InForce:
    rules: RuleSet
    rulebook: Rulebook
    revision: str

    @property
    def problem(self) -> str:
        """For the trace, if the repository's newest rules file is not in force."""
        if not self.rulebook.faults:
            return ""
        instead = "no rules apply" if self.rules is NO_RULES else "its last good rules apply"
        return f"the repository's rules file does not load, so {instead}"


@dataclass(frozen=True, slots=True)
class _LastUsed:
    """It names the compiled rules by their key, so that it does not keep them in memory."""

    rulebook: Rulebook
    revision: str
    key: bytes
    server_content: bytes

    @property
    def size(self) -> int:
        return self.rulebook.size


class RepositoryRules:
    def __init__(self, context: ServiceContext, server: ServerRules) -> None:
        self.server = server
        self._context = context
        self._compiled = CompiledRules(server, context.cpu_pool)
        self._last_used: LRUCache[int, _LastUsed] = LRUCache(_CACHED_BYTES, attrgetter("size"))
        self._fetching: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()

    def cached(self, repository: Repository) -> InForce | None:
        """The rules as last used here. They are current only if their revision is the store's."""
        last = self._last_used.get(repository.id)
        if not last or last.server_content is not self.server.content:
            return None
        rules = self._without_own_file(last.rulebook) or self._compiled.get(last.key)
        return InForce(rules, last.rulebook, last.revision) if rules else None

    async def current(
        self, repository: Repository, revision: str = "", *, was_pushed: bool = False
    ) -> InForce:
        """Pass the stored `revision` if it was just read and is fresh. That saves a query."""
        if (found := self.cached(repository)) and revision and found.revision == revision:
            return found
        context = self._context
        async with self._fetching.setdefault(repository.id, asyncio.Lock()):
            stored = await context.database.run(rulebooks.load, repository.id)
            if not stored or stored.fresh_until <= context.now():
                stored = await self._refresh(repository, stored, was_pushed)
            return await self._use(repository, stored.rulebook, stored.revision)

    async def stored(self, repository: Repository) -> InForce:
        """The rules as they were last fetched, without asking GitHub."""
        stored = await self._context.database.run(rulebooks.load, repository.id)
        if stored is None:
            return InForce(self.server.rules, Rulebook(), "")
        return await self._use(repository, stored.rulebook, stored.revision)

    async def _refresh(
        self, repository: Repository, stored: rulebooks.Stored | None, was_pushed: bool
    ) -> rulebooks.Stored:
        context = self._context
        try:
            if sources := await context.fetcher(repository).chain():
                await self._compiled.compile(sources, repository.installation)
            rulebook = Rulebook(sources)
        except RulesError as error:
            # Keep the last good rules. If there are none, use no rules: a repository that has
            # its own file has chosen not to use the server's.
            rulebook = Rulebook(stored.rulebook.sources if stored else None, self._report(error))
        # Just after a push, GitHub may not find the new file yet. So look once more, soon.
        has_own = any(source.repository == repository.name for source in rulebook.sources or ())
        may_be_lag = was_pushed and not has_own
        until = context.now() + (MINUTE if may_be_lag else FRESH)
        replacing = stored.revision if stored else ""
        revision = await context.database.run(
            rulebooks.save, repository, rulebook, until, replacing
        )
        return rulebooks.Stored(rulebook, revision, until)

    async def _use(self, repository: Repository, rulebook: Rulebook, revision: str) -> InForce:
        sources, server_content = rulebook.sources or (), self.server.content
        key = self._compiled.key(sources) if sources else b""
        try:
            rules = self._without_own_file(rulebook) or await self._compiled.compile(
                sources, repository.installation
            )
        except RulesError as error:  # the server's file has changed under one that extends it
            rulebook = Rulebook(rulebook.sources, self._report(error))
            earlier = self._last_used.get(repository.id)
            key = earlier.key if earlier else b""
            rules = self._compiled.get(key) or NO_RULES
        if rulebook.size <= _CACHED_BYTES:
            self._last_used[repository.id] = _LastUsed(rulebook, revision, key, server_content)
        if rules.idle_rules:
            await self._context.database.run(
                sweeps.enrol, [repository], self._context.now(), wake=True
            )
        return InForce(rules, rulebook, revision)

    def _without_own_file(self, rulebook: Rulebook) -> RuleSet | None:
        if rulebook.sources:
            return None
        return NO_RULES if rulebook.sources is None else self.server.rules

    def _report(self, error: RulesError) -> tuple[str, ...]:
        faults = tuple(str(fault)[:500] for fault in error.faults[:20])
        self._context.metrics.rule_faults.inc()
        log.warning("the repository's rules file is broken and is not used", faults=faults)
        return faults
