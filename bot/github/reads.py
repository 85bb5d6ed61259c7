"""Everything that is read from a repository."""

import base64
from collections.abc import AsyncIterator, Awaitable
from typing import Any, TypeVar

from msgspec import Struct

from bot.github import wire
from bot.github.api import Api
from bot.github.auth import Installation
from bot.github.errors import PermanentError
from bot.model import Change, Comment, Person, Thread

T = TypeVar("T")

_CHANGES: dict[str, Any] = {
    "labeled": "label",
    "unlabeled": "unlabel",
    "closed": "close",
    "reopened": "reopen",
    "unassigned": "unassign",
    "unlocked": "unlock",
}


class _Access(Struct):
    permission: str = "none"
    role_name: str | None = None


class _File(Struct):
    filename: str
    status: str = ""


class _Visibility(Struct):
    private: bool = True


async def unless_gone(call: Awaitable[T]) -> T | None:
    try:
        return await call
    except PermanentError as error:
        if error.gone:
            return None
        raise


class Reads:
    """Without an `installation`, no comment counts as this App's and no role is cached."""

    def __init__(self, api: Api, name: str, installation: Installation | None = None) -> None:
        self._api = api
        self._name = name
        self._installation = installation
        self._root = f"/repos/{name}"

    async def issue(self, number: int) -> wire.Issue:
        return await self._api.item(wire.Issue, f"{self._root}/issues/{number}")

    async def thread(self, number: int) -> Thread:
        return (await self.issue(number)).thread()

    def issues(self) -> AsyncIterator[wire.Issue]:
        """Issues and pull requests, newest first."""
        return self._api.items(wire.Issue, f"{self._root}/issues?state=all")

    def listed_comments(self, number: int) -> AsyncIterator[wire.Comment]:
        return self._api.items(wire.Comment, f"{self._root}/issues/{number}/comments")

    async def comments(self, number: int) -> list[Comment]:
        return [await self._comment(comment) async for comment in self.listed_comments(number)]

    async def comment(self, comment_id: int) -> Comment:
        url = f"{self._root}/issues/comments/{comment_id}"
        return await self._comment(await self._api.item(wire.Comment, url))

    async def changes(self, number: int) -> list[Change]:
        changes = []
        url = f"{self._root}/issues/{number}/events"
        async for entry in self._api.items(wire.TimelineEntry, url):
            if kind := _CHANGES.get(entry.event):
                this_app = await self._is_app(entry.actor, entry.performed_via_github_app)
                subject = entry.label.name if entry.label else wire.person(entry.assignee).login
                actor = wire.person(entry.actor, this_app=this_app)
                changes.append(Change(kind, actor, wire.seconds(entry.created_at), subject))
        return sorted(changes, key=lambda change: change.at)

    async def labels(self) -> dict[str, str]:
        """The repository's labels, by their case-folded names."""
        labels = self._api.items(wire.Label, f"{self._root}/labels")
        return {label.name.casefold(): label.name async for label in labels}

    async def is_maintainer(self, login: str) -> bool:
        """Triage or above. `author_association` would miss an organisation's private members."""
        roles: Any = self._installation.roles if self._installation else {}
        if (known := roles.get((self._name, login))) is None:
            url = self._root + "/collaborators/{login}/permission"
            access = await unless_gone(self._api.item(_Access, url, login=login)) or _Access()
            known = access.permission in ("admin", "write") or access.role_name == "triage"
            roles[self._name, login] = known
        return bool(known)

    async def file(self, path: str, commit: str | None = None) -> bytes | None:
        """The file's content, or `None` if there is none. Raises `ValueError` if it is no file."""
        url = self._root + "/contents/{+path}{?ref}"
        variables = {"path": path} | ({"ref": commit} if commit else {})
        if (found := await unless_gone(self._api.getitem(url, variables))) is None:
            return None
        if not isinstance(found, dict) or found.get("type", "file") != "file":
            raise ValueError("this is a folder or a link, not a file")
        if found.get("encoding", "base64") != "base64":
            raise ValueError("the file is over the limit of 1 MB")
        return base64.b64decode(found.get("content", ""))

    async def changes_file(self, pull_request: int, path: str) -> bool:
        async for file in self._api.items(_File, f"{self._root}/pulls/{pull_request}/files"):
            if file.filename == path:
                return True
        return False

    async def is_public(self) -> bool:
        found = await unless_gone(self._api.item(_Visibility, self._root))
        return found is not None and not found.private

    async def _comment(self, comment: wire.Comment) -> Comment:
        this_app = await self._is_app(comment.user, comment.performed_via_github_app)
        return comment.comment(this_app=this_app)

    async def _is_app(self, user: wire.User | None, via: wire.ViaApp | None) -> bool:
        who: Person = wire.person(user)
        return self._installation is not None and await self._installation.app.is_me(who, via)
