"""An export's threads, kept in a temporary file between reading and replaying them.

Exports come in any order, so the regulars are known only once every thread has been read.
"""

import pickle
from collections.abc import Iterator
from typing import IO

from bot.replay.history import History
from bot.replay.regulars import Regulars


class StoredHistories:
    def __init__(self, file: IO[bytes]) -> None:
        self.regulars = Regulars()
        self._file = file
        self._count = 0

    def add(self, history: History) -> None:
        self.regulars.add(history.thread)
        pickle.dump(history, self._file)
        self._count += 1

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[History]:
        self._file.seek(0)
        for _ in range(self._count):
            yield pickle.load(self._file)
