"""A workflow's search index. Only a scheduled run may save to the Actions cache, so it builds."""

from collections.abc import Callable
from contextlib import suppress

from bot.github.client import Client
from bot.github.webhooks import event_key
from bot.indexing.indexer import Indexer
from bot.indexing.live_finder import MOST_READ_AGAIN, LiveFinder
from bot.indexing.live_index import LiveIndex, Progress
from bot.model import DAY
from bot.model.errors import GitHubError, Unavailable
from bot.model.hits import DocsRoot, Search
from bot.search.index import Index
from bot.search.index_file import IndexLost
from bot.workflow.job import Job

REBUILT_AFTER = 30 * DAY  # that is how deleted texts leave it
SAVED_EVERY = DAY
_FOR_THE_EVENT = 12  # requests for the rules, the thread and the reply
_FOR_A_SEARCH = 60 - MOST_READ_AGAIN - _FOR_THE_EVENT


class CachedIndex:
    def __init__(
        self, job: Job, client: Client, docs: tuple[DocsRoot, ...], tell: Callable[[str], None]
    ) -> None:
        self._name = job.repository.name
        stem = f"workflow-{event_key(job.api_url, self._name.lower())[:8]}"
        self._index = LiveIndex(job.cache / f"{stem}.db")
        self._successor = LiveIndex(job.cache / f"{stem}-next.db")
        self._client = client
        self._docs = docs
        self._tell = tell
        self._is_caught_up = False

    def finder(self) -> LiveFinder:
        return LiveFinder(self._client, self._name, self._prepare)

    async def _prepare(self, search: Search) -> LiveIndex:
        if not (self._is_caught_up and self._index.size):
            await self._fill(self._index, lambda spent: spent < _FOR_A_SEARCH)
            self._is_caught_up = True
        return self._index

    async def build(self) -> bool:
        """Returns whether the cache is worth saving now."""
        try:
            return await self._build()
        except (Unavailable, IndexLost) as error:
            self._tell(f"The search index was not built: {error}")
            return False

    async def _build(self) -> bool:
        now, quota, before = self._client.server.now(), self._client.quota, Progress()
        with suppress(IndexLost):
            before = await self._index.use(Progress.of)

        def budget(spent: int) -> bool:
            return not quota.has_spent_a_third

        await self._fill(self._index, budget)
        is_old = before.is_complete and now - before.started > REBUILT_AFTER
        if is_old and (await self._fill(self._successor, budget)).is_complete:
            self._successor.path.replace(self._index.path)

        def note_saving(index: Index) -> bool:
            is_stale = now - float(index.note("saved") or 0) > SAVED_EVERY
            if is_due := is_stale or is_old or not before.is_complete:
                index.set_note("saved", now)
            return is_due

        return await self._index.use(note_saving)

    async def _fill(self, index: LiveIndex, budget: Callable[[int], bool]) -> Progress:
        """What was read before a failure is kept, and is searched."""
        try:
            return await Indexer(index, self._client, self._name, self._docs, budget).run()
        except GitHubError as error:
            self._tell(f"Indexing stopped: {error}")
            return Progress()
