"""What the stand-in remembers."""

from dataclasses import dataclass, field
from typing import Any

Json = dict[str, Any]


@dataclass
class App:
    private_key: str
    id: int = 1234
    slug: str = "followup"
    client_id: str = "Iv1.sandbox"
    webhook_secret: str = "sandbox-secret"
    webhook_url: str = ""
    events: list[str] = field(
        default_factory=lambda: [
            "issue_comment",
            "issues",
            "pull_request",
            "pull_request_review",
            "push",
            "discussion",
            "discussion_comment",
        ]
    )
    permissions: dict[str, str] = field(
        default_factory=lambda: (
            dict.fromkeys(["issues", "pull_requests", "checks", "discussions"], "write")
            | dict.fromkeys(["contents", "metadata"], "read")
        )
    )

    @property
    def login(self) -> str:
        return f"{self.slug}[bot]"


@dataclass(eq=False)
class Repo:
    id: int
    name: str
    installation: int
    private: bool = False
    archived: bool = False
    labels: list[str] = field(default_factory=list)
    issue_types: list[str] = field(default_factory=lambda: ["Bug", "Feature", "Task"])
    roles: dict[str, str] = field(default_factory=dict)
    custom_roles: dict[str, str] = field(default_factory=dict)  # each one's base role
    issues: dict[int, "Issue"] = field(default_factory=dict)
    head: str = "0" * 40
    commits: dict[str, dict[str, bytes]] = field(default_factory=dict)  # whole trees
    latest_tag: str = ""  # of its latest release
    check_runs: list[Json] = field(default_factory=list)

    @property
    def owner(self) -> str:
        return self.name.partition("/")[0]

    def spelling(self, label: str) -> str | None:
        return next((name for name in self.labels if name.lower() == label.lower()), None)


@dataclass(eq=False)
class Comment:
    id: int
    issue: "Issue" = field(repr=False)
    author: str | None
    body: str | None
    created: float
    updated: float
    known_from: float = 0
    listed_from: float = 0
    reactions: list[str] = field(default_factory=list)
    parent: "Comment | None" = field(default=None, repr=False)  # of a reply in a discussion
    edited: float | None = None
    hidden_as: str = ""


@dataclass
class Entry:
    """A line of an issue's timeline."""

    id: int
    event: str
    actor: str | None
    at: float
    subject: str = ""
    replaces: str = ""  # the former type


@dataclass(eq=False)
class Issue:
    """Or a pull request, or a discussion."""

    id: int
    repo: Repo = field(repr=False)
    number: int
    author: str | None
    title: str
    body: str | None
    created: float
    updated: float
    state: str = "open"
    state_reason: str | None = None
    closed: float | None = None
    locked: bool = False
    lock_reason: str | None = None
    labels: list[str] = field(default_factory=list)
    assignees: list[str] = field(default_factory=list)
    milestone: str = ""
    type: str = ""
    duplicate_of: "Issue | None" = field(default=None, repr=False)
    reactions: list[str] = field(default_factory=list)
    comments: list[Comment] = field(default_factory=list)
    timeline: list[Entry] = field(default_factory=list)
    head: str | None = None  # set for a pull request
    category: str = ""  # set for a discussion
    answer: Comment | None = None
    changed_files: list[str] = field(default_factory=list)
    known_from: float = 0  # before that, the API has not caught up with it
    deleted: bool = False
    moved_to: "Issue | None" = None


@dataclass(frozen=True)
class Call:
    """A request to the API, and its answer."""

    method: str
    path: str
    body: Any
    status: int
    reply: Any
    at: float
    query: dict[str, str]
