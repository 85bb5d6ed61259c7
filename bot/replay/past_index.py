"""The index as it stood when a thread of a history was opened."""

import heapq
import os
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import count
from pathlib import Path

from bot.model import Comment
from bot.model.hits import Search
from bot.replay.history import History
from bot.search.docs_site import MAX_FILE_BYTES, MAX_FILES, Site
from bot.search.index import Answer, Index, IndexedThread


class PastIndex:
    """It only moves forward in time, and reads no more of the history than it must."""

    def __init__(self, index: Index, oldest_first: Iterable[History]) -> None:
        self._index = index
        self._histories = iter(oldest_first)
        self._next = next(self._histories, None)
        self._ids = count()
        self._reached = 0.0, 0
        self._to_come: list[tuple[float, int, Callable[[], None]]] = []  # comments and closes

    def is_beyond(self, search: Search) -> bool:
        return (search.created, search.number) < self._reached

    def before(self, search: Search) -> Index:
        """With what had been written, linked and closed before the thread that searches."""
        self._reached = search.created, search.number
        while history := self._next:
            if (history.thread.created, history.thread.number) >= self._reached:
                break
            self._pass_time(history.thread.created)
            self._open(history)
            self._next = next(self._histories, None)
        self._pass_time(search.created)
        return self._index

    def _open(self, history: History) -> None:
        thread, index = history.thread, self._index
        by_maintainer = thread.reporter.login in history.maintainers
        index.put_thread(
            IndexedThread(
                thread.number, thread.title, thread.body, thread.created, None, 0, by_maintainer
            )
        )
        for comment in history.comments:
            is_answer = comment.author.login in history.maintainers and not comment.author.bot
            write = partial(self._comment, thread.number, comment if is_answer else None)
            self._later(comment.created, write)
        if thread.state == "closed" and (history.closed or not history.is_dated):
            self._later(history.closed, partial(index.close_thread, thread.number, history.closed))

    def _later(self, at: float, change: Callable[[], None]) -> None:
        heapq.heappush(self._to_come, (at, next(self._ids), change))

    def _comment(self, number: int, answer: Comment | None) -> None:
        self._index.count_comment(number)
        if answer:  # an export's own ids need not be unique
            self._index.put_answer(Answer(next(self._ids), number, answer.body))

    def _pass_time(self, until: float) -> None:
        """Where nothing is dated, a thread's comments are taken to precede the next thread."""
        while self._to_come and (self._to_come[0][0] < until or self._to_come[0][0] == 0):
            heapq.heappop(self._to_come)[2]()


def read_checkout(index: Index, checkout: Path, site: Site) -> None:
    """Add those of its docs that the index lacks."""
    known = index.file_versions()
    for path in sorted(docs_in(checkout, site))[:MAX_FILES]:
        if path not in known:
            index.put_file(path, "", (checkout / path).read_bytes())


def docs_in(checkout: Path, site: Site) -> Iterator[str]:
    for folder, folders, files in os.walk(checkout):
        inside = Path(folder).relative_to(checkout)
        paths = {name: (inside / name).as_posix() for name in folders + files}
        folders[:] = [name for name in folders if site.leads_to_docs(paths[name])]
        for name in files:
            file = Path(folder, name)
            is_plain = site.includes(paths[name]) and not file.is_symlink()
            if is_plain and file.stat().st_size <= MAX_FILE_BYTES:
                yield paths[name]
