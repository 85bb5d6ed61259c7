"""The `Source` for a discussion, which has no timeline."""

from collections.abc import Iterator

from bot.github.client import Client
from bot.github.reads import unless_gone
from bot.github.source import GitHubSource
from bot.github.wire import seconds
from bot.model import MINUTE, Change, Comment, Event, Person, Thread, ThreadWork
from bot.model.conversation import THIS_APP
from bot.model.errors import PermanentError

_SOMEONE = Person()
_PERHAPS_THIS_APP = Person(bot=True)


def source_for(client: Client, work: ThreadWork, *, may_lag: bool = False) -> GitHubSource:
    kind = DiscussionSource if work.is_discussion else GitHubSource
    return kind(client, work, may_lag=may_lag)


class DiscussionSource(GitHubSource):
    def __init__(self, client: Client, work: ThreadWork, *, may_lag: bool = False) -> None:
        super().__init__(client, work, may_lag=may_lag)
        self._discussions = client.discussions(work.repository.name)
        self._work = work
        self._closed_at = 0.0

    async def thread(self) -> Thread | None:
        found = await unless_gone(self._discussions.get(self._number), may_lag=self._may_lag)
        if found:
            self.latest, self._closed_at = found.as_rest().thread(), seconds(found.closed_at)
        return self.latest if found else None

    async def comments(self, *, whole: bool = False, cached: bool = True) -> list[Comment]:
        listed = await self._discussions.comments(self._number)
        return [await self._converted(comment.as_rest()) for comment in listed]

    async def comment(self, comment_id: int) -> Comment | None:
        found = next((each for each in await self.comments() if each.id == comment_id), None)
        if found is None and self._may_lag:
            raise PermanentError("GraphQL does not list the comment yet", 404)
        return found

    async def timeline(self, *, whole: bool = False) -> list[Change]:
        """All that can be told: when it was closed, and how it differs from the event's copy."""
        work, thread = self._work, await self.thread()
        if thread is None:
            return []
        changes = []
        if thread.state == "closed":
            began = work.at if isinstance(work, Event) else work.at - MINUTE  # by GitHub's clock
            closer = _SOMEONE if self._closed_at <= began else _PERHAPS_THIS_APP
            changes.append(Change("close", closer, self._closed_at))
        if isinstance(work, Event) and thread.updated >= work.thread.updated:
            changes += _differences(work, thread)
        return changes


def _differences(event: Event, now: Thread) -> Iterator[Change]:
    then = event.thread
    if (then.state, now.state) == ("closed", "open"):
        yield Change("reopen", _PERHAPS_THIS_APP, now.updated)
    for label in () if event.lacks_labels else dict.fromkeys(then.labels + now.labels):
        if label not in now.labels:
            yield Change("unlabel", _PERHAPS_THIS_APP, now.updated, label)
        elif label not in then.labels:  # mostly for an earlier event, so it overrules nothing
            yield Change("label", THIS_APP, now.updated, label)
