"""The writes that the App can make, one type each.

To add one, write its class with a `tag`, an `order` and what it `leaves`, and name it in `Action`.
A test checks those, and mypy then reports the missing case in `github/writer.py`.
Unless its `thread_kinds` leave discussions out, add a case to `github/discussion_writes.py` too.
"""

from collections.abc import Hashable, Sequence
from typing import ClassVar, Literal, Self, get_args

from msgspec import Struct
from msgspec.structs import replace

from bot.model.conversation import THIS_APP, Change, ChangeKind, Thread, ThreadKind
from bot.model.label import Label


class BaseAction(Struct, frozen=True, omit_defaults=True, kw_only=True):
    order: ClassVar[int]
    """Actions with a lower number are sent first."""

    leaves: ClassVar[ChangeKind | Literal["comment"] | None]
    """The entry that it leaves in the thread's log. Without one, `recall` cannot know of it."""

    is_hard_to_undo: ClassVar[bool] = False
    """Whether the thread is read again just before it is sent, even if nothing has delayed it."""

    waits_for_all: ClassVar[bool] = False
    """Whether it is held back while any other action of its plan is waiting for a retry."""

    thread_kinds: ClassVar[tuple[ThreadKind, ...]] = get_args(ThreadKind)
    """Where GitHub has it. In other threads it is left out."""

    needs_comment: bool = False
    """Send it only once the plan's comment, if there is one, is delivered."""

    origin: Literal["rule", "request", "upkeep"] = "rule"
    """A rule volunteers it; a command or a maintainer requested it; or it keeps an ask in order."""

    @property
    def waits_for_comment(self) -> bool:
        return self.needs_comment

    @property
    def needs_target(self) -> bool:
        """Whether it is skipped, rather than failed, if the post that it is aimed at is gone."""
        return False

    @property
    def name(self) -> str:
        return str(self.__struct_config__.tag)

    @property
    def subjects(self) -> Sequence[str]:
        """The labels or logins that it is about. An action on the whole thread has one blank."""
        return [""]

    @property
    def details(self) -> Sequence[str]:
        """What logs and pages show after the name. Never a user's text."""
        return self.subjects

    @property
    def purpose(self) -> Hashable:
        """A plan has at most one action for each purpose."""
        return self.name, tuple(map(Label, self.subjects))

    def __str__(self) -> str:
        return f"{self.name} {', '.join(self.details)}".strip()

    def only(self, subjects: Sequence[str]) -> Self | None:
        """The action for just these of its subjects."""
        return self if subjects else None

    def without_text(self) -> Self:
        """The action as it is kept after its event is finished."""
        return self

    def changes(self, at: float = 0) -> list[Change]:
        """What it adds to the thread's timeline."""
        if self.leaves is None or self.leaves == "comment":
            return []
        return [Change(self.leaves, THIS_APP, at, subject) for subject in self.subjects]

    def is_already_so(self, thread: Thread) -> bool:
        return all(map(thread.shows, self.changes()))

    def remaining(self, timeline: Sequence[Change], since: float) -> Self | None:
        """The part of this action that nobody has overruled since that time."""
        by_others = [c for c in timeline if not c.actor.this_app and self._yields_to(c, since)]
        overruled = [
            own.subject for own in self.changes() if any(map(own.opposite.is_like, by_others))
        ]
        return self.only([subject for subject in self.subjects if subject not in overruled])

    def _yields_to(self, change: Change, since: float) -> bool:
        return change.at > since


class PostComment(BaseAction, frozen=True, tag="comment"):
    order = 10
    leaves = "comment"

    body: str
    reply_to: int = 0  # in a discussion, the comment in whose sub-thread it goes

    @property
    def needs_target(self) -> bool:
        return bool(self.reply_to)

    def without_text(self) -> Self:
        return replace(self, body="")


class ReviseComment(BaseAction, frozen=True, tag="revise"):
    order = 20
    leaves = "comment"
    needs_target = True

    comment_id: int
    body: str

    @property
    def purpose(self) -> Hashable:
        return self.name, self.comment_id

    def without_text(self) -> Self:
        return replace(self, body="")


class RemoveLabel(BaseAction, frozen=True, tag="unlabel"):
    order = 30
    leaves = "unlabel"

    label: Label

    @property
    def subjects(self) -> Sequence[str]:
        return [self.label]

    def is_already_so(self, thread: Thread) -> bool:
        """GitHub may not show an ask's label yet, so that is removed in any case."""
        return self.origin != "upkeep" and self.label not in thread.labels


