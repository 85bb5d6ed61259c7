"""How gidgethub's requests are sent: credentials, redirects, rate limits and errors."""

import asyncio
import json
import re
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from email.utils import parsedate_to_datetime
from functools import lru_cache
from math import inf
from time import time
from typing import Any, Protocol

import aiohttp
from gidgethub.aiohttp import GitHubAPI
from gidgethub.sansio import accept_format
from yarl import URL

from bot.github import wire
from bot.github.graphql_errors import Failure, failure_in
from bot.model import HOUR, MINUTE, Now
from bot.model.errors import GitHubError, PermanentError, RateLimited, TransientError

Response = tuple[int, Mapping[str, str], bytes]

API_VERSION = "2022-11-28"
TIMEOUT = 12.0  # GitHub itself gives up on a request after 10 seconds

_MAX_HOPS = 4
_LIMIT = re.compile("rate limit|secondary rate|abuse", re.IGNORECASE)
_LINK = re.compile(r'<([^>]*)>; *rel="(\w+)"')
_THREAD = re.compile(r"(?P<root>.*?/(?:repos/[^/]+/[^/]+|repositories/\d+))/issues/(?P<number>\d+)")


@dataclass(frozen=True, slots=True)
class Server:
    """Where GitHub is, and what all clients of it share."""

    session: aiohttp.ClientSession
    url: str
    now: Now = time
    timeout: float = TIMEOUT
    on_call: Callable[[str, int], None] = field(default=lambda method, status: None)
    sleep: Callable[[float], Awaitable[None]] = asyncio.sleep

    @property
    def graphql_url(self) -> str:
        """Enterprise Server has REST under /api/v3, and GraphQL under /api/graphql."""
        return f"{self.url.removesuffix('/v3')}/graphql"


class Credentials(Protocol):
    async def authorization(self) -> str: ...

    def rejected(self, authorization: str) -> bool:
        """Called after a 401. Returns whether a second try would use other credentials."""


@dataclass(frozen=True, slots=True)
class Token:
    """A person's token, or none for public data."""

    value: str = field(default="", repr=False)

    async def authorization(self) -> str:
        return f"token {self.value}" if self.value else ""

    def rejected(self, authorization: str) -> bool:
        return False


