"""Build an index newest first, and catch it up. It can stop after any request, and go on later."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from secrets import token_hex
from typing import Any, TypeVar

from msgspec.structs import replace

from bot.github import wire
from bot.github.api import PER_PAGE
from bot.github.client import Client
from bot.github.listings import (
    MOST_COMMENTS_LISTED,
    NEWEST_FIRST,
    ListedComment,
    Listings,
    Page,
    TreeEntry,
    updated_since,
)
from bot.github.reads import Reads
from bot.indexing import records
from bot.indexing.discussion_pages import DiscussionPages
from bot.indexing.live_index import Cursor, LiveIndex, Progress
from bot.model import MINUTE
from bot.model.errors import PermanentError
from bot.model.hits import DocsRoot
from bot.search.docs_site import MAX_FILE_BYTES, MAX_FILES, Site
from bot.search.index import Index
from bot.search.index_file import IndexLost

T = TypeVar("T")

Budget = Callable[[int], bool]
"""Whether to make another request, after this many."""

_Fetch = Callable[[str], Awaitable[Page[Any]]]
_Put = Callable[[list[Any]], Awaitable[Callable[[Index], None]]]
"""Makes any request that a page's items need, and returns what stores them."""

_LISTING_LAG = MINUTE  # how late GitHub may list something
_FILES_PER_ROUND = 2


class _OutOfBudget(Exception):
    pass


