"""A client for GitHub's REST and GraphQL APIs, with typed replies. It raises only `GitHubError`."""

from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager
from math import ceil
from typing import Any, TypeVar

import msgspec
from cachetools import LRUCache
from gidgethub import GraphQLException
from yarl import URL

from bot.github.transport import Transport
from bot.model.errors import TransientError
from bot.model.queries import Excerpt

T = TypeVar("T")

PER_PAGE = 100

_CACHE_BYTES = 1 << 20
_NO_BODY = b""  # as gidgethub spells it


class ETags(LRUCache[str, Any]):
    """Responses that a 304 can stand for. gidgethub keys them by URL, so keep one per token."""

    def __init__(self) -> None:
        super().__init__(_CACHE_BYTES, lambda entry: 500 + len(msgspec.json.encode(entry[2])))

    def __setitem__(self, url: str, entry: Any, *args: Any) -> None:
        # A full last page keeps its ETag when a next page appears, and the 304 would hide that.
        _, _, data, next_page = entry
        self.pop(url, None)
        full_last_page = isinstance(data, list) and len(data) >= PER_PAGE and not next_page
        if not full_last_page and self.getsizeof(entry) < _CACHE_BYTES // 4:
            super().__setitem__(url, entry)


class Api:
    """A `url` is a URI template, and keyword arguments fill it in."""

    def __init__(self, transport: Transport) -> None:
        self.transport = transport

    async def item(self, shape: type[T], url: str, **variables: Any) -> T:
        with _reading_reply("GET"):
            return convert(await self.transport.getitem(url, variables), shape)

    async def items(self, shape: type[T], url: str, **variables: Any) -> AsyncIterator[T]:
        paged = f"{url}{'&' if '?' in url else '?'}per_page={PER_PAGE}"
        with _reading_reply("GET"):
            async for item in self.transport.getiter(paged, variables):
                yield convert(item, shape)

    async def page(self, shape: type[T], url: str) -> tuple[list[T], str]:
        """Its items, and the query of the next page or a blank. `url` is no template."""
        with _reading_reply("GET"):
            items, links = await self._page(shape, url)
        return items, links["next"].raw_query_string if "next" in links else ""

    async def _page(self, shape: type[T], url: str) -> tuple[list[T], dict[str, URL]]:
        content, links = await self.transport.page(url)
        items = msgspec.json.decode(content, type=list[msgspec.Raw])
        return [msgspec.json.decode(item, type=shape) for item in items], links

    async def ends(self, shape: type[T], url: str, total: int = 0) -> list[T]:
        """A list's first page and its last two. `total` is about how many items it has."""
        with _reading_reply("GET"):
            first, links = await self._page(shape, f"{url}?per_page={PER_PAGE}")
            last_page = int(links["last"].query.get("page", 0)) if "last" in links else 0
        if len(first) < PER_PAGE:
            return first
        start = max(2, (last_page or ceil(total / PER_PAGE)) - 1)
        rest = [item async for item in self.items(shape, f"{url}?page={start}")]
        return Excerpt(first + rest) if start > 2 else first + rest

    async def post(self, url: str, data: object = _NO_BODY, **variables: Any) -> object:
        with _reading_reply("POST"):
            return await self.transport.post(url, variables, data=data)

    async def patch(self, url: str, data: object) -> object:
        with _reading_reply("PATCH"):
            return await self.transport.patch(url, data=data)

    async def put(self, url: str, data: object) -> None:
        with _reading_reply("PUT"):
            await self.transport.put(url, data=data)

    async def delete(self, url: str, **variables: Any) -> None:
        with _reading_reply("DELETE"):
            await self.transport.delete(url, variables)

    async def graphql(self, shape: type[T], document: str, **variables: Any) -> T:
        """`document` is one of those in `operations.py`."""
        transport = self.transport
        with _reading_reply("GraphQL"):
            data = await transport.graphql(document, endpoint=transport.graphql_url, **variables)
        return convert(data, shape)


@contextmanager
def _reading_reply(method: str) -> Iterator[None]:
    """gidgethub raises these if a reply's JSON or its rate limit headers are malformed."""
    try:
        yield
    except (ValueError, LookupError, msgspec.DecodeError, GraphQLException) as error:
        cause = f"{method} got a reply that cannot be read ({type(error).__name__})"
        raise TransientError(cause, unsure=True) from None


def convert(data: object, shape: type[T]) -> T:
    try:
        return msgspec.convert(data, shape)
    except msgspec.ValidationError as error:
        cause = f"GitHub's reply has an unexpected shape: {error}"
        raise TransientError(cause, unsure=True) from None
