"""A transport for commands, which have no queue that would try a read again."""

import json
import math
from collections.abc import Callable, Mapping
from typing import Any

from bot.github.transport import Credentials, Quota, Response, Server, Transport
from bot.model.errors import RateLimited, TransientError

_ATTEMPTS = 5


class RetryingTransport(Transport):
    """For reads, it waits out rate limits and retries temporary errors. Writes are sent once."""

    def __init__(
        self,
        server: Server,
        credentials: Credentials,
        tell: Callable[[str], None],
        cache: Any = None,
        quota: Quota | None = None,
        longest_wait: float = math.inf,
    ) -> None:
        super().__init__(server, credentials, cache, quota)
        self._tell = tell
        self._longest_wait = longest_wait

    async def _request(
        self, method: str, url: str, headers: Mapping[str, str], body: bytes = b""
    ) -> Response:
        is_query = url == self.graphql_url and json.loads(body)["query"].lstrip().startswith(
            "query"
        )
        for attempt in range(_ATTEMPTS - 1 if method == "GET" or is_query else 0):
            try:
                return await super()._request(method, url, headers, body)
            except RateLimited as limit:
                if (wait := limit.until - self._server.now()) > self._longest_wait:
                    raise
                self._tell(f"GitHub's rate limit is reached; waiting {wait:.0f} s.")
                await self._server.sleep(wait)
            except TransientError:
                await self._server.sleep(0.25 * 2**attempt)
        return await super()._request(method, url, headers, body)
