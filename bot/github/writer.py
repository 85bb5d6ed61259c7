"""The `Writer` that sends actions to GitHub. No other code writes to a repository."""

import asyncio
from typing import assert_never

from msgspec import Struct

from bot.github import operations, wire
from bot.github.api import convert
from bot.github.client import Client
from bot.github.discussion_writes import DiscussionWrites, constant
from bot.github.reads import Reads, unless_gone
from bot.model import RULES_PATH, Label, actions
from bot.model.actions import Action
from bot.model.errors import PermanentError, TransientError

_CHECK_NAME = "Followup rules"


class _Assigned(Struct):
    assignees: list[wire.User] | None = None


class GitHubWriter:
    def __init__(
        self, client: Client, repository: str, number: int, *, is_discussion: bool = False
    ) -> None:
        self._discussion = DiscussionWrites(client, repository, number) if is_discussion else None
        self._client = client
        self._api = client.api
        self._reads = Reads(client.api, repository)
        self._repository = f"/repos/{repository}"
        self._thread = f"/repos/{repository}/issues/{number}"

    async def prepare(self, writes: int) -> None:
        await self._client.authorization()

    async def send(self, action: Action) -> int:
        try:
            async with asyncio.timeout(self._client.server.timeout):
                return await (self._discussion.send if self._discussion else self._send)(action)
        except TimeoutError:
            cause = f"{action.name}: GitHub did not answer in time"
            raise TransientError(cause, unsure=True) from None

    async def _send(self, action: Action) -> int:
        api, thread = self._api, self._thread
        match action:
            case actions.PostComment(body):
                posted = await api.post(f"{thread}/comments", {"body": body})
                return convert(posted, wire.Comment).id
            case actions.ReviseComment(comment_id, body):
                await api.patch(self._comment(comment_id), {"body": body})
            case actions.RemoveLabel(label):
                await self._remove_label(label)
            case actions.AddLabels(labels):
                await api.post(f"{thread}/labels", {"labels": labels})
            case actions.Assign(logins):
                await self._assign(logins)
            case actions.SetType(name):
                await self._set_type(name)
            case actions.React(reaction, comment_id):
                await api.post(self._reactions(comment_id), {"content": reaction})
            case actions.Hide(comment_id, reason):
                await self._hide(comment_id, constant(reason))
            case actions.Reopen():
                await api.patch(thread, {"state": "open", "state_reason": "reopened"})
            case actions.Close(reason, original):
                await self._close(reason, original)
            case actions.Lock(reason):
                await api.put(f"{thread}/lock", {"lock_reason": reason} if reason else {})
            case actions.CreateCheckRun():
                await self._create_check_run(action)
            case _:
                assert_never(action)
        return 0

    def _comment(self, comment_id: int) -> str:
        return f"{self._repository}/issues/comments/{comment_id}"

    def _reactions(self, comment_id: int) -> str:
        return f"{self._comment(comment_id) if comment_id else self._thread}/reactions"

    async def _remove_label(self, label: Label) -> None:
        if label in ("", ".", ".."):
            raise PermanentError(f"the label {label!r} cannot be named in a URL")
        try:
            await self._api.delete(self._thread + "/labels/{name}", name=label)
        except PermanentError as error:
            if "Label does not exist" not in str(error):  # it is off already
                raise

    async def _assign(self, logins: tuple[str, ...]) -> None:
        """GitHub leaves out those who have no access, and reports success."""
        reply = await self._api.post(f"{self._thread}/assignees", {"assignees": logins})
        assigned = {user.login.lower() for user in convert(reply, _Assigned).assignees or ()}
        if ignored := ", ".join(login for login in logins if login.lower() not in assigned):
            raise PermanentError(f"GitHub did not assign {ignored}; they may lack access")

    async def _set_type(self, name: str) -> None:
        """GitHub drops a type that may not be set, and reports success."""
        issue = convert(await self._api.patch(self._thread, {"type": name}), wire.Issue)
        if Label(name) != issue.thread().type:
            cause = "the organisation lacks it, or the token may not set it"
            raise PermanentError(f"GitHub did not set the type {name}; {cause}")

    async def _hide(self, comment_id: int, reason: str) -> None:
        comment = await self._reads.comment(comment_id)
        if not comment.minimized:
            arguments = {"subjectId": comment.node_id, "classifier": reason}
            await self._api.graphql(object, operations.MINIMIZE, input=arguments)

    async def _close(self, reason: str, original: int) -> None:
        change: dict[str, object] = {"state": "closed", "state_reason": reason}
        issue = await unless_gone(self._reads.issue(original)) if original else None
        if issue and issue.pull_request is None:  # GitHub records only an issue as the original
            change["duplicate_issue_id"] = issue.id
        await self._api.patch(self._thread, change)

    async def _create_check_run(self, check: actions.CreateCheckRun) -> None:
        annotations = [
            {
                "path": RULES_PATH,
                "start_line": annotation.line,
                "end_line": annotation.line,
                "annotation_level": annotation.level,
                "message": annotation.message,
            }
            for annotation in check.annotations
        ]
        run = {
            "name": _CHECK_NAME,
            "head_sha": check.commit,
            "status": "completed",
            "conclusion": "success" if check.passed else "failure",
            "output": {"title": check.title, "summary": check.summary, "annotations": annotations},
        }
        await self._api.post(f"{self._repository}/check-runs", run)
