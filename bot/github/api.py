"""gidgethub's client, made safe to use with credentials, redirects and writes."""

import json
import re
from collections.abc import AsyncIterator, Callable, Mapping
from dataclasses import dataclass, field
from email.utils import parsedate_to_datetime
from time import time
from typing import Any, Protocol, TypeVar

import aiohttp
import msgspec
from cachetools import LRUCache
from gidgethub.aiohttp import GitHubAPI
from yarl import URL

from bot.github import wire
from bot.github.errors import GitHubError, PermanentError, RateLimited, TransientError
from bot.model import HOUR, MINUTE, Now

T = TypeVar("T")
Response = tuple[int, Mapping[str, str], bytes]

API_VERSION = "2022-11-28"
PER_PAGE = 100
TIMEOUT = 12.0  # GitHub itself gives up on a request after 10 seconds

_MAX_HOPS = 4
_CACHE_BYTES = 1 << 20
_LIMIT = re.compile("rate limit|secondary rate|abuse", re.IGNORECASE)
_THREAD = re.compile(r"(?P<root>.*?/(?:repos/[^/]+/[^/]+|repositories/\d+))/issues/(?P<number>\d+)")


@dataclass(frozen=True, slots=True)
class Server:
    """Where GitHub is, and what all clients of it share."""

    session: aiohttp.ClientSession
    url: str
    now: Now = time
    timeout: float = TIMEOUT
    on_call: Callable[[str, int], None] = field(default=lambda method, status: None)


class Credentials(Protocol):
    async def authorization(self) -> str: ...

    def rejected(self, authorization: str) -> bool:
        """Told of a 401. Returns whether a second try would use something better."""


@dataclass(frozen=True, slots=True)
class Token:
    """A person's token, or none for public data."""

    value: str = field(default="", repr=False)

    async def authorization(self) -> str:
        return f"token {self.value}" if self.value else ""

    def rejected(self, authorization: str) -> bool:
        return False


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


