"""Use an index from the event loop, without blocking it."""

import asyncio
import sqlite3
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

from msgspec import Struct, field

from bot.github.listings import NEWEST_FIRST
from bot.model.codec import decode, encode
from bot.model.errors import Unavailable
from bot.model.hits import DocsRoot
from bot.search.index import Index
from bot.search.index_file import opened

T = TypeVar("T")

# Each holds one index open at a time, so memory does not grow with the number of indexes.
_THREADS = ThreadPoolExecutor(2, "index")


class Cursor(Struct):
    """How far one of GitHub's lists has been read, in both directions."""

    older: str = NEWEST_FIRST  # the query for the next older page, or blank at the end
    listed: int = 0  # items on those pages so far
    since: float = 0  # what was updated before this has been read, or is on those pages
    is_behind: bool = False  # more than the recent changes are still to be read by `since`

    @property
    def is_complete(self) -> bool:
        return not (self.older or self.is_behind)


class DiscussionCursor(Struct):
    after: str | None = ""  # where the list goes on, newest first; `None` at its end
    since: float = 0  # what was updated before this has been read, or is still to be listed
    is_refused: bool = False  # the token may not read them

    @property
    def is_complete(self) -> bool:
        return self.after is None or self.is_refused


class Progress(Struct):
    """It is stored in the index, with each page."""

    build: str = ""  # tells it from an index that has taken its place
    started: float = 0
    updated: float = 0
    issues: Cursor = field(default_factory=Cursor)
    comments: Cursor = field(default_factory=Cursor)
    discussions: DiscussionCursor = field(default_factory=DiscussionCursor)
    docs: tuple[DocsRoot, ...] = ()
    has_all_docs: bool = False

    @property
    def is_complete(self) -> bool:
        lists = self.issues, self.comments, self.discussions
        return all(each.is_complete for each in lists) and self.has_all_docs

    @staticmethod
    def of(index: Index) -> "Progress":
        progress: Progress = decode(index.note("progress") or b"{}", Progress)
        return progress

    def save(self, index: Index) -> None:
        index.set_note("progress", encode(self))


class LiveIndex:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._in_use = asyncio.Lock()

    @property
    def size(self) -> int:
        """In bytes."""
        try:
            return self.path.stat().st_size
        except OSError:
            return 0

    async def use(self, work: Callable[[Index], T]) -> T:
        """In one transaction. Raises `IndexLost`, or `Unavailable` if the disk will not do."""

        def in_transaction() -> T:
            with opened(self.path) as index:
                return work(index)

        try:
            async with self._in_use:
                return await asyncio.get_running_loop().run_in_executor(_THREADS, in_transaction)
        except (sqlite3.Error, OSError) as error:
            cause = getattr(error, "strerror", None) or error
            raise Unavailable(f"its file cannot be used ({cause}); see FOLLOWUP_CACHE") from None
