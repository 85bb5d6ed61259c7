"""Read a repository's history from GitHub, and keep it on disk as an export."""

import hashlib
import math
import os
from collections.abc import AsyncIterator, Callable
from pathlib import Path

import msgspec

from bot.github import wire
from bot.github.reads import Reads
from bot.model import DAY


async def recent_threads(
    reads: Reads, limit: int, *, most_comments: float = math.inf
) -> AsyncIterator[tuple[wire.Issue, list[wire.Comment]]]:
    """The newest threads, at one request per hundred and one for each page of comments."""
    count = 0
    async for issue in reads.issues():
        listed: list[wire.Comment] = []
        if issue.comments:
            async for comment in reads.comments(issue.number):
                listed.append(comment)
                if len(listed) >= most_comments:
                    break
        yield issue, listed
        count += 1
        if count == limit:
            return


def cache_file(cache: Path, api_url: str, repository: str, limit: int) -> Path:
    digest = hashlib.sha256(f"{api_url} {repository.lower()} {limit}".encode()).hexdigest()[:12]
    return cache / f"{repository.lower().replace('/', '-')}-{digest}.jsonl"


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
