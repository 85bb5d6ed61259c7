"""What answers a search in a replay: an export and a checkout, or an example."""

import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from itertools import islice
from math import inf
from pathlib import Path

from msgspec.structs import replace

from bot.model.hits import DocsRoot, Hit, Hits, Place, Search
from bot.replay.history import History
from bot.replay.past_index import PastIndex, read_checkout
from bot.replay.stored_histories import StoredHistories
from bot.search import shortlist
from bot.search.docs_search import similar_sections
from bot.search.docs_site import Site
from bot.search.index import Index
from bot.search.index_file import opened
from bot.search.thread_search import similar_threads


class Archive:
    """An export's threads and a checkout's docs. Searches are cheapest in order of time."""

    def __init__(self, histories: StoredHistories, checkout: Path | None, stack: ExitStack) -> None:
        self._histories = histories
        self._checkout = checkout
        self._stack = stack
        self._indexes: dict[str, PastIndex] = {}  # by the repository's address
        self._docs_read: set[tuple[Index, tuple[DocsRoot, ...]]] = set()
        # A backtest goes over its threads again once the model has answered.
        self._shortlists: dict[tuple[str, Search, tuple[Place, ...]], Hits] = {}

    def finder(self, repository_url: str) -> "ArchiveFinder":
        return ArchiveFinder(self, repository_url)

    def finder_for_new_thread(self) -> "ArchiveFinder":
        """For a text that is not in the export. It comes after all that is."""
        newest = next(self._histories.newest(1), None)
        return ArchiveFinder(self, newest.repository_url if newest else "", self._histories.end + 1)

    def index_before(self, repository_url: str, search: Search) -> Index:
        past = self._indexes.get(repository_url)
        if past is None or past.is_beyond(search):
            past = self._indexes[repository_url] = self._new_index(repository_url)
        index = past.before(search)
        if self._checkout and (index, search.docs) not in self._docs_read:
            self._docs_read.add((index, search.docs))
            read_checkout(index, self._checkout, Site(search.docs))
        return index

    def shortlist(self, repository_url: str, search: Search, places: tuple[Place, ...]) -> Hits:
        key = repository_url, search, places
        if key not in self._shortlists:
            index, hits = self.index_before(repository_url, search), []
            if "threads" in places:
                hits += self._shortlisted_threads(index, search)
            if "docs" in places:
                hits += shortlist.shortlisted_sections(index, search)
            self._shortlists[key] = Hits(tuple(hits))
        return self._shortlists[key]

    def _shortlisted_threads(self, index: Index, search: Search) -> list[Hit]:
        found = (
            next(_issues_of(index.repository_url, self._histories.numbered(hit.number)))
            for hit in shortlist.candidate_threads(index, search)
        )
        others = (each for each in found if not each.thread.reporter.is_same(search.writer))
        return [_as_it_stood(each, search.created) for each in islice(others, shortlist.THREADS)]

    def _new_index(self, repository_url: str) -> PastIndex:
        folder = self._stack.enter_context(tempfile.TemporaryDirectory())
        index = self._stack.enter_context(opened(Path(folder, "index.db")))
        index.set_note("url", repository_url)
        return PastIndex(index, _issues_of(repository_url, self._histories.oldest_first()))


def _issues_of(repository_url: str, histories: Iterable[History]) -> Iterator[History]:
    own = (h for h in histories if h.repository_url.lower() in (repository_url.lower(), ""))
    return (history for history in own if history.thread.kind == "issue")


def _as_it_stood(history: History, moment: float) -> Hit:
    """What is not dated is taken to have come before."""

    def came_before(at: float) -> bool:
        return at < moment or not history.is_dated

    by_maintainers = (c for c in history.comments if c.author.login in history.maintainers)
    answers = [c.body for c in by_maintainers if came_before(c.created) and not c.author.bot]
    was_closed = history.thread.state == "closed" and came_before(history.closed or inf)
    closed = history.closed if was_closed else None
    return shortlist.thread_hit(history.thread, closed, answers, moment)


@contextmanager
def archive_of(histories: StoredHistories, checkout: Path | None) -> Iterator[Archive]:
    """Nothing is indexed until a rule searches, and nothing is left afterwards."""
    with ExitStack() as stack:
        yield Archive(histories, checkout, stack)


@dataclass(frozen=True, slots=True)
class ArchiveFinder:
    archive: Archive
    repository_url: str
    now: float = 0  # if set, it replaces the time and the number of a made-up thread

    async def threads(self, search: Search) -> Hits:
        return Hits(tuple(similar_threads(*self._prepared(search))))

    async def docs(self, search: Search) -> Hits:
        return Hits(tuple(similar_sections(*self._prepared(search))))

    async def shortlist(self, search: Search, places: tuple[Place, ...]) -> Hits:
        return self.archive.shortlist(self.repository_url, self._placed(search), places)

    def _prepared(self, search: Search) -> tuple[Index, Search]:
        search = self._placed(search)
        return self.archive.index_before(self.repository_url, search), search

    def _placed(self, search: Search) -> Search:
        return replace(search, created=self.now, number=0) if self.now else search
