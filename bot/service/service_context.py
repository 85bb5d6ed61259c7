"""What the parts of a running service share."""

import asyncio
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

import aiohttp

from bot.github.auth import App, Installation
from bot.github.reads import Reads
from bot.model import Now, Repository
from bot.repositories.inheritance import Fetcher
from bot.runner.attempts import Compute
from bot.service.cpu_pool import CpuPool
from bot.service.settings import Settings
from bot.service.telemetry import Metrics
from bot.store import thread_records
from bot.store.database import Database

if TYPE_CHECKING:
    from bot.service.limited_picker import LlmCalls


@dataclass(frozen=True)
class ServiceContext:
    settings: Settings
    database: Database
    app: App
    llm_session: aiohttp.ClientSession
    metrics: Metrics
    now: Now
    started: float
    records_began: float
    cpu_pool: CpuPool = field(default_factory=CpuPool)
    work_waiting: asyncio.Event = field(default_factory=asyncio.Event)
    # Held while taking a turn to write, so that turns go in order of asking.
    pacing: asyncio.Lock = field(default_factory=asyncio.Lock)

    @cached_property
    def llm(self) -> "LlmCalls":
        """Its modules are loaded when a rule first needs the language model."""
        from bot.service.limited_picker import LlmCalls

        return LlmCalls(self.settings, self.llm_session, self.database, self.metrics, self.now)

    def running_since(self) -> float:
        """In whole seconds, like GitHub's times, and by GitHub's clock if that is ahead."""
        return int(self.started + max(0, self.app.api.transport.drift))

    def known_since(self) -> float:
        """From when on a thread's record holds all that was done in it."""
        return max(self.records_began, self.now() - thread_records.KEPT)

    def installation(self, repository: Repository) -> Installation:
        return self.app.installation(repository.installation)

    def compute(self, repository: Repository) -> Compute:
        """Runs what depends on the repository's own rules in its account's thread."""
        return lambda work, _: self.cpu_pool.run(repository.installation, work)

    def fetcher(self, repository: Repository) -> Fetcher:
        return Fetcher(self.installation(repository), repository, self.compute(repository))

    def reads(self, repository: Repository, name: str = "", *, cached: bool = True) -> Reads:
        """Read this repository, or the one called `name` with this one's token."""
        installation = self.installation(repository)
        api = installation.api if cached else installation.uncached_api
        return Reads(api, name or repository.name)
