"""The `Source` that reads a thread from GitHub."""

from collections.abc import Sequence

from bot.github import wire
from bot.github.client import Client
from bot.github.reads import Reads, unless_gone
from bot.github.renamed_labels import with_current_names
from bot.model import MINUTE, Access, Change, Comment, Event, Label, Thread, ThreadWork
from bot.model.errors import PermanentError
from bot.model.queries import LONG_THREAD, REGULAR_AFTER, Excerpt


class GitHubSource:
    """With `may_lag`, a post that is not found may still appear, so that is an error to retry."""

    def __init__(self, client: Client, work: ThreadWork, *, may_lag: bool = False) -> None:
        self._may_lag = may_lag
        self._is_wakeup = not isinstance(work, Event)
        self._client = client
        self._repository = work.repository.name
        self._number = work.number
        self._reads = Reads(client.api, self._repository)
        # The thread as it was last read.
        self.latest = work.thread if isinstance(work, Event) else Thread(work.number)

    async def thread(self) -> Thread | None:
        issue = await unless_gone(self._reads.issue(self._number), may_lag=self._may_lag)
        self.latest = issue.thread() if issue else self.latest
        return self.latest if issue else None

    async def comments(self, *, whole: bool = False, cached: bool = True) -> list[Comment]:
        reads = self._reads if cached else Reads(self._client.uncached_api, self._repository)
        if whole or self.latest.comment_count <= LONG_THREAD:
            listed = [comment async for comment in reads.comments(self._number)]
        else:
            listed = await reads.ends_of_comments(self._number, self.latest.comment_count)
        comments = [await self._converted(comment) for comment in listed]
        return Excerpt(comments) if isinstance(listed, Excerpt) else comments

    async def comment(self, comment_id: int) -> Comment | None:
        comment = await unless_gone(self._reads.comment(comment_id), may_lag=self._may_lag)
        return await self._converted(comment) if comment else None

    async def timeline(self, *, whole: bool = False) -> list[Change]:
        if whole or self.latest.comment_count <= LONG_THREAD:
            listed = [entry async for entry in self._reads.timeline(self._number)]
        else:
            listed = await self._reads.ends_of_timeline(self._number)
        changes = []
        for entry in listed:
            if entry.kind:
                this_app = await self._is_this_app(entry.done_by, entry.performed_via_github_app)
                changes += entry.changes(this_app=this_app)
        changes.sort(key=lambda change: change.at)
        if isinstance(listed, Excerpt):
            return Excerpt(changes)
        # A label that the timeline does not show yet would look like a renamed one, set long ago.
        may_lag = self._is_wakeup and self._client.server.now() - self.latest.updated < MINUTE
        return changes if may_lag else with_current_names(changes, self.latest)

    async def existing_labels(self, names: Sequence[Label]) -> dict[Label, Label]:
        return {label: label for label in await self._reads.labels() if label in names}

    async def has_thread(self, number: int) -> bool:
        if await unless_gone(self._reads.issue(number)):
            return True
        try:
            discussions = self._client.discussions(self._repository)
            return await self._client.may("discussions") and bool(await discussions.get(number))
        except PermanentError:  # there is none, or the token may not read it
            return False

    async def role(self, login: str) -> Access:
        roles, key = self._client.roles, (self._repository, login)
        if (role := roles.get(key)) is None:
            role = roles[key] = await self._reads.role(login)
        return role

    async def is_regular(self, login: str) -> bool:
        cache, key = self._client.first_threads, (self._repository, login)
        numbers, up_to = cache.get(key, ([], 0))
        if len(numbers) < REGULAR_AFTER and up_to < self._number:  # they may have opened more since
            numbers = await self._reads.first_threads_by(login, REGULAR_AFTER)
            cache[key] = numbers, self._number
        return len(numbers) == REGULAR_AFTER and numbers[-1] < self._number

    async def latest_release(self) -> str | None:
        releases = self._client.releases
        if (version := releases.get(self._repository)) is None:
            found = await self._client.may("contents") and await self._reads.latest_release()
            version = releases[self._repository] = found or ""
        return version or None

    async def _converted(self, comment: wire.Comment) -> Comment:
        this_app = await self._is_this_app(comment.user, comment.performed_via_github_app)
        return comment.comment(this_app=this_app)

    async def _is_this_app(self, user: wire.User | None, via: wire.ViaApp | None) -> bool:
        return await self._client.is_own(wire.person(user), via)
