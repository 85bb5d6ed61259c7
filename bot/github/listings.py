"""The calls that list a whole repository, one request at a time: issues, comments and files."""

import base64
from datetime import UTC, datetime
from typing import Generic, Literal, TypeVar

from msgspec import Struct

from bot.github import wire
from bot.github.api import PER_PAGE, Api

T = TypeVar("T")

NEWEST_FIRST = f"sort=created&direction=desc&per_page={PER_PAGE}"
MOST_COMMENTS_LISTED = 30_000
"""After that many, GitHub's list has no next page, as if it had ended."""


def updated_since(moment: float) -> str:
    stamp = f"{datetime.fromtimestamp(max(0, moment), UTC):%Y-%m-%dT%H:%M:%SZ}"
    return f"sort=updated&direction=asc&per_page={PER_PAGE}&since={stamp}"


class Page(Struct, Generic[T]):
    items: list[T]
    next_query: str  # blank on the last page; GitHub refuses a high page number made by hand


class ListedComment(wire.Comment):
    html_url: str = ""
    issue_url: str = ""

    @property
    def issue_number(self) -> int:
        """0 if it is in a pull request."""
        number = self.issue_url.rpartition("/")[2]
        is_in_issue = self.html_url.split("/")[-2:-1] != ["pull"]
        return int(number) if is_in_issue and number.isdigit() else 0


class TreeEntry(Struct):
    path: str
    sha: str
    type: Literal["blob", "tree", "commit"]
    mode: str = ""
    size: int = 0

    @property
    def is_plain_file(self) -> bool:
        return self.type == "blob" and self.mode != "120000"  # which is a symbolic link


class _Tree(Struct):
    tree: list[TreeEntry]


class _Blob(Struct):
    content: str


class Listings:
    def __init__(self, api: Api, repository: str) -> None:
        self._api = api
        self._root = f"/repos/{repository}"

    async def issues(self, query: str) -> Page[wire.Issue]:
        """Pull requests are among them."""
        query = query if "state=" in query else f"state=all&{query}"
        return Page(*await self._api.page(wire.Issue, f"{self._root}/issues?{query}"))

    async def comments(self, query: str) -> Page[ListedComment]:
        return Page(*await self._api.page(ListedComment, f"{self._root}/issues/comments?{query}"))

    async def tree(self, sha: str = "HEAD", *, recursive: bool = False) -> list[TreeEntry]:
        url = f"{self._root}/git/trees/{sha}{'?recursive=1' if recursive else ''}"
        return (await self._api.item(_Tree, url)).tree

    async def blob(self, sha: str) -> bytes:
        blob = await self._api.item(_Blob, f"{self._root}/git/blobs/{sha}")
        return base64.b64decode(blob.content)
