"""An export's threads, kept in a temporary file between reading and replaying them.

Exports come in any order, so what came before a thread is known only once all have been read.
"""

import os
import pickle
from collections.abc import Iterable, Iterator
from typing import IO, NamedTuple

from bot.replay.history import History
from bot.replay.regulars import Regulars


class _Entry(NamedTuple):
    created: float
    number: int
    offset: int


class StoredHistories:
    def __init__(self, file: IO[bytes]) -> None:
        self.regulars = Regulars()
        self.end = 0.0  # when the last thing happened
        self._file = file
        self._entries: list[_Entry] = []

    def add(self, history: History) -> None:
        thread = history.thread
        self.regulars.add(thread)
        times = (comment.created for comment in history.comments)
        self.end = max(self.end, thread.created, history.closed, *times)
        self._entries.append(_Entry(thread.created, thread.number, self._file.seek(0, os.SEEK_END)))
        pickle.dump(history, self._file)

    def __len__(self) -> int:
        return len(self._entries)

    def newest(self, count: int | None) -> Iterator[History]:
        """That many, or all, in the export's order."""
        entries = sorted(self._entries)[-count:] if count else self._entries
        return self._load(sorted(entries, key=lambda entry: entry.offset))

    def oldest_first(self, count: int | None = None) -> Iterator[History]:
        """The newest `count`, or all."""
        return self._load(sorted(self._entries)[-(count or 0) :])

    def numbered(self, number: int) -> Iterator[History]:
        """An export of several repositories can have more than one."""
        return self._load(entry for entry in self._entries if entry.number == number)

    def _load(self, entries: Iterable[_Entry]) -> Iterator[History]:
        for entry in entries:
            self._file.seek(entry.offset)
            yield pickle.load(self._file)
