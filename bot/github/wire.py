"""The parts of GitHub's JSON that we read. Webhooks and the REST API share these shapes."""

import re
from datetime import datetime
from typing import Annotated, Any

from msgspec import Meta, Struct

from bot import model
from bot.model.conversation import ChangeKind, ThreadKind

Id = Annotated[int, Meta(ge=0, le=2**63 - 1)]

MAX_TEXT = 262_144  # GitHub stores no more

_ESCAPE = re.compile(
    rb"""\\(?:
        \\                                        # an escaped backslash, kept
        | u[dD][89abAB]..\\u[dD][c-fC-F]..        # a surrogate pair, kept
        | (u0000 | u[dD][89a-fA-F][0-9a-fA-F]{2})  # NUL or half a pair, replaced
    )""",
    re.VERBOSE,
)
_THREAD_URL = re.compile(r"(https?://[\w.:/-]+)/(?:issues|pull|discussions)/\d+/?")
_SUSPECT = re.compile(rb"\\u(?:0000|[dD])")


def sanitise(json: bytes) -> bytes:
    """Replace NUL, which PostgreSQL refuses, and lone surrogates, which msgspec refuses."""
    if not _SUSPECT.search(json):
        return json
    return _ESCAPE.sub(lambda escape: rb"\ufffd" if escape[1] else escape[0], json)


def text(body: str | None) -> str:
    return (body or "")[:MAX_TEXT]


def seconds(moment: datetime | None) -> float:
    return moment.timestamp() if moment else 0


def repository_url(thread_url: str) -> str:
    found = _THREAD_URL.fullmatch(thread_url)
    return found[1] if found else ""


class Identified(Struct):
    id: Id


class User(Struct):
    login: str = ""
    type: str = "User"
    id: int = 0


def person(user: User | None, *, this_app: bool = False) -> model.Person:
    if user is None or user.login == "ghost":
        return model.Person()
    is_bot = user.type == "Bot" or user.login.endswith("[bot]")
    return model.Person(user.login, is_bot, this_app, user.id)


def looks_like_maintainer(association: str | None) -> bool:
    """A guess for replays. The service asks GitHub instead."""
    return association in ("OWNER", "MEMBER", "COLLABORATOR")


class ViaApp(Struct):
    id: int = 0
    client_id: str = ""


class Label(Struct):
    name: str = ""


class IssueType(Struct):
    name: str = ""


class Category(Struct):
    name: str = ""


class Milestone(Struct):
    title: str = ""


class Issue(Struct):
    """Or a pull request. With a `category`, it is a discussion."""

    number: Id
    id: Id = 0
    title: str | None = None
    body: str | None = None
    user: User | None = None
    state: str = "open"
    locked: bool = False
    labels: list[Label | str | None] | None = None
    html_url: str = ""
    created_at: datetime | None = None
    updated_at: datetime | None = None
    closed_at: datetime | None = None
    author_association: str | None = None
    comments: int = 0
    assignees: list[User | None] | None = None
    milestone: Milestone | None = None
    type: IssueType | None = None
    pull_request: dict[str, Any] | None = None
    category: Category | None = None
    answer_chosen_at: datetime | None = None

    def thread(self, *, pull_request: bool = False) -> model.Thread:
        labels = filter(None, self.labels or ())
        names = (label if isinstance(label, str) else label.name for label in labels)
        kind: ThreadKind = (
            "pull_request" if pull_request or self.pull_request is not None else "issue"
        )
        # A discussion's state can also be one of these.
        is_frozen = self.state in ("locked", "converting", "transferring")
        return model.Thread(
            number=self.number,
            title=(self.title or "")[:1024],
            body=text(self.body),
            reporter=person(self.user),
            kind="discussion" if self.category else kind,
            state="closed" if self.state == "closed" else "open",
            locked=self.locked or is_frozen,
            labels=tuple(map(model.Label, names)),
            url=self.html_url,
            created=seconds(self.created_at),
            updated=seconds(self.updated_at or self.created_at),
            comment_count=self.comments,
            assignees=tuple(user.login for user in self.assignees or () if user),
            milestone=self.milestone.title if self.milestone else "",
            type=self.type.name if self.type else "",
            category=self.category.name if self.category else "",
            is_answered=self.answer_chosen_at is not None,
        )


class Comment(Struct):
    id: Id
    body: str | None = None
    user: User | None = None
    author_association: str | None = None
    created_at: datetime | None = None
    updated_at: datetime | None = None
    performed_via_github_app: ViaApp | None = None
    node_id: str = ""
    minimized: Any = None

    def comment(self, *, this_app: bool = False) -> model.Comment:
        author = person(self.user, this_app=this_app)
        # Hiding a comment may update it, and that is no edit by its writer.
        updated = seconds((None if self.minimized else self.updated_at) or self.created_at)
        is_stranger = self.author_association in ("NONE", "FIRST_TIMER", "FIRST_TIME_CONTRIBUTOR")
        created = seconds(self.created_at)
        return model.Comment(self.id, author, text(self.body), created, updated, is_stranger)


class Reaction(Struct):
    content: str
    user: User | None = None


_CHANGES: dict[str, ChangeKind] = {
    "labeled": "label",
    "unlabeled": "unlabel",
    "closed": "close",
    "reopened": "reopen",
    "assigned": "assign",
    "unassigned": "unassign",
    "locked": "lock",
    "renamed": "other",
    "milestoned": "other",
    "demilestoned": "other",
    "unlocked": "unlock",
    "issue_type_added": "type",
    "issue_type_changed": "type",
    "issue_type_removed": "untype",
}


class TimelineEntry(Struct):
    event: str = ""
    actor: User | None = None
    created_at: datetime | None = None
    label: Label | None = None
    assignee: User | None = None
    assigner: User | None = None
    issue_type: IssueType | None = None
    prev_issue_type: IssueType | None = None
    performed_via_github_app: ViaApp | None = None

    @property
    def subject(self) -> str:
        named = self.label or self.issue_type or self.prev_issue_type
        return named.name if named else person(self.assignee).login

    @property
    def done_by(self) -> User | None:
        """The `actor` of an assignment is the assignee."""
        return self.assigner or self.actor

    @property
    def kind(self) -> ChangeKind | None:
        """`None` for an entry that changes nothing that rules know of."""
        return _CHANGES.get(self.event)

    def changes(self, *, this_app: bool = False) -> list[model.Change]:
        actor, at = person(self.done_by, this_app=this_app), seconds(self.created_at)
        changes = [model.Change(self.kind, actor, at, self.subject)] if self.kind else []
        if self.kind == "type" and self.prev_issue_type:
            changes.insert(0, model.Change("untype", actor, at, self.prev_issue_type.name))
        return changes


class Delivery(Struct):
    id: int
    guid: str
    delivered_at: datetime
    event: str
    action: str | None = None
    status_code: int = 0
    status: str = ""

    @property
    def succeeded(self) -> bool:
        return 200 <= self.status_code < 300


class Installed(Struct):
    id: int
    account: User | None = None
    permissions: dict[str, str] = {}
    suspended_at: str | None = None


class NamedRepository(Struct):
    id: int
    full_name: str
    archived: bool = False
    private: bool = True


class RepositoryPage(Struct):
    repositories: list[NamedRepository]
