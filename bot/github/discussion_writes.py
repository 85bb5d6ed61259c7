"""Send an action to a discussion."""

from typing import Any

from bot.github import operations
from bot.github.client import Client
from bot.github.graphql_wire import Data
from bot.model import Label, actions
from bot.model.actions import Action
from bot.model.errors import PermanentError, TransientError

_CLOSE_REASONS = {"completed": "RESOLVED", "not_planned": "OUTDATED", "duplicate": "DUPLICATE"}
_THUMBS = {"+1": "THUMBS_UP", "-1": "THUMBS_DOWN"}


def constant(word: str) -> str:
    """GraphQL's name for one of REST's reasons or reactions."""
    return _THUMBS.get(word) or word.upper().replace("-", "_").replace(" ", "_")


class DiscussionWrites:
    def __init__(self, client: Client, repository: str, number: int) -> None:
        self._api = client.api
        self._discussions = client.discussions(repository)
        self._repository = repository
        self._number = number

    async def send(self, action: Action) -> int:
        discussion = await self._node()
        match action:
            case actions.PostComment(body, reply_to):
                return await self._comment(discussion, body, reply_to)
            case actions.ReviseComment(comment_id, body):
                comment = await self._node(comment_id)
                await self._mutate(operations.UPDATE_COMMENT, commentId=comment, body=body)
            case actions.RemoveLabel(label):
                if known := await self._discussions.label_id(label):
                    await self._mutate(
                        operations.REMOVE_LABELS, labelableId=discussion, labelIds=[known]
                    )
            case actions.AddLabels(labels):
                ids = [await self._label_id(label) for label in labels]
                await self._mutate(operations.ADD_LABELS, labelableId=discussion, labelIds=ids)
            case actions.React(reaction, comment_id):
                await self._react(await self._node(comment_id), constant(reaction))
            case actions.Hide(comment_id, reason):
                await self._hide(await self._node(comment_id), constant(reason))
            case actions.Reopen():
                await self._mutate(operations.REOPEN, discussionId=discussion)
            case actions.Close(reason):
                why = _CLOSE_REASONS[reason]
                await self._mutate(operations.CLOSE, discussionId=discussion, reason=why)
            case actions.Lock(reason):
                why = constant(reason)
                await self._mutate(operations.LOCK, lockableId=discussion, lockReason=why or None)
            case _:
                raise PermanentError(f"{action.name}: GitHub has none in a discussion")
        return 0

    async def _node(self, comment_id: int = 0) -> str:
        return (await self._discussions.node_ids(self._number, comment_id)).own

    async def _mutate(self, document: str, **arguments: Any) -> Data:
        return await self._api.graphql(Data, document, input=arguments)

    async def _comment(self, discussion: str, body: str, reply_to: int) -> int:
        """Sub-threads are one level deep, so an answer to a reply goes under its parent."""
        arguments = {"discussionId": discussion, "body": body}
        if reply_to:
            arguments["replyToId"] = (await self._discussions.node_ids(self._number, reply_to)).top
        added = (await self._mutate(operations.ADD_COMMENT, **arguments)).add_discussion_comment
        if added is None:
            raise TransientError("GraphQL: the reply names no new comment", unsure=True)
        return added.comment.database_id

    async def _label_id(self, label: Label) -> str:
        """REST creates a label as it is first set, but GraphQL does not."""
        if known := await self._discussions.label_id(label):
            return known
        try:
            await self._api.post(f"/repos/{self._repository}/labels", {"name": label})
        except PermanentError as error:
            if error.status != 422:  # else another event has just created it
                raise
        if created := await self._discussions.label_id(label):
            return created
        raise TransientError(f"GraphQL does not know the new label {label} yet")

    async def _react(self, post: str, content: str) -> None:
        groups = (await self._discussions.state_of(post)).reaction_groups or ()
        if not any(group.content == content and group.viewer_has_reacted for group in groups):
            await self._mutate(operations.ADD_REACTION, subjectId=post, content=content)

    async def _hide(self, comment: str, reason: str) -> None:
        if not (await self._discussions.state_of(comment)).is_minimized:
            await self._mutate(operations.MINIMIZE, subjectId=comment, classifier=reason)