class Indexer:
    """For one run. Each page is stored together with how far the run has got."""

    def __init__(
        self,
        index: LiveIndex,
        client: Client,
        repository: str,
        docs: tuple[DocsRoot, ...],
        budget: Budget,
        turns: asyncio.Semaphore | None = None,
    ) -> None:
        self._turns = turns or asyncio.Semaphore()  # bounds the pages that are held in memory
        self._index = index
        self._client = client
        self._repository = repository
        self._listings = Listings(client.uncached_api, repository)
        self._trees = Listings(client.api, repository)  # an unchanged one costs no quota
        self._reads = Reads(client.uncached_api, repository)
        self._docs = docs
        self._budget = budget
        self._spent = 0
        self._progress = Progress()

    async def run(self) -> Progress:
        """Until the index is complete or the budget is spent. Raises `GitHubError`."""
        with suppress(_OutOfBudget):
            try:
                await self._run()
            except IndexLost:
                await self._run()
        return self._progress

    async def _run(self) -> None:
        progress = self._progress = await self._index.use(Progress.of)
        discussions = DiscussionPages(
            self._client, self._repository, progress.discussions, self._request, self._store
        )
        if progress.build:
            await self._catch_up()
            await discussions.read_newer()
        else:
            await self._begin()
        began, files = self._now(), await self._changed_files()
        while progress.issues.older or progress.comments.older or discussions.has_older or files:
            async with self._turns:
                await self._read_older(progress.issues, self._listings.issues, self._put_issues)
                await self._read_older(
                    progress.comments, self._listings.comments, self._put_comments
                )
                await discussions.read_older()
            for _ in range(min(len(files), _FILES_PER_ROUND)):
                file = files.pop(0)
                await self._read_file(file, is_last=not files)
        if progress.comments.is_behind or self._now() > began + MINUTE:
            await self._catch_up()

    async def _begin(self) -> None:
        progress = self._progress
        progress.build, progress.started = token_hex(8), self._now()
        drift = self._client.api.transport.drift
        since = self._now() + drift - _LISTING_LAG
        progress.issues.since = progress.comments.since = progress.discussions.since = since
        await self._index.use(progress.save)

    async def _catch_up(self) -> None:
        progress = self._progress
        await self._read_newer(progress.issues, self._listings.issues, self._put_issues)
        await self._read_newer(progress.comments, self._listings.comments, self._put_comments)

    async def _read_older(self, cursor: Cursor, fetch: _Fetch, put: _Put) -> None:
        if not cursor.older:
            return
        try:
            page = await self._request(partial(fetch, cursor.older))
        except PermanentError as error:
            if error.status != 422 or cursor.older == NEWEST_FIRST:
                raise
            cursor.older, cursor.listed = NEWEST_FIRST, 0  # GitHub no longer takes this cursor
            return
        write = await put(page.items)
        cursor.older, cursor.listed = page.next_query, cursor.listed + len(page.items)
        is_cut_off = cursor is self._progress.comments and cursor.listed >= MOST_COMMENTS_LISTED
        if is_cut_off and not cursor.older:
            cursor.since, cursor.is_behind = 0, True
        await self._store(write)

    async def _read_newer(self, cursor: Cursor, fetch: _Fetch, put: _Put) -> None:
        """Each request starts anew from the last update seen, as items move between pages.

        Only a page that is all of one second is followed by its link.
        """
        query = updated_since(cursor.since)
        while query:
            page = await self._request(partial(fetch, query))
            write = await put(page.items)
            last = max((wire.seconds(item.updated_at) for item in page.items), default=0)
            # A full page may be followed by more, even where GitHub's list is cut off.
            if len(page.items) == PER_PAGE and last > cursor.since:
                query, cursor.since = updated_since(last), last
            elif not (query := page.next_query):
                cursor.since = max(cursor.since, last - _LISTING_LAG)
            cursor.is_behind = bool(query)
            await self._store(write)

    async def _put_issues(self, issues: list[wire.Issue]) -> Callable[[Index], None]:
        return partial(records.put_issues, issues=issues)

    async def _put_comments(self, comments: list[ListedComment]) -> Callable[[Index], None]:
        in_doubt = await self._index.use(partial(records.possible_maintainers, comments=comments))
        roles = {login: await self._request(partial(self._reads.role, login)) for login in in_doubt}

        def write(index: Index) -> None:
            for login, role in roles.items():
                index.put_person(login, role.is_maintainer)
            records.put_comments(index, comments)

        return write

    async def _changed_files(self) -> list[TreeEntry]:
        """The docs that are to be read. What they replace is removed at once."""
        try:
            listed = await self._files_in(Site(self._docs), "HEAD", "")
        except PermanentError:  # the repository is empty, or its contents may not be read
            listed = []
        wanted = {file.path: file for file in sorted(listed, key=lambda f: f.path)[:MAX_FILES]}
        versions = await self._index.use(Index.file_versions)
        changed = [file for path, file in wanted.items() if versions.get(path) != file.sha]
        outdated = (versions.keys() - wanted.keys()) | {file.path for file in changed}
        self._progress.docs, self._progress.has_all_docs = self._docs, not changed
        await self._store(lambda index: list(map(index.remove_file, outdated)))
        return changed

    async def _files_in(self, site: Site, tree: str, folder: str) -> list[TreeEntry]:
        """Only folders of docs are listed whole, as all of a repository can be megabytes."""
        is_docs, files = site.covers(folder.rstrip("/")), []
        for listed in await self._request(partial(self._trees.tree, tree, recursive=is_docs)):
            entry = replace(listed, path=folder + listed.path)
            if entry.is_plain_file and site.includes(entry.path) and entry.size <= MAX_FILE_BYTES:
                files.append(entry)
            elif entry.type == "tree" and not is_docs and site.leads_to_docs(entry.path):
                files += await self._files_in(site, entry.sha, f"{entry.path}/")
        return files

    async def _read_file(self, file: TreeEntry, *, is_last: bool) -> None:
        content = await self._request(partial(self._listings.blob, file.sha))
        self._progress.has_all_docs = is_last
        await self._store(lambda index: index.put_file(file.path, file.sha, content))

    async def _request(self, call: Callable[[], Awaitable[T]]) -> T:
        if not self._budget(self._spent):
            raise _OutOfBudget
        self._spent += 1
        return await call()

    async def _store(self, write: Callable[[Index], object]) -> None:
        progress = self._progress
        progress.updated = self._now()

        def with_progress(index: Index) -> None:
            if Progress.of(index).build != progress.build:
                raise IndexLost("its file was deleted")
            write(index)
            progress.save(index)

        await self._index.use(with_progress)

    def _now(self) -> float:
        return self._client.server.now()
