"""The `Source` that reads a thread from GitHub."""

from collections.abc import Sequence

from bot.github import wire
from bot.github.auth import Installation
from bot.github.reads import Reads, unless_gone
from bot.model import Access, Change, Comment, Label, Thread
from bot.model.conversation import ChangeKind
from bot.model.queries import REGULAR_AFTER

_CHANGES: dict[str, ChangeKind] = {
    "labeled": "label",
    "unlabeled": "unlabel",
    "closed": "close",
    "reopened": "reopen",
    "unassigned": "unassign",
    "unlocked": "unlock",
}


class GitHubSource:
    """With `may_lag`, a post that is not found may still appear, so that is an error to retry."""

    def __init__(
        self, installation: Installation, repository: str, number: int, *, may_lag: bool = False
    ) -> None:
        self._may_lag = may_lag
        self._installation = installation
        self._repository = repository
        self._number = number
        self._reads = Reads(installation.api, repository)

    async def thread(self) -> Thread | None:
        issue = await unless_gone(self._reads.issue(self._number), may_lag=self._may_lag)
        return issue.thread() if issue else None

    async def comments(self, *, cached: bool = True) -> list[Comment]:
        reads = self._reads if cached else Reads(self._installation.uncached_api, self._repository)
        return [await self._converted(comment) async for comment in reads.comments(self._number)]

    async def comment(self, comment_id: int) -> Comment | None:
        comment = await unless_gone(self._reads.comment(comment_id), may_lag=self._may_lag)
        return await self._converted(comment) if comment else None

    async def timeline(self) -> list[Change]:
        changes = []
        async for entry in self._reads.timeline(self._number):
            if kind := _CHANGES.get(entry.event):
                this_app = await self._is_this_app(entry.actor, entry.performed_via_github_app)
                actor = wire.person(entry.actor, this_app=this_app)
                subject = entry.label.name if entry.label else wire.person(entry.assignee).login
                changes.append(Change(kind, actor, wire.seconds(entry.created_at), subject))
        return sorted(changes, key=lambda change: change.at)

    async def existing_labels(self, names: Sequence[Label]) -> dict[Label, Label]:
        return {label: label for label in await self._reads.labels() if label in names}

    async def role(self, login: str) -> Access:
        roles, key = self._installation.roles, (self._repository, login)
        if (role := roles.get(key)) is None:
            role = roles[key] = await self._reads.role(login)
        return role

    async def is_regular(self, login: str) -> bool:
        cache, key = self._installation.first_threads, (self._repository, login)
        numbers, up_to = cache.get(key, ([], 0))
        if len(numbers) < REGULAR_AFTER and up_to < self._number:  # they may have opened more since
            numbers = await self._reads.first_threads_by(login, REGULAR_AFTER)
            cache[key] = numbers, self._number
        return len(numbers) == REGULAR_AFTER and numbers[-1] < self._number

    async def _converted(self, comment: wire.Comment) -> Comment:
        this_app = await self._is_this_app(comment.user, comment.performed_via_github_app)
        return comment.comment(this_app=this_app)

    async def _is_this_app(self, user: wire.User | None, via: wire.ViaApp | None) -> bool:
        return await self._installation.app.is_me(wire.person(user), via)
