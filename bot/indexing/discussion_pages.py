"""List discussions for an index, a page at a time. GraphQL's list has no `since`."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from functools import partial
from typing import Any

from bot.github.client import Client
from bot.github.graphql_wire import Connection, Discussion
from bot.indexing import records
from bot.indexing.live_index import DiscussionCursor
from bot.model import MINUTE
from bot.model.errors import PermanentError, RateLimited
from bot.search.index import Index

_COMMENTS = 20  # the first of each discussion, among which its maintainers' answers are looked for


class DiscussionPages:
    """`request` makes a call within the run's budget, and `store` saves the cursor with a write."""

    def __init__(
        self,
        client: Client,
        repository: str,
        cursor: DiscussionCursor,
        request: Callable[[Callable[[], Awaitable[Any]]], Awaitable[Any]],
        store: Callable[[Callable[[Index], object]], Awaitable[None]],
    ) -> None:
        self._client = client
        self._page = partial(client.discussions(repository).page, comments=_COMMENTS)
        self._cursor = cursor
        self._request = request
        self._store = store
        self._has_given_up = False

    @property
    def has_older(self) -> bool:
        return self._cursor.after is not None and not self._has_given_up

    async def read_older(self) -> None:
        cursor = self._cursor
        async with self._giving_up_if_refused():
            if self.has_older:
                page = await self._read("CREATED_AT", cursor.after or "")
                cursor.after, cursor.is_refused = page.next_cursor or None, False
                await self._store(partial(records.put_discussions, discussions=page.items))

    async def read_newer(self) -> None:
        cursor, after, newest = self._cursor, "", 0.0
        async with self._giving_up_if_refused():
            while cursor.after != "" and not self._has_given_up:
                page = await self._read("UPDATED_AT", after)
                new = [each for each in page.items if each.updated_at.timestamp() >= cursor.since]
                newest = max([newest, *(each.updated_at.timestamp() for each in new)])
                if is_last := len(new) < len(page.items) or not (after := page.next_cursor):
                    cursor.since = max(cursor.since, newest - MINUTE)
                await self._store(partial(records.put_discussions, discussions=new))
                if is_last:
                    return

    async def _read(self, order: Any, after: str) -> Connection[Discussion]:
        if not await self._client.may("discussions"):
            raise PermanentError("the App lacks the permission")
        page: Connection[Discussion] = await self._request(
            partial(self._page, order, "DESC", after)
        )
        return page

    @asynccontextmanager
    async def _giving_up_if_refused(self) -> AsyncIterator[None]:
        """Issues and docs are indexed all the same. The next run tries again."""
        try:
            yield
        except RateLimited as limit:
            if limit.is_for_all:
                raise
            self._has_given_up = True
        except PermanentError:
            self._has_given_up, self._cursor.after, self._cursor.is_refused = True, "", True
            await self._store(lambda index: index.erase(index.discussion_numbers()))
