"""The parts of GraphQL's replies that we read, and how they are said in REST's terms."""

from datetime import datetime
from typing import Generic, TypeVar

from msgspec import Struct, field

from bot.github import wire

T = TypeVar("T")


class Node(Struct, rename="camel", kw_only=True):
    pass


class PageInfo(Node):
    has_next_page: bool = False
    end_cursor: str | None = None


class Connection(Node, Generic[T]):
    nodes: list[T | None] = []
    total_count: int = 0
    page_info: PageInfo = field(default_factory=PageInfo)

    @property
    def items(self) -> list[T]:
        return [node for node in self.nodes if node is not None]

    @property
    def next_cursor(self) -> str:
        """Blank on the last page."""
        return (self.page_info.has_next_page and self.page_info.end_cursor) or ""


class Actor(Node):
    login: str
    kind: str = field(default="User", name="__typename")
    database_id: int | None = None

    def user(self) -> wire.User:
        """GraphQL leaves the `[bot]` off a login."""
        is_bot = self.kind == "Bot"
        login = f"{self.login.removesuffix('[bot]')}[bot]" if is_bot else self.login
        return wire.User(login, self.kind, self.database_id or 0)


class Label(Node):
    id: str
    name: str


class Comment(Node):
    id: str
    database_id: int
    body: str = ""
    author: Actor | None = None
    author_association: str | None = None
    created_at: datetime | None = None
    last_edited_at: datetime | None = None
    deleted_at: datetime | None = None  # one that has replies stays as a stub
    replies: "Connection[Comment] | None" = None

    def as_rest(self) -> wire.Comment:
        user = self.author.user() if self.author else None
        times = self.created_at, self.last_edited_at
        return wire.Comment(self.database_id, self.body, user, self.author_association, *times)


class Discussion(Node):
    id: str
    number: int
    title: str
    body: str
    url: str
    created_at: datetime
    updated_at: datetime
    closed: bool
    locked: bool
    category: wire.Category
    comments: Connection[Comment]
    closed_at: datetime | None = None
    author: Actor | None = None
    author_association: str | None = None
    labels: Connection[Label] | None = None
    answer: Comment | None = None

    def as_rest(self) -> wire.Issue:
        return wire.Issue(
            number=self.number,
            title=self.title,
            body=self.body,
            user=self.author.user() if self.author else None,
            state="closed" if self.closed else "open",
            locked=self.locked,
            labels=[label.name for label in self.labels.items] if self.labels else [],
            html_url=self.url,
            created_at=self.created_at,
            updated_at=self.updated_at,
            closed_at=self.closed_at,
            author_association=self.author_association,
            comments=self.comments.total_count,
            category=self.category,
            answer_chosen_at=self.answer.created_at if self.answer else None,
        )


class Repository(Node):
    discussion: Discussion | None = None
    discussions: Connection[Discussion] | None = None
    label: Label | None = None


class ReactionGroup(Node):
    content: str
    viewer_has_reacted: bool


class Post(Node):
    replies: Connection[Comment] | None = None
    is_minimized: bool = False
    reaction_groups: list[ReactionGroup] | None = None


class Added(Node):
    comment: Comment


class Data(Node):
    """The reply to any of our operations."""

    repository: Repository | None = None
    node: Post | None = None
    viewer: Actor | None = None
    add_discussion_comment: Added | None = None
