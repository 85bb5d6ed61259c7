"""Read a repository's history from GitHub, and keep it on disk as an export."""

import asyncio
import hashlib
import math
import os
from collections.abc import AsyncIterator, Callable, Mapping
from pathlib import Path

import msgspec

from bot.github import wire
from bot.github.reads import Reads
from bot.github.transport import Response, Server, Token, Transport
from bot.model import DAY
from bot.model.errors import RateLimited, TransientError

_ATTEMPTS = 5


class RetryingTransport(Transport):
    """For reading at the command line: it waits out rate limits and retries temporary errors."""

    def __init__(self, server: Server, token: str, tell: Callable[[str], None]) -> None:
        super().__init__(server, Token(token))
        self._tell = tell

    async def _request(
        self, method: str, url: str, headers: Mapping[str, str], body: bytes = b""
    ) -> Response:
        for attempt in range(_ATTEMPTS - 1):
            try:
                return await super()._request(method, url, headers, body)
            except RateLimited as limit:
                wait = limit.until - self._server.now()
                self._tell(f"GitHub's rate limit is reached; waiting {wait:.0f} s.")
                await asyncio.sleep(wait)
            except TransientError:
                await asyncio.sleep(0.25 * 2**attempt)
        return await super()._request(method, url, headers, body)


async def recent_threads(
    reads: Reads, limit: int, *, most_comments: float = math.inf
) -> AsyncIterator[tuple[wire.Issue, list[wire.Comment]]]:
    """The newest threads, at one request per hundred and one for each page of comments."""
    async for issue in reads.issues():
        listed: list[wire.Comment] = []
        if issue.comments:
            async for comment in reads.comments(issue.number):
                listed.append(comment)
                if len(listed) >= most_comments:
                    break
        yield issue, listed
        if not (limit := limit - 1):
            return


def cache_file(api_url: str, repository: str, limit: int) -> Path:
    home = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    digest = hashlib.sha256(f"{api_url} {repository.lower()} {limit}".encode()).hexdigest()[:12]
    return home / "followup" / f"{repository.lower().replace('/', '-')}-{digest}.jsonl"


def is_fresh(file: Path, now: float) -> bool:
    return file.exists() and now - file.stat().st_mtime < DAY


async def download(reads: Reads, limit: int, file: Path, advance: Callable[[], None]) -> None:
    """The file appears only once it is whole, and only its owner can read its folder."""
    file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    partial = file.with_suffix(f".{os.getpid()}.part")
    try:
        with partial.open("wb") as lines:
            async for issue, comments in recent_threads(reads, limit):
                record = msgspec.to_builtins(issue) | {"comments": comments}
                lines.write(msgspec.json.encode(record) + b"\n")
                advance()
        partial.replace(file)
    finally:
        partial.unlink(missing_ok=True)
