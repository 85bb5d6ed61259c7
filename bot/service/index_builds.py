"""One repository's index in this replica, and the task that fills it in the background."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from math import inf
from pathlib import Path

from bot.github.renames import as_it_is_now
from bot.indexing.indexer import Indexer
from bot.indexing.live_index import LiveIndex, Progress
from bot.model import MINUTE, Repository
from bot.model.errors import GitHubError, PermanentError, RateLimited, Unavailable
from bot.model.hits import DocsRoot
from bot.search import index_file
from bot.search.index import Index
from bot.service.service_context import ServiceContext
from bot.service.telemetry import crash_site, log
from bot.store.indexes import Removal

_FOR_A_SEARCH = 12  # requests that it may make whatever the quota, which is enough to catch up


@dataclass(frozen=True, slots=True)
class IndexSummary:
    repository: str
    threads: int
    sections: int
    size: int  # bytes
    started: float
    updated: float
    is_complete: bool


class IndexBuild:
    def __init__(
        self, context: ServiceContext, repository: Repository, path: Path, turns: asyncio.Semaphore
    ) -> None:
        self.repository = repository
        self.index = LiveIndex(path)
        self.ended = -inf  # when its last run did
        self.resume_at = 0.0
        self.task: asyncio.Task[None] | None = None
        self._context = context
        self._turns = turns

    @property
    def is_running(self) -> bool:
        return self.task is not None and not self.task.done()

    def start(self, docs: tuple[DocsRoot, ...] | None = None) -> asyncio.Task[None]:
        """For a search with these docs, or without them to go on with an unfinished build."""
        self.task = asyncio.create_task(self._run(docs))
        return self.task

    async def stop(self) -> None:
        if self.task:
            self.task.cancel()
            await asyncio.gather(self.task, return_exceptions=True)

    async def remove(self) -> None:
        await self.stop()
        with suppress(index_file.IndexLost, Unavailable):
            await self.index.use(Progress.of)  # so that a write under way has ended
        index_file.remove(self.index.path)

    async def erase(self, gone: list[Removal]) -> bool:
        """Returns whether that could be done."""
        with suppress(index_file.IndexLost, Unavailable):
            await self.index.use(partial(_erase, gone))
            return True
        return False

    async def summary(self) -> IndexSummary | None:
        with suppress(index_file.IndexLost, Unavailable):
            return await self.index.use(partial(_summary, self)) if self.index.size else None
        return None

    async def _run(self, docs: tuple[DocsRoot, ...] | None) -> None:
        now, name = self._context.now, self.repository.name
        self.resume_at = inf
        try:
            if not await (
                self._resume() if docs is None else self._fill(name, docs, _FOR_A_SEARCH)
            ):
                self.resume_at = now() + MINUTE
        except (GitHubError, Unavailable, index_file.IndexLost) as error:
            log.warning("indexing stopped", repository=name, error=str(error))
            if not isinstance(error, PermanentError):
                self.resume_at = error.until if isinstance(error, RateLimited) else now() + MINUTE
        except Exception as error:
            log.error("indexing failed", repository=name, **crash_site(error))
        finally:
            self.ended = now()

    async def _resume(self) -> bool:
        progress = await self.index.use(Progress.of)
        if progress.is_complete or not progress.build or self._is_full():
            return True
        client = self._context.installation(self.repository)
        if client.quota.has_spent_a_third:
            return False
        # Another repository may have taken its name since.
        current = await as_it_is_now(client.api, self.repository)
        return not current or await self._fill(current.name, progress.docs, 0)

    async def _fill(self, name: str, docs: tuple[DocsRoot, ...], granted: int) -> bool:
        """Returns whether nothing is left to do."""
        client = self._context.installation(self.repository)

        def budget(spent: int) -> bool:
            return spent < granted or not (client.quota.has_spent_a_third or self._is_full())

        progress = await Indexer(self.index, client, name, docs, budget, self._turns).run()
        return progress.is_complete

    def _is_full(self) -> bool:
        """The newest threads are in it by then, and the other half of the space is for others."""
        return self.index.size > self._context.settings.cache_bytes / 2


def _summary(build: IndexBuild, index: Index) -> IndexSummary:
    sizes = index.count("threads"), index.count("sections"), build.index.size
    progress = Progress.of(index)
    state = progress.started, progress.updated, progress.is_complete
    return IndexSummary(build.repository.name, *sizes, *state)


def _erase(gone: list[Removal], index: Index) -> None:
    threads = [removal.number for removal in gone if not removal.comment_id]
    index.erase(threads, [removal.comment_id for removal in gone if removal.comment_id])
