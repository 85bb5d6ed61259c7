"""The REST calls that read a repository."""

import base64
from collections.abc import AsyncIterator, Awaitable
from datetime import UTC, datetime
from typing import TypeVar

from msgspec import Struct

from bot.github import wire
from bot.github.api import PER_PAGE, Api, convert
from bot.model import Access, Label
from bot.model.errors import PermanentError
from bot.model.releases import version_in

T = TypeVar("T")


class _Collaborator(Struct):
    permissions: dict[str, bool] = {}


class _Permission(Struct):
    permission: str = "none"
    role_name: str | None = None
    user: _Collaborator | None = None


class _ChangedFile(Struct):
    filename: str


class _Content(Struct):
    type: str = "file"
    encoding: str = "base64"
    content: str = ""


class _Release(Struct):
    tag_name: str


class _Visibility(Struct):
    private: bool = True


async def unless_gone(call: Awaitable[T], *, may_lag: bool = False) -> T | None:
    """The call's result, or `None` if what it reads was deleted or transferred."""
    try:
        return await call
    except PermanentError as error:
        if error.gone and not (may_lag and error.may_be_lag):
            return None
        raise


class Reads:
    def __init__(self, api: Api, repository: str) -> None:
        self.api = api
        self._root = f"/repos/{repository}"

    async def issue(self, number: int) -> wire.Issue:
        return await self.api.item(wire.Issue, f"{self._root}/issues/{number}")

    def issues(self) -> AsyncIterator[wire.Issue]:
        """Issues and pull requests, newest first."""
        return self.api.items(wire.Issue, f"{self._root}/issues?state=all")

    def by_update(self, state: str, since: float = 0, label: str = "") -> AsyncIterator[wire.Issue]:
        """Issues and pull requests, from the one that was updated longest ago."""
        url = self._root + "/issues?sort=updated&direction=asc{&state,since,labels}"
        stamp = f"{datetime.fromtimestamp(since, UTC):%Y-%m-%dT%H:%M:%SZ}" if since > 0 else ""
        filters = {"state": state, "since": stamp, "labels": label}
        return self.api.items(wire.Issue, url, **{k: v for k, v in filters.items() if v})

    async def first_threads_by(self, login: str, count: int) -> list[int]:
        """The numbers of the first issues and pull requests that this person opened."""
        url = self._root + "/issues?state=all&sort=created&direction=asc{&creator,per_page}"
        # A few more are read, because a transferred issue is older than its number says.
        issues = await self.api.item(list[wire.Issue], url, creator=login, per_page=count + 8)
        return sorted(issue.number for issue in issues)[:count]

    def comments(self, number: int) -> AsyncIterator[wire.Comment]:
        return self.api.items(wire.Comment, f"{self._root}/issues/{number}/comments")

    async def first_comments(self, issue: wire.Issue) -> list[wire.Comment]:
        """One page of them at most."""
        url = f"{self._root}/issues/{issue.number}/comments?per_page={PER_PAGE}"
        return await self.api.item(list[wire.Comment], url) if issue.comments else []

    async def ends_of_comments(self, number: int, total: int) -> list[wire.Comment]:
        return await self.api.ends(wire.Comment, f"{self._root}/issues/{number}/comments", total)

    async def ends_of_timeline(self, number: int) -> list[wire.TimelineEntry]:
        return await self.api.ends(wire.TimelineEntry, f"{self._root}/issues/{number}/events")

    async def comment(self, comment_id: int) -> wire.Comment:
        return await self.api.item(wire.Comment, f"{self._root}/issues/comments/{comment_id}")

    def timeline(self, number: int) -> AsyncIterator[wire.TimelineEntry]:
        return self.api.items(wire.TimelineEntry, f"{self._root}/issues/{number}/events")

    async def labels(self) -> set[Label]:
        labels = self.api.items(wire.Label, f"{self._root}/labels")
        return {Label(label.name) async for label in labels}

    async def role(self, login: str) -> Access:
        """A post's `author_association` would miss an organisation's private members."""
        url = self._root + "/collaborators/{login}/permission"
        found = await unless_gone(self.api.item(_Permission, url, login=login)) or _Permission()
        # `permission` knows only read, write and admin, and a custom role can have any name.
        granted = [name for name, may in (found.user or _Collaborator()).permissions.items() if may]
        names = found.permission, found.role_name or "", *granted
        return max(Access.__members__.get(name.upper(), Access.READ) for name in names)

    async def latest_release(self) -> str | None:
        """Its version, if there is a release and its tag holds one."""
        found = await unless_gone(self.api.item(_Release, f"{self._root}/releases/latest"))
        return version_in(found.tag_name) if found else None

    async def file(self, path: str, commit: str | None = None) -> bytes | None:
        """The file's content, or `None` if there is none. Raises `ValueError` if it is no file."""
        url = self._root + "/contents/{+path}{?ref}"
        variables = {"path": path} | ({"ref": commit} if commit else {})
        if (found := await unless_gone(self.api.item(object, url, **variables))) is None:
            return None
        if not isinstance(found, dict) or (file := convert(found, _Content)).type != "file":
            raise ValueError("this is a folder or a link, not a file")
        if file.encoding != "base64":
            raise ValueError("the file is over the limit of 1 MB")
        return base64.b64decode(file.content)

    async def changes_file(self, pull_request: int, path: str) -> bool:
        async for file in self.api.items(_ChangedFile, f"{self._root}/pulls/{pull_request}/files"):
            if file.filename == path:
                return True
        return False

    async def is_public(self) -> bool:
        found = await unless_gone(self.api.item(_Visibility, self._root))
        return found is not None and not found.private
