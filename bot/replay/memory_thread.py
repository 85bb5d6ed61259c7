"""A thread that exists only in memory. It is the runner's `Source` and `Writer` in a replay."""

from collections.abc import Iterable, Sequence
from itertools import count, islice

from msgspec.structs import replace

from bot.model import Access, Change, Comment, Label, Person, Thread
from bot.model.actions import Action, PostComment, ReviseComment
from bot.model.queries import EXCERPT_END, LONG_THREAD, Excerpt

APP = Person("followup[bot]", bot=True, this_app=True)


class MemoryThread:
    def __init__(
        self, thread: Thread, maintainers: Iterable[str] = (), regulars: Iterable[str] = ()
    ) -> None:
        self.now = 0.0
        self.current = thread
        self.posted: dict[int, Comment] = {}  # by id, oldest first
        self.changes: list[Change] = []
        self.roles = dict.fromkeys(maintainers, Access.WRITE)
        self.latest: str | None = None
        self._regulars = set(regulars)
        self._ids = count(-1, -1)  # no real comment has a negative id

    async def thread(self) -> Thread:
        return self.current

    async def comments(self, *, whole: bool = False, cached: bool = True) -> list[Comment]:
        """Like GitHub's source, it gives an excerpt of a long thread."""
        comments = self.posted.values()
        if whole or len(comments) <= LONG_THREAD:
            return list(comments)
        newest = list(islice(reversed(comments), EXCERPT_END))
        return Excerpt([*islice(comments, EXCERPT_END), *reversed(newest)])

    async def comment(self, comment_id: int) -> Comment | None:
        return self.posted.get(comment_id)

    async def timeline(self, *, whole: bool = False) -> list[Change]:
        return list(self.changes)

    async def existing_labels(self, names: Sequence[Label]) -> dict[Label, Label]:
        """Any label that a user names is taken to exist."""
        return {name: self.current.spelling(name) for name in names}

    async def has_thread(self, number: int) -> bool:
        """So is any thread."""
        return True

    async def role(self, login: str) -> Access:
        return self.roles.get(login, Access.READ)

    async def is_regular(self, login: str) -> bool:
        return login in self._regulars

    async def latest_release(self) -> str | None:
        return self.latest

    async def prepare(self, writes: int) -> None:
        """Nothing precedes a write in memory."""

    async def send(self, action: Action) -> int:
        self.changes += action.changes(self.now)
        self.current = self.current.with_changes(action.changes())
        if action.leaves:
            self.current = replace(self.current, updated=self.now)
        if isinstance(action, PostComment):
            comment = Comment(next(self._ids), APP, action.body, self.now, self.now)
            self.posted[comment.id] = comment
            return comment.id
        if isinstance(action, ReviseComment):
            revised = replace(self.posted[action.comment_id], body=action.body, updated=self.now)
            self.posted[revised.id] = revised
        return 0
