"""The writes that the App can make, one type each.

To add one, write its class with a `tag` and an `order`, and name it in `Action`; a test checks
both. mypy then reports the missing case in `github/writer.py`.
"""

from collections.abc import Hashable, Iterable, Sequence
from typing import ClassVar, Literal, Self

from msgspec import Struct
from msgspec.structs import replace

from bot.model.conversation import Change, ChangeKind, Thread
from bot.model.label import Label


class BaseAction(Struct, frozen=True, omit_defaults=True, kw_only=True):
    order: ClassVar[int]
    """Actions with a lower number are sent first."""

    undone_by: ClassVar[ChangeKind | None] = None
    """The change by which a person overrules this action."""

    waits_for_all: ClassVar[bool] = False
    """Whether it is held back while any other action of its plan is waiting for a retry."""

    needs_target: ClassVar[bool] = False
    """Whether it is skipped, rather than failed, if the post that it is aimed at was deleted."""

    needs_comment: bool = False
    """Send it only once the plan's comment, if there is one, is delivered."""

    origin: Literal["rule", "request", "upkeep"] = "rule"
    """A rule volunteers it; a command or a maintainer requested it; or it keeps an ask in order."""

    @property
    def waits_for_comment(self) -> bool:
        return self.needs_comment

    @property
    def name(self) -> str:
        return str(self.__struct_config__.tag)

    @property
    def details(self) -> Sequence[str]:
        """What logs and pages show after the name. Never a user's text."""
        return ()

    @property
    def purpose(self) -> Hashable:
        """A plan has at most one action for each purpose."""
        return self.name, tuple(Label(detail) for detail in self.details)

    def __str__(self) -> str:
        return f"{self.name} {', '.join(self.details)}".strip()

    def without_text(self) -> Self:
        """The action as it is kept after its event is finished."""
        return self

    def applied_to(self, thread: Thread) -> Thread:
        """The thread's labels and state after this action."""
        return thread

    def is_already_so(self, thread: Thread) -> bool:
        return False

    def remaining(self, timeline: Iterable[Change], since: float) -> Self | None:
        """The part of this action that nobody has overruled since that time."""
        return None if any(change.at > since for change in self._undoing(timeline)) else self

    def was_sent_and_undone(self, timeline: Iterable[Change], since: float) -> bool:
        """Whether the App has done this since that time, and a later event has taken it back."""
        subjects = {Label(detail) for detail in self.details}
        was_sent = False
        for change in timeline:
            is_own = change.actor.this_app and change.at >= since
            if is_own and (not change.subject or Label(change.subject) in subjects):
                if was_sent and change.kind == self.undone_by and change.at > since:
                    return True
                was_sent |= change.kind == self.name
        return False

    def _undoing(self, timeline: Iterable[Change]) -> list[Change]:
        return [c for c in timeline if c.kind == self.undone_by and not c.actor.this_app]


class PostComment(BaseAction, frozen=True, tag="comment"):
    order = 10

    body: str

    def without_text(self) -> Self:
        return replace(self, body="")


class ReviseComment(BaseAction, frozen=True, tag="revise"):
    order = 20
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
    undone_by = "label"

    label: Label

    @property
    def details(self) -> Sequence[str]:
        return [self.label]

    def applied_to(self, thread: Thread) -> Thread:
        return thread.without_label(self.label)

    def remaining(self, timeline: Iterable[Change], since: float) -> Self | None:
        return super().remaining((c for c in timeline if self.label == c.subject), since)


class AddLabels(BaseAction, frozen=True, tag="label"):
    order = 40
    undone_by = "unlabel"

    labels: tuple[Label, ...]
    are_statuses: bool = False  # then an earlier removal does not keep them off
    are_announced: bool = False  # after a wait, by the plan's comment; they may lead to a close

    @property
    def waits_for_comment(self) -> bool:
        return self.needs_comment or self.are_announced

    @property
    def details(self) -> Sequence[str]:
        return self.labels

    def applied_to(self, thread: Thread) -> Thread:
        return thread.with_labels(self.labels)

    def is_already_so(self, thread: Thread) -> bool:
        return all(label in thread.labels for label in self.labels)

    def remaining(self, timeline: Iterable[Change], since: float) -> Self | None:
        """A label that a person removed stays off, however long ago that was."""
        removals = self._undoing(timeline)
        removed = {
            Label(change.subject)
            for change in removals
            if change.at > since or not (change.actor.bot or self.are_statuses)
        }
        labels = tuple(label for label in self.labels if label not in removed)
        return replace(self, labels=labels) if labels else None


class Assign(BaseAction, frozen=True, tag="assign"):
    order = 50
    undone_by = "unassign"

    logins: tuple[str, ...]

    @property
    def details(self) -> Sequence[str]:
        return self.logins

    def applied_to(self, thread: Thread) -> Thread:
        return thread.with_assignees(self.logins)

    def is_already_so(self, thread: Thread) -> bool:
        return {login.lower() for login in self.logins} <= {a.lower() for a in thread.assignees}

    def remaining(self, timeline: Iterable[Change], since: float) -> Self | None:
        removed = {c.subject.lower() for c in self._undoing(timeline) if c.at > since}
        logins = tuple(login for login in self.logins if login.lower() not in removed)
        return replace(self, logins=logins) if logins else None


class React(BaseAction, frozen=True, tag="react"):
    order = 60
    needs_target = True

    reaction: str
    comment_id: int = 0  # 0 for the opening post

    @property
    def details(self) -> Sequence[str]:
        return [self.reaction]

    @property
    def purpose(self) -> Hashable:
        return self.name, self.reaction, self.comment_id


class Reopen(BaseAction, frozen=True, tag="reopen"):
    order = 70
    undone_by = "close"

    def applied_to(self, thread: Thread) -> Thread:
        return replace(thread, state="open")

    def is_already_so(self, thread: Thread) -> bool:
        return thread.state == "open"


class Close(BaseAction, frozen=True, tag="close"):
    order = 80
    undone_by = "reopen"

    reason: str = "completed"

    @property
    def details(self) -> Sequence[str]:
        return [self.reason]

    @property
    def purpose(self) -> Hashable:
        return self.name

    def applied_to(self, thread: Thread) -> Thread:
        return replace(thread, state="closed")

    def is_already_so(self, thread: Thread) -> bool:
        return thread.state == "closed"


class Lock(BaseAction, frozen=True, tag="lock"):
    order = 90
    undone_by = "unlock"
    waits_for_all = True  # GitHub refuses most writes to a locked thread

    reason: str = ""

    @property
    def details(self) -> Sequence[str]:
        return [self.reason]

    @property
    def purpose(self) -> Hashable:
        return self.name

    def applied_to(self, thread: Thread) -> Thread:
        return replace(thread, locked=True)


class Annotation(Struct, frozen=True):
    """A remark on one line of the rules file."""

    line: int
    level: Literal["failure", "warning"]
    message: str


class CreateCheckRun(BaseAction, frozen=True, tag="check"):
    """Report on the rules file of a commit."""

    order = 100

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
    | React
    | Reopen
    | Close
    | Lock
    | CreateCheckRun
)
