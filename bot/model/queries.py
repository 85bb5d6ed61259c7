"""What the engine can ask about a thread, and the `Source` that answers.

To add a lookup, write its `Query` and its method on `Source`. mypy then names each source that
lacks the method.
"""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from typing import ClassVar, Generic, Protocol, TypeVar

from msgspec import Struct

from bot.model.conversation import Access, Change, Comment, Thread
from bot.model.label import Label

Answer = TypeVar("Answer")

Item = TypeVar("Item")

REGULAR_AFTER = 2  # threads
LONG_THREAD = 300  # comments
EXCERPT_END = 100  # items


class Excerpt(list[Item]):
    """The first `EXCERPT_END` items of a long list, and at least as many of its last.

    It stands in for a long thread's comments or timeline. The ledger covers what lies between.
    """


class Source(Protocol):
    """Reads one thread: from GitHub, or from a history in memory."""

    async def thread(self) -> Thread | None: ...

    async def comments(self, *, whole: bool = False, cached: bool = True) -> Sequence[Comment]: ...

    async def comment(self, comment_id: int) -> Comment | None: ...

    async def timeline(self, *, whole: bool = False) -> Sequence[Change]: ...

    async def existing_labels(self, names: Sequence[Label]) -> Mapping[Label, Label]: ...

    async def role(self, login: str) -> Access: ...

    async def is_regular(self, login: str) -> bool: ...

    async def latest_release(self) -> str | None: ...


class Query(Struct, Generic[Answer], frozen=True):
    """A lookup. Equal queries have the same answer, so each is fetched once for an event."""

    is_costly: ClassVar[bool] = False
    """A costly lookup is made only when no other could decide the rule."""

    @abstractmethod
    async def fetch(self, source: Source) -> Answer: ...


class CurrentThread(Query[Thread | None], frozen=True):
    """The thread as it is now, or `None` if it was deleted or transferred."""

    async def fetch(self, source: Source) -> Thread | None:
        return await source.thread()


class Comments(Query[Sequence[Comment]], frozen=True):
    """The thread's comments, oldest first, or an `Excerpt`. GitHub may list a new one late."""

    whole: bool = False

    async def fetch(self, source: Source) -> Sequence[Comment]:
        return await source.comments(whole=self.whole)


class CommentById(Query[Comment | None], frozen=True):
    """One comment, even if it is not listed yet, or `None` if it was deleted."""

    id: int

    async def fetch(self, source: Source) -> Comment | None:
        return await source.comment(self.id)


class Timeline(Query[Sequence[Change]], frozen=True):
    """The changes to the thread's labels, state and assignees, oldest first, or an `Excerpt`."""

    whole: bool = False

    async def fetch(self, source: Source) -> Sequence[Change]:
        return await source.timeline(whole=self.whole)


class ExistingLabels(Query[Mapping[Label, Label]], frozen=True):
    """Those of these labels that the repository has, each with the repository's spelling."""

    names: tuple[Label, ...]

    async def fetch(self, source: Source) -> Mapping[Label, Label]:
        return await source.existing_labels(self.names)


class Role(Query[Access], frozen=True):
    """A person's role in the repository."""

    login: str

    async def fetch(self, source: Source) -> Access:
        return await source.role(self.login)


class LatestRelease(Query[str | None], frozen=True):
    """The version of the repository's latest release, such as 2.4.1."""

    async def fetch(self, source: Source) -> str | None:
        return await source.latest_release()


class IsRegular(Query[bool], frozen=True):
    """Whether a person opened two or more of the repository's threads before this one."""

    is_costly = True

    login: str

    async def fetch(self, source: Source) -> bool:
        return await source.is_regular(self.login)
