"""Search a live index. It shows no deletions, so each thread is read again before it is offered."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import TypeVar

from msgspec.structs import replace

from bot.github import wire
from bot.github.reads import Reads, unless_gone
from bot.indexing import records
from bot.indexing.live_index import LiveIndex, Progress
from bot.model.errors import Unavailable
from bot.model.hits import Hit, Hits, Search
from bot.search.docs_search import similar_sections
from bot.search.index import Index
from bot.search.index_file import IndexLost
from bot.search.thread_search import SHOWN, similar_threads

T = TypeVar("T")

MOST_READ_AGAIN = SHOWN + 5


class LiveFinder:
    """The `Finder` for one attempt at an event.

    `prepare` brings the index as far up to date as it can, once, and returns it.
    """

    def __init__(self, reads: Reads, prepare: Callable[[Search], Awaitable[LiveIndex]]) -> None:
        self._reads = reads
        self._prepare = prepare
        self._index: LiveIndex | None = None

    async def threads(self, search: Search) -> Hits:
        found = await self._find(partial(similar_threads, most=MOST_READ_AGAIN), search)
        read: dict[int, wire.Issue | None] = {}
        standing: list[Hit] = []
        for hit in found.best_first:
            if len(standing) == SHOWN:
                break
            issue = read[hit.number] = await unless_gone(self._reads.issue(hit.number))
            if issue:
                thread = issue.thread()
                standing.append(
                    replace(hit, title=thread.title, state=thread.state, url=thread.url)
                )
        await self._use(partial(_correct, read=read), search)
        return replace(found, best_first=tuple(standing))

    async def docs(self, search: Search) -> Hits:
        """Their files were compared with the repository's as the index was prepared."""
        return await self._find(similar_sections, search)

    async def _find(self, find: Callable[[Index, Search], list[Hit]], search: Search) -> Hits:
        def hits(index: Index) -> Hits:
            return Hits(tuple(find(index, search)), not Progress.of(index).is_complete)

        return await self._use(hits, search)

    async def _use(self, work: Callable[[Index], T], search: Search) -> T:
        for _ in range(2):
            try:
                self._index = self._index or await self._prepare(search)
                return await self._index.use(work)
            except IndexLost:
                self._index = None
        raise Unavailable("its file is damaged again and again")


def _correct(index: Index, read: dict[int, wire.Issue | None]) -> None:
    records.put_issues(index, filter(None, read.values()))
    index.erase([number for number, issue in read.items() if issue is None])
