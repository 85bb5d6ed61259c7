"""Compile each distinct rules file once, however many repositories use it."""

import asyncio
import hashlib
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from operator import itemgetter
from weakref import WeakValueDictionary

from cachetools import LRUCache

from bot.model import RULES_PATH, StoredFile
from bot.repositories import inheritance
from bot.rules import RulesError, RuleSet, RulesFile, compile_rules
from bot.rules.footprint import footprint
from bot.service.cpu_pool import CpuPool
from bot.service.server_rules import ServerRules

CAPACITY = 24_000_000  # bytes


class CompiledRules:
    def __init__(self, server: ServerRules, cpu_pool: CpuPool) -> None:
        self._server = server
        self._cpu_pool = cpu_pool
        self._cache: LRUCache[bytes, tuple[RuleSet, int]] = LRUCache(CAPACITY, itemgetter(1))
        self._compiling: WeakValueDictionary[bytes, asyncio.Lock] = WeakValueDictionary()

    def key(self, sources: Sequence[StoredFile]) -> bytes:
        contents = [*(source.content for source in sources), self._server.content]
        return b"".join(hashlib.sha256(content).digest() for content in contents)

    def get(self, key: bytes) -> RuleSet | None:
        return self._cache[key][0] if key in self._cache else None

    async def compile(self, sources: Sequence[StoredFile], installation: int) -> RuleSet:
        """Raises `RulesError`."""
        key = self.key(sources)
        async with self._compiling.setdefault(key, asyncio.Lock()):
            if rules := self.get(key):
                return rules
            rules = await self._cpu_pool.run(installation, partial(self._compile, sources))
            size = footprint(list(rules.rules.values())) + sum(len(s.content) for s in sources)
            self._cache[key] = rules, min(size, CAPACITY)  # a larger one is then held alone
            return rules

    def _compile(self, sources: Sequence[StoredFile]) -> RuleSet:
        """Other repositories may get these rules, so they must not hold this one's name."""
        try:
            own = RulesFile(sources[0].content, RULES_PATH)
            return compile_rules(inheritance.with_parents(own, sources[1:], self._server.file))
        except RulesError as error:
            name = inheritance.file_name(sources[0].repository)
            raise RulesError(
                replace(fault, at=replace(fault.at, file=name))
                if fault.at.file == RULES_PATH
                else fault
                for fault in error.faults
            ) from None