class AddLabels(BaseAction, frozen=True, tag="label"):
    order = 40
    leaves = "label"

    labels: tuple[Label, ...]
    are_statuses: bool = False  # then an earlier removal does not keep them off
    are_announced: bool = False  # after a wait, by the plan's comment; they may lead to a close

    @property
    def waits_for_comment(self) -> bool:
        return self.needs_comment or self.are_announced

    @property
    def subjects(self) -> Sequence[str]:
        return self.labels

    def only(self, subjects: Sequence[str]) -> Self | None:
        return replace(self, labels=tuple(map(Label, subjects))) if subjects else None

    def _yields_to(self, change: Change, since: float) -> bool:
        """A label that a person removed stays off, however long ago that was."""
        return change.at > since or not (change.actor.bot or self.are_statuses)


class Assign(BaseAction, frozen=True, tag="assign"):
    order = 50
    leaves = "assign"
    thread_kinds = ("issue", "pull_request")

    logins: tuple[str, ...]

    @property
    def subjects(self) -> Sequence[str]:
        return self.logins

    def only(self, subjects: Sequence[str]) -> Self | None:
        return replace(self, logins=tuple(subjects)) if subjects else None


class SetType(BaseAction, frozen=True, tag="type"):
    order = 55
    leaves = "type"
    thread_kinds = ("issue",)

    issue_type: str
    replaces: str = ""
    is_commanded: bool = False

    @property
    def subjects(self) -> Sequence[str]:
        return [self.issue_type]

    @property
    def purpose(self) -> Hashable:
        return self.name

    def changes(self, at: float = 0) -> list[Change]:
        is_other = self.replaces and Label(self.replaces) != self.issue_type
        removal = [Change("untype", THIS_APP, at, self.replaces)] if is_other else []
        return removal + super().changes(at)

    def remaining(self, timeline: Sequence[Change], since: float) -> Self | None:
        """Only a command replaces a person's choice. A type without an entry came from a form."""
        typings = [change for change in timeline if change.kind in ("type", "untype")]
        if any(change.at > since and not change.actor.this_app for change in typings):
            return None
        by_person = any(not c.actor.bot for c in typings) if typings else bool(self.replaces)
        return None if by_person and not self.is_commanded else self


class React(BaseAction, frozen=True, tag="react"):
    order = 60
    leaves = None
    needs_target = True

    reaction: str
    comment_id: int = 0  # 0 for the opening post

    @property
    def details(self) -> Sequence[str]:
        return [self.reaction]

    @property
    def purpose(self) -> Hashable:
        return self.name, self.reaction, self.comment_id


class Hide(BaseAction, frozen=True, tag="hide"):
    order = 65
    leaves = None
    needs_target = True

    comment_id: int
    reason: str

    @property
    def details(self) -> Sequence[str]:
        return [self.reason]

    @property
    def purpose(self) -> Hashable:
        return self.name, self.comment_id


class Reopen(BaseAction, frozen=True, tag="reopen"):
    order = 70
    leaves = "reopen"


class Close(BaseAction, frozen=True, tag="close"):
    order = 80
    leaves = "close"
    is_hard_to_undo = True

    reason: str = "completed"
    original: int = 0  # the number of the thread that this one duplicates

    @property
    def details(self) -> Sequence[str]:
        return [f"{self.reason} of {self.original}" if self.original else self.reason]


class Lock(BaseAction, frozen=True, tag="lock"):
    order = 90
    leaves = "lock"
    is_hard_to_undo = True
    waits_for_all = True  # GitHub refuses most writes to a locked thread

    reason: str = ""

    @property
    def details(self) -> Sequence[str]:
        return [self.reason]

    def remaining(self, timeline: Sequence[Change], since: float) -> Self | None:
        """Whoever reopens a thread wants it to go on."""
        states = [c for c in timeline if c.kind in ("close", "reopen") and c.at > since]
        is_reopened = states and states[-1].kind == "reopen" and not states[-1].actor.this_app
        return None if is_reopened else super().remaining(timeline, since)


class Annotation(Struct, frozen=True):
    """A remark on one line of the rules file."""

    line: int
    level: Literal["failure", "warning"]
    message: str


class CreateCheckRun(BaseAction, frozen=True, tag="check"):
    """Report on the rules file of a commit."""

    order = 100
    leaves = None

    commit: str
    passed: bool
    title: str = ""
    summary: str = ""
    annotations: tuple[Annotation, ...] = ()

    def without_text(self) -> Self:
        return replace(self, summary="", annotations=())


Action = (
    PostComment
    | ReviseComment
    | RemoveLabel
    | AddLabels
    | Assign
    | SetType
    | React
    | Hide
    | Reopen
    | Close
    | Lock
    | CreateCheckRun
)
