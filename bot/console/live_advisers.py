"""The service's search index and language model, for a replay that runs in another thread."""

import asyncio
from collections.abc import Coroutine
from typing import Any, TypeVar

from msgspec.structs import replace

from bot.github.renames import as_it_is_now
from bot.model import HOUR, Repository
from bot.model.errors import GitHubError, Unavailable
from bot.model.hits import NO_HITS, Finder, Hits, Place, Search
from bot.model.questions import Choice, Picker, Question
from bot.replay.advisers import Advisers
from bot.service.app import Service

T = TypeVar("T")


async def live_advisers(service: Service, known: Repository | None) -> Advisers:
    """Without a repository, nothing is searched. Raises `GitHubError`."""
    context, now = service.context, service.context.now()
    repository = known and await as_it_is_now(context.installation(known).api, known)
    # As for an event that is long overdue, it does not wait for an index.
    finder = service.indexes.finder(repository, now - HOUR) if repository else NO_HITS
    bridge = _Bridge(finder, context.llm.picker_for_console(repository), now)
    return Advisers(bridge, bridge)


class _Bridge(Picker):
    """Each method blocks the replay's thread, while the service's event loop does the work."""

    def __init__(self, finder: Finder, picker: Picker, now: float) -> None:
        self._finder = finder
        self._picker = picker
        self._now = now
        self._loop = asyncio.get_running_loop()

    @property
    def why_idle(self) -> str:
        return self._picker.why_idle

    async def pick(self, question: Question) -> Choice:
        return self._on_loop(self._picker.pick(question))

    async def threads(self, search: Search) -> Hits:
        return self._on_loop(self._finder.threads(self._as_new(search)))

    async def docs(self, search: Search) -> Hits:
        return self._on_loop(self._finder.docs(self._as_new(search)))

    async def shortlist(self, search: Search, places: tuple[Place, ...]) -> Hits:
        return self._on_loop(self._finder.shortlist(self._as_new(search), places))

    def _as_new(self, search: Search) -> Search:
        return replace(search, created=self._now + 1, number=0)

    def _on_loop(self, call: Coroutine[Any, Any, T]) -> T:
        try:
            return asyncio.run_coroutine_threadsafe(call, self._loop).result()
        except GitHubError as error:
            raise Unavailable(str(error)) from None
