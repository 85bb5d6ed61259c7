"""What a webhook or a due clock gives the App to do."""

from enum import Enum, auto
from typing import ClassVar, Literal

from msgspec import Struct

from bot.model.conversation import Comment, Person, Repository, Thread
from bot.model.label import NO_LABEL, Label

RULES_PATH = ".github/followup.yaml"


class Edit(Struct, frozen=True):
    """Who edited a post, and its title and body before the edit."""

    editor: Person
    title: str
    body: str


EventKind = Literal[
    "open",
    "comment",
    "close",
    "reopen",
    "label",
    "unlabel",
    "type",
    "activity",
    "delete_comment",
    "idle",
    "gone",
]
"""`activity`: any other update, such as a push or a review. `idle`: what an idle rule sees as its
event. `gone`: the thread was deleted or transferred."""


class Event(Struct, frozen=True, omit_defaults=True, tag=True):
    """Something that happened in a thread.

    An edit is an `open` or `comment` event with `edit` set. Its `actor` is still the post's writer.
    """

    key: str  # the same for every delivery of this event
    kind: EventKind
    repository: Repository
    thread: Thread
    actor: Person = Person()
    at: float = 0
    comment: Comment | None = None
    label: Label = NO_LABEL  # or the type that was set
    edit: Edit | None = None
    lacks_labels: bool = False  # a discussion's payload may leave them out

    @property
    def number(self) -> int:
        return self.thread.number

    @property
    def is_discussion(self) -> bool:
        return self.thread.kind == "discussion"

    @property
    def brings_text(self) -> bool:
        return self.kind in ("open", "comment")

    @property
    def body(self) -> str:
        """The text that this event is about: the comment, or else the opening post."""
        return self.comment.body if self.comment else self.thread.body

    @property
    def writer(self) -> Person:
        """Who wrote that text."""
        return self.comment.author if self.comment else self.thread.reporter

    @property
    def comment_id(self) -> int:
        """0 if the event is not about a comment."""
        return self.comment.id if self.comment else 0

    @property
    def cause(self) -> Person:
        """Who made this event happen. For an edit that need not be the `actor`."""
        return self.edit.editor if self.edit else self.actor

    @property
    def by_bot(self) -> bool:
        return self.actor.bot or self.cause.bot


class Wakeup(Struct, frozen=True, omit_defaults=True, tag=True):
    """A wait may be over in this thread. The thread is read when the wakeup is handled."""

    key: str
    repository: Repository
    number: int
    at: float
    is_from_sweep: bool = False
    started_by: int = 0  # the account that its writes count against
    is_discussion: bool = False


class DueClock(Struct, frozen=True):
    """A wakeup whose thread has been read. It is planned as an event is, but is about no post."""

    kind: ClassVar[str] = "clock"
    brings_text: ClassVar[bool] = False
    comment: ClassVar[None] = None
    comment_id: ClassVar[int] = 0

    key: str
    repository: Repository
    thread: Thread
    at: float


class Relevance(Enum):
    """Whether an event could lead to anything, judged without the database or the API."""

    NONE = auto()
    IF_WATCHED = auto()  # only if its thread has an open ask, a clock or unfinished work
    SOME = auto()


class RulesPushed(Struct, frozen=True, tag=True):
    """A push to the default branch that may have changed the rules file."""

    key: str
    repository: Repository
    commit: str

    @property
    def number(self) -> int:
        """A push belongs to no thread."""
        return 0


class RulesProposed(Struct, frozen=True, tag=True):
    """A pull request's new head, which may change the rules file."""

    key: str
    repository: Repository
    number: int  # 0 if a check is run again, and GitHub does not say for which pull request
    commit: str
    started_by: int = 0  # the account that pushed


class Uninstalled(Struct, frozen=True):
    """The App lost these repositories, or with `None` the whole installation."""

    installation: int
    repositories: tuple[int, ...] | None = None


ThreadWork = Event | Wakeup
Work = ThreadWork | RulesPushed | RulesProposed