class Quota:
    """What is left of one token's hourly REST requests."""

    def __init__(self, now: Now) -> None:
        self._now = now
        self._remaining = 0
        self._limit = 0
        self._renewed_at = 0.0

    @property
    def remaining(self) -> int | None:
        """`None` if GitHub has not told it since the quota was last renewed."""
        return self._remaining if self._now() < self._renewed_at else None

    def is_below(self, requests: int) -> bool:
        return self.remaining is not None and self.remaining < requests

    @property
    def has_spent_a_third(self) -> bool:
        return self.is_below(self._limit * 2 // 3 + 2)

    def note(self, headers: Mapping[str, str], drift: float) -> None:
        names = "remaining", "reset", "limit"
        remaining, reset, limit = (headers.get(f"x-ratelimit-{name}", "") for name in names)
        if remaining.isdigit():
            within_hour = self._now() + HOUR
            self._remaining, self._limit = int(remaining), int(limit) if limit.isdigit() else 0
            self._renewed_at = min(int(reset) - drift if reset.isdigit() else inf, within_hour)


class Transport(GitHubAPI):
    """`_request` is gidgethub's hook for sending. It never repeats a write that may have landed."""

    def __init__(
        self,
        server: Server,
        credentials: Credentials,
        cache: Any = None,
        quota: Quota | None = None,
    ) -> None:
        super().__init__(server.session, "followup-bot", cache=cache, base_url=server.url)
        self._quota = quota or Quota(server.now)
        self._date = ""
        self._answered = 0.0
        self._server = server
        self._credentials = credentials
        self._origin = URL(server.url).origin()
        self._timeout = aiohttp.ClientTimeout(total=server.timeout)
        self._unexplained_limits = 0
        self.graphql_url = server.graphql_url

    @property
    def date(self) -> float | None:
        """GitHub's clock at its last answer."""
        return _parse_date(self._date)

    @property
    def drift(self) -> float:
        """How far GitHub's clock is ahead of ours, to a second. 0 before its first answer."""
        return (self.date or self._answered) - self._answered

    async def page(self, url: str) -> tuple[bytes, dict[str, URL]]:
        """A page of a listing, and its links to others, such as "next" and "last"."""
        headers = {"user-agent": self.requester, "accept": accept_format()}
        _, received, content = await self._request("GET", self._server.url + url, headers)
        links = _LINK.findall(received.get("link", ""))
        return content, {name: URL(target, encoded=True) for target, name in links}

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
            if url != self.graphql_url:
                self._quota.note(received, self.drift)
            elif status == 200 and (failure := failure_in(wire.sanitise(content))):
                raise self._graphql_error(failure, received)
            if status in (301, 302, 307, 308) and "location" in received:
                moved = target.join(URL(received["location"], encoded=True))
                if await self._is_transfer(target, moved):
                    raise PermanentError(f"{what}: the thread was transferred", 301)
                target = moved
            elif status == 401 and not renewed:
                renewed = self._credentials.rejected(authorization)
                if not renewed:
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
            return len({(await self.getitem(root))["id"] for root in roots}) > 1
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
                self._answered = self._server.now()
                return status, response.headers, await response.read()
        except (aiohttp.ClientError, TimeoutError) as error:
            sent = not isinstance(error, aiohttp.ClientConnectorError)
            cause = f"no answer ({type(error).__name__})" if sent else f"cannot connect ({error})"
            raise TransientError(f"{method} {url.path}: {cause}", unsure=sent) from None
        finally:
            self._server.on_call(method, status)

    def _error(self, what: str, response: Response, sent: dict[str, str]) -> GitHubError | None:
        status, headers, content = response
        if status == 304 and ("if-none-match" in sent or "if-modified-since" in sent):
            return None
        if status in (200, 201, 202, 204):
            self._unexplained_limits = 0
            is_json = "json" in headers.get("content-type", "")
            may_be_empty = not what.startswith("GET")
            if is_json if content else may_be_empty:
                return None
            return TransientError(f"{what}: {status}, but not JSON", unsure=True)
        cause = f"{what}: {status} {_message(content)}".strip()
        if status in (403, 429) and (until := self._limited_until(response)):
            return RateLimited(cause, until)
        if status >= 500 or status in (401, 408) or status < 300:
            return TransientError(cause, unsure=status != 401)
        if status == 403 and (needed := headers.get("x-accepted-github-permissions")):
            cause += f" (it needs the permission {needed})"
        return PermanentError(cause, status)

    def _graphql_error(self, failure: Failure, headers: Mapping[str, str]) -> GitHubError:
        status, cause = failure.status, f"GraphQL: {' '.join(failure.message.split())[:300]}"
        if status == 429 and (until := self._limited_until((status, headers, b""))):
            return RateLimited(cause, until, is_for_all=not failure.is_out_of_points)
        if status == 408 or status >= 500:
            return TransientError(cause, unsure=status >= 500)
        return PermanentError(cause, status)

    def _limited_until(self, response: Response) -> float | None:
        status, headers, content = response
        now = self._server.now()
        if (wait := headers.get("retry-after", "")).isdigit():
            return now + min(max(int(wait), 1), 2 * HOUR)
        reset = headers.get("x-ratelimit-reset", "")
        if headers.get("x-ratelimit-remaining") == "0" and reset.isdigit():
            return now + min(max(int(reset) - (self.date or now), 0) + 1, 2 * HOUR)
        if status == 429 or _LIMIT.search(_message(content)):
            self._unexplained_limits += 1
            return now + min(MINUTE * 2 ** (self._unexplained_limits - 1), HOUR)
        return None


@lru_cache(1)  # all answers within a second have the same date
def _parse_date(header: str) -> float | None:
    try:
        return parsedate_to_datetime(header).timestamp()
    except ValueError:
        return None


def _message(content: bytes) -> str:
    try:
        reply = json.loads(content)
        message, errors = reply["message"], reply.get("errors") or ()
        details = [error.get("message") if isinstance(error, dict) else error for error in errors]
    except (ValueError, LookupError, TypeError):
        return ""
    return " ".join(": ".join(str(part) for part in (message, *details) if part).split())[:300]
