"""This replica's search indexes: made when a rule first searches, and erased when they must be.

The search itself is imported only once there is an index.
"""

from __future__ import annotations

import asyncio
import time
from collections import defaultdict
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from bot.github.webhooks import event_key
from bot.model import MINUTE, Repository
from bot.model.errors import RateLimited
from bot.model.hits import Finder, Search
from bot.service.service_context import ServiceContext
from bot.store import indexes
from bot.store.retention import EVENTS_KEPT

if TYPE_CHECKING:
    from bot.indexing.live_index import LiveIndex
    from bot.service.index_builds import IndexBuild, IndexSummary

COMMAND_WAITS = 2 * MINUTE
OTHERS_WAIT = 15  # seconds

_IN_SLOT = 3.0  # seconds for which the job that starts a run keeps its place in the worker
_LOOK_AGAIN = 2.0
_PAGES_AT_ONCE = 4  # of all builds together


class SearchIndexes:
    def __init__(self, context: ServiceContext) -> None:
        settings = context.settings
        self._context = context
        self._folder = settings.cache / f"app-{event_key(settings.api_url, settings.app_id)[:8]}"
        self._builds: dict[str, IndexBuild] = {}  # by the index's name
        self._turns = asyncio.Semaphore(_PAGES_AT_ONCE)
        self._tending = asyncio.Lock()
        self._erased_until = 0.0

    def finder(self, repository: Repository, received: float) -> Finder:
        from bot.indexing.live_finder import LiveFinder

        prepare = partial(self._prepare, repository, received)
        return LiveFinder(self._context.installation(repository), repository.name, prepare)

    async def _prepare(self, repository: Repository, received: float, search: Search) -> LiveIndex:
        """While the index is being built, the event is put off as it is by a rate limit."""
        context = self._context
        await self._erase_what_is_gone()
        build = self._build(await context.database.run(indexes.enrol, repository), repository)
        build.repository = repository
        if not build.is_running and (build.ended <= received or not build.index.size):
            await asyncio.wait([build.start(search.docs)], timeout=_IN_SLOT)
        deadline = received + (COMMAND_WAITS if search.is_commanded else OTHERS_WAIT)
        if build.is_running and context.now() < deadline:
            until = min(deadline, context.now() + _LOOK_AGAIN)
            raise RateLimited("the search index is being built", until, is_for_all=False)
        return build.index

    def _build(self, name: str, repository: Repository) -> IndexBuild:
        from bot.service.index_builds import IndexBuild

        if name not in self._builds:
            path = self._folder / f"{name}.db"
            self._builds[name] = IndexBuild(self._context, repository, path, self._turns)
        return self._builds[name]

    async def tend(self) -> None:
        """Erase what is gone, keep within the disk space, and go on with unfinished builds."""
        await self._erase_what_is_gone()
        await self._make_room()
        for build in self._builds.values():
            if not build.is_running and build.resume_at <= self._context.now():
                build.start()

    async def _erase_what_is_gone(self) -> None:
        async with self._tending:
            if not (names := {path.stem for path in self._folder.glob("*.db")}):
                return
            database, now = self._context.database, self._context.now()
            enrolled = (
                {} if self._has_missed_removals() else await database.run(indexes.named, names)
            )
            for name in names - enrolled.keys():
                await self._remove(name)
            builds = {r.id: self._build(name, r) for name, r in enrolled.items()}
            gone = defaultdict(list)
            # A page that was fetched just before a deletion may have been stored after it.
            for removal in await database.run(indexes.removed_since, self._erased_until - MINUTE):
                gone[removal.repository_id].append(removal)
            for repository_id in gone.keys() & builds.keys():
                if not await builds[repository_id].erase(gone[repository_id]):
                    await self._remove(builds[repository_id].index.path.stem)
            self._erased_until = now
            with suppress(OSError):
                self._last_look.touch()

    @property
    def _last_look(self) -> Path:
        return self._folder / "last-look"

    def _has_missed_removals(self) -> bool:
        """Whether this replica was off for longer than the database remembers them."""
        with suppress(OSError):
            is_old = time.time() - self._last_look.stat().st_mtime > EVENTS_KEPT
            return is_old and not self._builds
        return False

    async def _make_room(self) -> None:
        """Those that were searched longest ago go first. Each search writes to its index."""
        files = []
        for path in self._folder.glob("*.db"):
            with suppress(OSError):
                files.append((path.stat().st_mtime, path.stat().st_size, path.stem))
        excess = sum(size for _, size, _ in files) - self._context.settings.cache_bytes
        for _, size, name in sorted(files):
            if excess > 0:
                await self._remove(name)
                excess -= size

    async def _remove(self, name: str) -> None:
        from bot.search import index_file

        if build := self._builds.pop(name, None):
            await build.remove()
        index_file.remove(self._folder / f"{name}.db")

    async def summaries(self) -> list[IndexSummary]:
        found = [await build.summary() for build in list(self._builds.values())]
        return sorted(filter(None, found), key=lambda summary: summary.repository)

    async def wait_for_builds(self) -> None:
        await asyncio.gather(*(build.task for build in self._builds.values() if build.task))

    async def close(self) -> None:
        for build in list(self._builds.values()):
            await build.stop()
