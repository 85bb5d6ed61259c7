"""What there is on GitHub: people, repositories, threads, and what was written or done in them."""

import hashlib
from collections.abc import Iterable
from enum import IntEnum
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from bot.model.label import Label


class Person(Struct, frozen=True, omit_defaults=True):
    """An account. A deleted one has an empty login, which matches nobody."""

    login: str = ""
    bot: bool = False
    this_app: bool = False
    id: int = 0  # unlike the login it never changes; 0 if it is not known

    def is_named(self, login: str) -> bool:
        return bool(login) and self.login.casefold() == login.casefold()

    def is_same(self, other: "Person") -> bool:
        return self.id == other.id if self.id and other.id else self.is_named(other.login)


THIS_APP = Person(bot=True, this_app=True)


class Access(IntEnum):
    """A person's role in a repository."""

    READ = 0
    TRIAGE = 1
    WRITE = 2
    MAINTAIN = 3
    ADMIN = 4

    @property
    def is_maintainer(self) -> bool:
        return self >= Access.TRIAGE


class Repository(Struct, frozen=True, omit_defaults=True):
    id: int
    name: str
    installation: int = 0
    archived: bool = False
    is_public: bool = False  # false too where that is not known

    @property
    def owner(self) -> str:
        return self.name.partition("/")[0]


class StoredFile(Struct, frozen=True):
    """A repository's rules file."""

    repository: str
    content: bytes


class Comment(Struct, frozen=True, omit_defaults=True):
    id: int
    author: Person = Person()
    body: str = ""
    created: float = 0
    updated: float = 0
    is_by_stranger: bool = False  # GitHub shows no tie between its author and the repository

    def is_after(self, moment: float, comment_id: int) -> bool:
        """GitHub's times are whole seconds. Within the same second, the ids tell the order."""
        return self.created > moment or (self.created == moment and self.id > comment_id)


ChangeKind = Literal[
    "label",
    "unlabel",
    "close",
    "reopen",
    "assign",
    "unassign",
    "lock",
    "unlock",
    "type",
    "untype",
    "other",
]


_OPPOSITES: dict[ChangeKind, ChangeKind] = {
    "label": "unlabel",
    "close": "reopen",
    "assign": "unassign",
    "lock": "unlock",
    "type": "untype",
}
_OPPOSITES |= {undoing: kind for kind, undoing in _OPPOSITES.items()}


class Change(Struct, frozen=True, omit_defaults=True):
    """An entry of a thread's timeline."""

    kind: ChangeKind
    actor: Person
    at: float
    subject: str = ""  # the label, the assignee or the type
    former_name: str = ""  # of a label that has been renamed since

    @property
    def opposite(self) -> "Change":
        return replace(self, kind=_OPPOSITES.get(self.kind, self.kind))

    @property
    def event_kind(self) -> Literal["label", "unlabel", "close", "reopen", "type"] | None:
        """The kind of event by which rules learn of it, if they do."""
        kind = self.kind
        return kind if kind in ("label", "unlabel", "close", "reopen", "type") else None

    def is_like(self, other: "Change") -> bool:
        """The same change, whoever made it and when."""
        return self.kind == other.kind and Label(self.subject) == other.subject


ThreadKind = Literal["issue", "pull_request", "discussion"]
KIND_NAMES = {"issue": "an issue", "pull_request": "a pull request", "discussion": "a discussion"}


class Thread(Struct, frozen=True, omit_defaults=True):
    """An issue, a pull request or a discussion."""

    number: int
    title: str = ""
    body: str = ""
    reporter: Person = Person()
    kind: ThreadKind = "issue"
    state: Literal["open", "closed"] = "open"
    locked: bool = False
    labels: tuple[Label, ...] = ()
    url: str = ""
    created: float = 0
    updated: float = 0
    comment_count: int = 0
    assignees: tuple[str, ...] = ()
    milestone: str = ""
    type: str = ""  # of an issue
    category: str = ""  # of a discussion
    is_answered: bool = False  # it is a discussion with an accepted answer

    @property
    def has_timeline(self) -> bool:
        """Whether GitHub tells who changed its labels and state, and when."""
        return self.kind != "discussion"

    @property
    def digest(self) -> str:
        """Of the opening post, by which to tell that it was edited."""
        return hashlib.sha256(self.body.encode()).hexdigest()[:8]

    def spelling(self, label: Label) -> Label:
        """The label as this thread spells it, or unchanged if the thread does not have it."""
        return next((own for own in self.labels if own == label), label)

    def with_labels(self, labels: Iterable[Label]) -> "Thread":
        return replace(self, labels=tuple(dict.fromkeys([*self.labels, *labels])))

    def without_label(self, label: Label) -> "Thread":
        return replace(self, labels=tuple(own for own in self.labels if own != label))

    def with_changes(self, changes: Iterable[Change]) -> "Thread":
        thread = self
        for change in changes:
            thread = thread._with_change(change.kind, change.subject)
        return thread

    def after(self, timeline: Iterable[Change]) -> "Thread":
        """This thread with the changes that were made after it was read."""
        return self.with_changes(change for change in timeline if change.at >= self.updated)

    def shows(self, change: Change) -> bool:
        """Whether the thread is as this change would leave it."""
        return self.with_changes([change]) == self

    def _with_change(self, kind: ChangeKind, subject: str) -> "Thread":
        match kind:
            case "label":
                return self.with_labels([Label(subject)])
            case "unlabel":
                return self.without_label(Label(subject))
            case "close" | "reopen":
                return replace(self, state="closed" if kind == "close" else "open")
            case "lock" | "unlock":
                return replace(self, locked=kind == "lock")
            case "type":
                return self if Label(subject) == self.type else replace(self, type=subject)
            case "untype":
                return replace(self, type="") if Label(subject) == self.type else self
            case "assign" | "unassign":
                others = tuple(name for name in self.assignees if name.lower() != subject.lower())
                if kind == "unassign":
                    return replace(self, assignees=others)
                is_new = others == self.assignees
                return replace(self, assignees=(*others, subject)) if is_new else self
        return self
