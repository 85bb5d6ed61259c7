"""Search a live index. It shows no deletions, so each thread is read again before it is offered."""

from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from functools import partial
from typing import TypeVar

from msgspec.structs import replace

from bot.github import wire
from bot.github.client import Client
from bot.github.graphql_wire import Discussion
from bot.github.reads import Reads, unless_gone
from bot.indexing import records
from bot.indexing.live_index import LiveIndex, Progress
from bot.model import Person
from bot.model.errors import PermanentError, RateLimited, TransientError, Unavailable
from bot.model.hits import Hit, Hits, Place, Search
from bot.search import shortlist
from bot.search.docs_search import similar_sections
from bot.search.index import Index
from bot.search.index_file import IndexLost
from bot.search.thread_search import SHOWN, similar_threads

T = TypeVar("T")

_CANDIDATES = SHOWN + 5
MOST_READ_AGAIN = max(_CANDIDATES, 2 * shortlist.THREADS + shortlist.SPARE_THREADS)  # requests


class LiveFinder:
    """The `Finder` for one attempt at an event.

    `prepare` brings the index as far up to date as it can, once, and returns it.
    """

    def __init__(
        self, client: Client, repository: str, prepare: Callable[[Search], Awaitable[LiveIndex]]
    ) -> None:
        self._reads = Reads(client.api, repository)
        self._discussions = client.discussions(repository)
        self._read_discussions: dict[int, Discussion] = {}
        self._prepare = prepare
        self._index: LiveIndex | None = None

    async def threads(self, search: Search) -> Hits:
        found = await self._find(partial(similar_threads, most=_CANDIDATES), search)
        threads = [issue.thread() for issue in await self._read_again(found, search, SHOWN)]
        hits = (Hit(f"#{t.number}", t.title, t.url, t.number, t.state) for t in threads)
        return replace(found, best_first=tuple(hits))

    async def shortlist(self, search: Search, places: tuple[Place, ...]) -> Hits:
        parts = []
        try:
            if "threads" in places:
                parts.append(await self._shortlisted_threads(search))
            if "docs" in places:
                parts.append(await self._find(shortlist.shortlisted_sections, search))
        except (PermanentError, TransientError) as error:  # the other rules are not to wait
            raise Unavailable(str(error)) from None
        hits = tuple(hit for part in parts for hit in part.best_first)
        return Hits(hits, any(part.is_partial for part in parts))

    async def _shortlisted_threads(self, search: Search) -> Hits:
        found = await self._find(shortlist.candidate_threads, search)
        issues = await self._read_again(found, search, shortlist.THREADS, not_by=search.writer)
        known, hits = await self._use(Index.known_people, search), []
        for issue in issues:
            answers = [wire.text(comment.body) for comment in await self._answers(issue, known)]
            closed = wire.seconds(issue.closed_at) if issue.state == "closed" else None
            hits.append(shortlist.thread_hit(issue.thread(), closed, answers, search.created))
        return replace(found, best_first=tuple(hits))

    async def _answers(self, issue: wire.Issue, known: Mapping[str, bool]) -> list[wire.Comment]:
        if discussion := self._read_discussions.get(issue.number):
            return records.answers_in(discussion, known)
        comments = await unless_gone(self._reads.first_comments(issue)) or []
        return [comment for comment in comments if records.is_by_maintainer(comment, known)]

    async def _read_discussion(self, number: int) -> wire.Issue | None:
        if not (found := await unless_gone(self._discussions.with_first_comments(number))):
            return None
        self._read_discussions[number] = found
        return found.as_rest()

    async def _read_again(
        self, found: Hits, search: Search, most: int, not_by: Person | None = None
    ) -> list[wire.Issue]:
        """The best of those that still exist. The index is corrected by what is read."""
        read: dict[int, wire.Issue | None] = {}
        standing: list[wire.Issue] = []
        for hit in found.best_first:
            if len(standing) == most:
                break
            if hit.is_discussion:
                # If their permission or their quota is lacking, issues are still offered.
                with suppress(PermanentError, RateLimited):
                    read[hit.number] = await self._read_discussion(hit.number)
            else:
                read[hit.number] = await unless_gone(self._reads.issue(hit.number))
            issue = read.get(hit.number)
            if issue and not (not_by and not_by.is_same(wire.person(issue.user))):
                standing.append(issue)
        await self._use(partial(_correct, read=read), search)
        return standing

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
