"""The request behind each kind of action."""

import json

from msgspec import Struct

from bot.github import wire
from bot.github.api import Api, convert
from bot.github.errors import PermanentError
from bot.model import Action


class _Assigned(Struct):
    assignees: list[wire.User] | None = None


async def perform(api: Api, repository: str, number: int, action: Action) -> int:
    """Send the action once. Returns the id of a new comment, and otherwise 0."""
    root = f"/repos/{repository}"
    thread, comment = f"{root}/issues/{number}", f"{root}/issues/comments/{action.comment_id}"
    value = action.values[0] if action.values else ""
    match action.kind:
        case "comment":
            posted = await api.post(f"{thread}/comments", data={"body": action.body})
            return convert(posted, wire.Comment).id
        case "revise":
            await api.patch(comment, data={"body": action.body})
        case "label":
            await api.post(f"{thread}/labels", data={"labels": action.values})
        case "unlabel":
            await _unlabel(api, thread, value)
        case "assign":
            await _assign(api, thread, action.values)
        case "react":
            target = comment if action.comment_id else thread
            await api.post(f"{target}/reactions", data={"content": value})
        case "close":
            await api.patch(thread, data={"state": "closed", "state_reason": value})
        case "reopen":
            await api.patch(thread, data={"state": "open", "state_reason": "reopened"})
        case "lock":
            await api.put(f"{thread}/lock", data={"lock_reason": value} if value else {})
        case "check":
            await api.post(f"{root}/check-runs", data=json.loads(action.body))
    return 0


async def _unlabel(api: Api, thread: str, label: str) -> None:
    if label in ("", ".", ".."):
        raise PermanentError(f"the label {label!r} cannot be named in a URL")
    try:
        await api.delete(thread + "/labels/{name}", {"name": label})
    except PermanentError as error:
        if error.status != 404:  # which only says that it is off already
            raise


async def _assign(api: Api, thread: str, logins: tuple[str, ...]) -> None:
    reply = await api.post(f"{thread}/assignees", data={"assignees": logins})
    assigned = {user.login.casefold() for user in convert(reply, _Assigned).assignees or ()}
    if ignored := [login for login in logins if login.casefold() not in assigned]:
        raise PermanentError(f"GitHub did not assign {', '.join(ignored)}; do they have access?")
