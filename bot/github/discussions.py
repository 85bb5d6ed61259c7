"""Read a repository's discussions. Only GraphQL has them."""

from collections.abc import AsyncIterator, MutableMapping
from typing import Any, Literal, NamedTuple, TypeVar

from bot.github import operations
from bot.github.api import Api
from bot.github.graphql_wire import Comment, Connection, Data, Discussion, Post, Repository
from bot.model.errors import PermanentError

T = TypeVar("T")


class NodeIds(NamedTuple):
    own: str
    top: str  # of the comment that starts its sub-thread


KnownIds = MutableMapping[tuple[str, int, int], NodeIds]
"""By repository, discussion and comment. The opening post is comment 0."""


def _found(node: T | None, what: str) -> T:
    if node is None:
        raise PermanentError(f"GraphQL: {what} was not found", 404)
    return node


class Discussions:
    def __init__(self, api: Api, repository: str, known: KnownIds | None = None) -> None:
        self._api = api
        self._repository = repository
        self._known = {} if known is None else known

    async def get(self, number: int) -> Discussion:
        return await self._discussion(operations.DISCUSSION, number)

    async def with_first_comments(self, number: int) -> Discussion:
        return await self._discussion(operations.DISCUSSION_COMMENTS, number)

    async def comments(self, number: int) -> list[Comment]:
        """With their replies, oldest first."""
        standing = []
        async for comment, ids in self._all_comments(number):
            if not comment.deleted_at:
                self._known[self._repository, number, comment.database_id] = ids
                standing.append(comment)
        return sorted(standing, key=lambda comment: (comment.created_at, comment.database_id))

    async def _all_comments(self, number: int) -> AsyncIterator[tuple[Comment, NodeIds]]:
        after = None
        while after != "":
            discussion = await self._discussion(operations.DISCUSSION_COMMENTS, number, after=after)
            for top in discussion.comments.items:
                for comment in [top, *await self._replies(top)]:
                    yield comment, NodeIds(comment.id, top.id)
            after = discussion.comments.next_cursor

    async def _replies(self, comment: Comment) -> list[Comment]:
        replies, page = [], comment.replies
        while page:
            replies += page.items
            if not (after := page.next_cursor):
                break
            more = await self._api.graphql(Data, operations.REPLIES, id=comment.id, after=after)
            page = more.node.replies if more.node else None
        return replies

    async def page(
        self,
        order: Literal["CREATED_AT", "UPDATED_AT"],
        direction: Literal["ASC", "DESC"],
        after: str = "",
        state: str = "",
        comments: int = 1,
    ) -> Connection[Discussion]:
        """Each has at most this many of its first comments."""
        found = await self._in_repository(
            operations.DISCUSSIONS,
            orderBy={"field": order, "direction": direction},
            after=after or None,
            states=[state.upper()] if state else ["OPEN", "CLOSED"],
            comments=comments,
        )
        return _found(found.discussions, "the list of discussions")

    async def node_ids(self, number: int, comment_id: int = 0) -> NodeIds:
        """A mutation needs them. They never change, so those that were read are kept."""
        if known := self._known.get((self._repository, number, comment_id)):
            return known
        if not comment_id:
            return NodeIds((await self.get(number)).id, "")
        async for comment, ids in self._all_comments(number):
            if comment.database_id == comment_id and not comment.deleted_at:
                return ids
        raise PermanentError("GraphQL: the comment was not found", 404)

    async def state_of(self, node_id: str) -> Post:
        data = await self._api.graphql(Data, operations.POST_STATE, id=node_id)
        return _found(data.node, "the post")

    async def label_id(self, name: str) -> str | None:
        label = (await self._in_repository(operations.LABEL, label=name)).label
        return label.id if label else None

    async def _discussion(self, document: str, number: int, **variables: Any) -> Discussion:
        found = await self._in_repository(document, number=number, **variables)
        discussion = _found(found.discussion, f"discussion {number}")
        self._known[self._repository, number, 0] = NodeIds(discussion.id, "")
        return discussion

    async def _in_repository(self, document: str, **variables: Any) -> Repository:
        owner, _, name = self._repository.partition("/")
        data = await self._api.graphql(Data, document, owner=owner, name=name, **variables)
        return _found(data.repository, self._repository)