class Api(GitHubAPI):
    """Raises only `GitHubError`. It never repeats a write that may have landed."""

    def __init__(self, server: Server, credentials: Credentials, cache: Any = None) -> None:
        super().__init__(server.session, "followup-bot", cache=cache, base_url=server.url)
        self.remaining: int | None = None  # of the hourly quota
        self._date = ""
        self._server = server
        self._credentials = credentials
        self._origin = URL(server.url).origin()
        self._timeout = aiohttp.ClientTimeout(total=server.timeout)
        self._unexplained_limits = 0

    @property
    def date(self) -> float | None:
        """GitHub's clock at its last answer."""
        try:
            return parsedate_to_datetime(self._date).timestamp()
        except ValueError:
            return None

    async def item(self, shape: type[T], url: str, **variables: Any) -> T:
        return convert(await self.getitem(url, variables), shape)

    async def items(self, shape: type[T], url: str, **variables: Any) -> AsyncIterator[T]:
        paged = f"{url}{'&' if '?' in url else '?'}per_page={PER_PAGE}"
        async for item in self.getiter(paged, variables):
            yield convert(item, shape)

    async def _make_request(self, method: str, url: str, *args: Any, **kwargs: Any) -> Any:
        try:
            return await super()._make_request(method, url, *args, **kwargs)
        except (ValueError, LookupError) as error:
            cause = f"{method} got a reply that cannot be read ({type(error).__name__})"
            raise TransientError(cause, unsure=True) from None

    async def _request(
        self, method: str, url: str, headers: Mapping[str, str], body: bytes = b""
    ) -> Response:
        target, renewed = URL(url, encoded=True), False
        for _ in range(_MAX_HOPS):
            what = f"{method} {target.path}"
            if not self._is_github(target):
                raise PermanentError(f"{what}: GitHub pointed at another host, which gets no token")
            authorization = await self._credentials.authorization()
            sent = {**headers, "x-github-api-version": API_VERSION}
            if authorization:
                sent["authorization"] = authorization
            status, received, content = await self._send(method, target, sent, body)
            if status in (301, 302, 307, 308) and "location" in received:
                moved = target.join(URL(received["location"], encoded=True))
                if await self._is_transfer(target, moved):
                    raise PermanentError(f"{what}: the thread was transferred", 301)
                target = moved
            elif status == 401 and not renewed:
                if not (renewed := self._credentials.rejected(authorization)):
                    raise PermanentError(f"{what}: 401 {_message(content)}", status)
            elif error := self._error(what, (status, received, content), sent):
                raise error
            else:
                return status, received, wire.sanitise(content)
        raise PermanentError(f"{method} {target.path}: too many redirects")

    def _is_github(self, url: URL) -> bool:
        own = self._origin
        return (url.scheme, url.raw_host, url.port) == (own.scheme, own.raw_host, own.port)

    async def _is_transfer(self, old: URL, new: URL) -> bool:
        """A renamed repository is followed, with the same method. A transferred issue is not."""
        before, after = _THREAD.match(old.path), _THREAD.match(new.path)
        if not (before and after) or not self._is_github(new):
            return False
        if before["number"] != after["number"]:
            return True
        try:
            roots = [str(self._origin.with_path(match["root"])) for match in (before, after)]
            return len({(await self.item(wire.Identified, root)).id for root in roots}) > 1
        except PermanentError:
            return False

    async def _send(self, method: str, url: URL, headers: dict[str, str], body: bytes) -> Response:
        status = 0
        try:
            async with self._session.request(
                method,
                url,
                headers=headers,
                data=body or None,  # even an empty one would cost a task to send it
                allow_redirects=False,
                timeout=self._timeout,
            ) as response:
                status, self._date = response.status, response.headers.get("date", "")
                return status, response.headers, await response.read()
        except (aiohttp.ClientError, TimeoutError) as error:
            sent = not isinstance(error, aiohttp.ClientConnectorError)
            cause = f"no answer ({type(error).__name__})" if sent else f"cannot connect ({error})"
            raise TransientError(f"{method} {url.path}: {cause}", unsure=sent) from None
        finally:
            self._server.on_call(method, status)

    def _error(self, what: str, response: Response, sent: dict[str, str]) -> GitHubError | None:
        status, headers, content = response
        if (remaining := headers.get("x-ratelimit-remaining", "")).isdigit():
            self.remaining = int(remaining)
        if status == 304 and ("if-none-match" in sent or "if-modified-since" in sent):
            return None
        if status in (200, 201, 202, 204):
            self._unexplained_limits = 0
            if "json" in headers.get("content-type", "") if content else what[:3] != "GET":
                return None
            return TransientError(f"{what}: {status}, but not JSON", unsure=True)
        cause = f"{what}: {status} {_message(content)}".strip()
        if status in (403, 429) and (until := self._limited_until(response)):
            return RateLimited(cause, until)
        if status >= 500 or status in (401, 408) or status < 300:
            return TransientError(cause, unsure=status != 401)
        if needed := status == 403 and headers.get("x-accepted-github-permissions"):
            cause += f" (it needs the permission {needed})"
        return PermanentError(cause, status)

    def _limited_until(self, response: Response) -> float | None:
        status, headers, content = response
        now = self._server.now()
        if (wait := headers.get("retry-after", "")).isdigit():
            return now + min(max(int(wait), 1), 2 * HOUR)
        reset = headers.get("x-ratelimit-reset", "")
        if headers.get("x-ratelimit-remaining") == "0" and reset.isdigit():
            return min(max(int(reset), now) + 1, now + 2 * HOUR)
        if status == 429 or _LIMIT.search(_message(content)):
            self._unexplained_limits += 1
            return now + min(MINUTE << min(self._unexplained_limits - 1, 6), HOUR)
        return None


def convert(data: object, shape: type[T]) -> T:
    try:
        return msgspec.convert(data, shape)
    except msgspec.ValidationError as error:
        raise TransientError(
            f"GitHub's reply has an unexpected shape: {error}", unsure=True
        ) from None


def _message(content: bytes) -> str:
    try:
        return " ".join(str(json.loads(content)["message"]).split())[:200]
    except (ValueError, LookupError, TypeError):
        return ""
