"""What the parts of a running service share."""

import asyncio
from dataclasses import dataclass, field

from bot.github.app import App
from bot.github.reads import Reads
from bot.model import Now, Repository
from bot.service.bench import Bench
from bot.service.settings import Settings
from bot.service.telemetry import Metrics
from bot.store.database import Database


@dataclass(frozen=True, slots=True)
class Context:
    settings: Settings
    database: Database
    app: App
    metrics: Metrics
    now: Now
    bench: Bench = field(default_factory=Bench)
    work_waiting: asyncio.Event = field(default_factory=asyncio.Event)

    def reads(self, repository: Repository, name: str = "", *, cached: bool = True) -> Reads:
        """Read this repository, or the one called `name` with this one's token."""
        installation = self.app.installation(repository.installation)
        api = installation.api if cached else installation.uncached_api
        return Reads(api, name or repository.name, installation)
