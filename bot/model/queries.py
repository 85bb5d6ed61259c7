"""What the engine can look up, and the `Source` that answers for GitHub.

To add a lookup, write its `Query` with its traits. If it needs a new method on `Source`, mypy then
names each source that lacks it.
"""

from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any, ClassVar, Generic, Protocol, TypeVar

from msgspec import Struct

from bot.model.conversation import Access, Change, Comment, Thread
from bot.model.errors import Unavailable
from bot.model.hits import NO_HITS, Finder, Hits, Place, Search
from bot.model.label import Label
from bot.model.questions import NO_MODEL, Choice, Picker, Question

Answer = TypeVar("Answer")

Item = TypeVar("Item")

REGULAR_AFTER = 2  # threads
LONG_THREAD = 300  # comments
CROWD = 30  # people; in a thread with more, their roles are not looked up one by one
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

    async def has_thread(self, number: int) -> bool: ...

    async def role(self, login: str) -> Access: ...

    async def is_regular(self, login: str) -> bool: ...

    async def latest_release(self) -> str | None: ...


class Sources:
    """Whoever may answer a lookup about one thread.

    The index and the model are made at their first use, so that other events pay nothing for them.
    """

    def __init__(
        self,
        github: Source,
        make_index: Callable[[], Finder] = lambda: NO_HITS,
        make_llm: Callable[[], Picker] = lambda: NO_MODEL,
    ) -> None:
        self.github = github
        self._make_index = make_index
        self._make_llm = make_llm

    @cached_property
    def index(self) -> Finder:
        return self._make_index()

    @cached_property
    def llm(self) -> Picker:
        return self._make_llm()


class Query(Struct, Generic[Answer], frozen=True):
    """A lookup. Equal queries have the same answer, so each is fetched once for an event."""

    answered_by: ClassVar[str] = "GitHub"

    is_costly: ClassVar[bool] = False
    """It is made only when no other could decide the rule, once for an event, never in recall."""

    is_for_model: ClassVar[bool] = False
    """It comes last even among the costly ones. It is slow, so the thread is then read again."""

    answer_type: ClassVar[Any] = None
    """A costly lookup's answer is stored with its event, and read back as this type."""

    is_read_when_due: ClassVar[bool] = False
    """In a rule with `after`, it is made when the wait is over, and not when it begins."""

    may_be_unavailable: ClassVar[bool] = False
    """If it raises `Unavailable`, the event goes on without the rules that it would decide."""

    @property
    def identity(self) -> str:
        """Costly lookups that have the same one are made once for an event."""
        return repr(self)

    @abstractmethod
    async def fetch(self, sources: Sources) -> Answer: ...


class CurrentThread(Query[Thread | None], frozen=True):
    """The thread as it is now, or `None` if it was deleted or transferred."""

    async def fetch(self, sources: Sources) -> Thread | None:
        return await sources.github.thread()


class Comments(Query[Sequence[Comment]], frozen=True):
    """The thread's comments, oldest first, or an `Excerpt`. GitHub may list a new one late."""

    whole: bool = False

    async def fetch(self, sources: Sources) -> Sequence[Comment]:
        return await sources.github.comments(whole=self.whole)


class CommentById(Query[Comment | None], frozen=True):
    """One comment, even if it is not listed yet, or `None` if it was deleted."""

    id: int

    async def fetch(self, sources: Sources) -> Comment | None:
        return await sources.github.comment(self.id)


class Timeline(Query[Sequence[Change]], frozen=True):
    """The changes to the thread's labels, state and assignees, oldest first, or an `Excerpt`."""

    whole: bool = False

    async def fetch(self, sources: Sources) -> Sequence[Change]:
        return await sources.github.timeline(whole=self.whole)


class ExistingLabels(Query[Mapping[Label, Label]], frozen=True):
    """Those of these labels that the repository has, each with the repository's spelling."""

    names: tuple[Label, ...]

    async def fetch(self, sources: Sources) -> Mapping[Label, Label]:
        return await sources.github.existing_labels(self.names)


class ThreadExists(Query[bool], frozen=True):
    """Whether the repository has a thread of this number."""

    number: int

    async def fetch(self, sources: Sources) -> bool:
        return await sources.github.has_thread(self.number)


class Role(Query[Access], frozen=True):
    """A person's role in the repository."""

    login: str

    async def fetch(self, sources: Sources) -> Access:
        return await sources.github.role(self.login)


class LatestRelease(Query[str | None], frozen=True):
    """The version of the repository's latest release, such as 2.4.1."""

    async def fetch(self, sources: Sources) -> str | None:
        return await sources.github.latest_release()


class IsRegular(Query[bool], frozen=True):
    """Whether a person opened two or more of the repository's threads before this one."""

    is_costly = True
    answer_type = bool
    is_read_when_due = True

    login: str

    async def fetch(self, sources: Sources) -> bool:
        return await sources.github.is_regular(self.login)


class _Similar(Query[Hits], frozen=True):
    answered_by = "the search index"
    is_costly = True
    answer_type = Hits
    is_read_when_due = True
    may_be_unavailable = True

    search: Search

    @property
    def identity(self) -> str:
        return f"{type(self).__name__} {self.search.subject}"


class SimilarThreads(_Similar, frozen=True):
    """The ten earlier threads that a maintainer is likeliest to point to."""

    async def fetch(self, sources: Sources) -> Hits:
        return await sources.index.threads(self.search)


class SimilarDocs(_Similar, frozen=True):
    """The same for five sections of the docs."""

    async def fetch(self, sources: Sources) -> Hits:
        return await sources.index.docs(self.search)


class Shortlist(_Similar, frozen=True):
    """The hits among which the language model is to pick."""

    is_for_model = True

    places: tuple[Place, ...]

    @property
    def identity(self) -> str:
        return f"Shortlist {self.search.subject} {self.places}"

    async def fetch(self, sources: Sources) -> Hits:
        try:
            await sources.llm.check_limits()
        except Unavailable as error:
            raise Unavailable(
                f"it was not asked, as the language model cannot be: {error}"
            ) from None
        return await sources.index.shortlist(self.search, self.places)


class WhyModelIsIdle(Query[str], frozen=True):
    """Blank if there is a language model that may be asked about this repository."""

    async def fetch(self, sources: Sources) -> str:
        return sources.llm.why_idle


class ModelChoice(Query[Choice], frozen=True):
    answered_by = "the language model"
    is_costly = True
    is_for_model = True
    answer_type = Choice
    is_read_when_due = True
    may_be_unavailable = True

    question: Question
    subject: str  # as in `Search`

    @property
    def identity(self) -> str:
        return f"ModelChoice {self.subject} {self.question.statements or self.question.names}"

    async def fetch(self, sources: Sources) -> Choice:
        return await sources.llm.pick(self.question)
