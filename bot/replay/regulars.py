"""Who was a regular when, according to a history."""

from collections.abc import Iterable

from bot.model import Thread
from bot.model.queries import REGULAR_AFTER


class Regulars:
    """Keeps each author's lowest thread numbers, so the order of the history does not matter."""

    def __init__(self, threads: Iterable[Thread] = ()) -> None:
        self._first: dict[str, list[int]] = {}
        for thread in threads:
            self.add(thread)

    def add(self, thread: Thread) -> None:
        if login := thread.reporter.login.lower():
            numbers = {*self._first.get(login, ()), thread.number}
            self._first[login] = sorted(numbers)[:REGULAR_AFTER]

    def includes(self, login: str, number: int) -> bool:
        """Whether this person was a regular by the time of the thread with this number."""
        first = self._first.get(login.lower(), [])
        return len(first) == REGULAR_AFTER and first[-1] < number
