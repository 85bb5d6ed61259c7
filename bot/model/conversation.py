"""What there is on GitHub: people, repositories, threads, and what was written or done in them."""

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

    def is_after(self, moment: float, comment_id: int) -> bool:
        """GitHub's times are whole seconds. Within the same second, the ids tell the order."""
        return self.created > moment or (self.created == moment and self.id > comment_id)


ChangeKind = Literal[
    "label", "unlabel", "close", "reopen", "assign", "unassign", "lock", "unlock", "other"
]


class Change(Struct, frozen=True):
    """An entry of a thread's timeline."""

    kind: ChangeKind
    actor: Person
    at: float
    subject: str = ""  # the label or the assignee


class Thread(Struct, frozen=True, omit_defaults=True):
    """An issue or a pull request."""

    number: int
    title: str = ""
    body: str = ""
    reporter: Person = Person()
    kind: Literal["issue", "pull_request"] = "issue"
    state: Literal["open", "closed"] = "open"
    locked: bool = False
    labels: tuple[Label, ...] = ()
    url: str = ""
    created: float = 0
    updated: float = 0
    comment_count: int = 0
    assignees: tuple[str, ...] = ()
    milestone: str = ""

    def spelling(self, label: Label) -> Label:
        """The label as this thread spells it, or unchanged if the thread does not have it."""
        return next((own for own in self.labels if own == label), label)

    def with_labels(self, labels: Iterable[Label]) -> "Thread":
        return replace(self, labels=tuple(dict.fromkeys([*self.labels, *labels])))

    def without_label(self, label: Label) -> "Thread":
        return replace(self, labels=tuple(own for own in self.labels if own != label))

    def with_assignees(self, logins: Iterable[str]) -> "Thread":
        return replace(self, assignees=tuple(dict.fromkeys([*self.assignees, *logins])))

    def after(self, timeline: Iterable[Change]) -> "Thread":
        """This thread with the changes that were made after it was read."""
        thread = self
        for change in timeline:
            if change.at < self.updated:
                continue
            if change.kind == "label":
                thread = thread.with_labels([Label(change.subject)])
            elif change.kind == "unlabel":
                thread = thread.without_label(Label(change.subject))
            elif change.kind in ("close", "reopen"):
                thread = replace(thread, state="closed" if change.kind == "close" else "open")
            elif change.kind in ("lock", "unlock"):
                thread = replace(thread, locked=change.kind == "lock")
            elif change.kind == "assign":
                thread = thread.with_assignees([change.subject])
            elif change.kind == "unassign":
                others = tuple(login for login in thread.assignees if login != change.subject)
                thread = replace(thread, assignees=others)
        return thread
