"""Open one issue, and try each kind of write and read on it, with the code that rules use."""

from collections.abc import AsyncIterator, Awaitable, Callable
from functools import partial
from secrets import token_hex

from bot.engine import wording
from bot.engine.marker import Details, Marker, read_marker
from bot.github import wire
from bot.github.api import convert
from bot.github.client import Client
from bot.github.reads import Reads, unless_gone
from bot.github.source import GitHubSource
from bot.github.writer import GitHubWriter
from bot.model import RULES_PATH, Comment, Label, Repository, Wakeup, actions
from bot.model.errors import GitHubError
from bot.rules.ruleset import NO_RULES
from bot.runner.remedies import remedy
from bot.service.check_result import CheckResult

PLAN = (
    "This opens one issue in {repository}. It comments there, edits and hides that comment, sets "
    "and removes a label of its own, reacts, and closes the issue. Those who watch the repository "
    "are notified, and its workflows may run. The closed issue stays; the label is deleted."
)

_TITLE = "Followup's self-test"
_BODY = "`followup doctor --try` has opened this issue, and closes it in a moment."
_LOOKS = 6  # for something that GitHub may list late
_BETWEEN_LOOKS = 2  # seconds


class _Differs(Exception):
    """GitHub has accepted the request, but the result is not what Followup counts on."""


class SelfTest:
    """`statuses` is the list to which the client's server adds the status of each answer."""

    def __init__(self, client: Client, repository: str, statuses: list[int]) -> None:
        self._client = client
        self._repository = repository
        self._statuses = statuses
        self._reads = Reads(client.uncached_api, repository)
        self._label = Label(f"followup test {token_hex(2)}")  # its space must be escaped in a URL
        self._marker = Marker(token_hex(12), "", ("self-test",), Details(requested=True))
        self._number = self._comment_id = 0
        self._made: set[str] = set()  # the kinds of change that GitHub has accepted

    async def run(self) -> AsyncIterator[CheckResult]:
        """A step that fails does not keep the others from running, or the issue from closing."""
        yield await self._step("open an issue", self._open)
        if not self._number:
            return
        yield await self._step("read the rules", self._read_rules)
        yield await self._step("reply", self._reply)
        if self._comment_id:
            yield await self._step("know its own reply, and its marker", self._recognise)
            yield await self._step("edit the reply", self._edit)
            yield await self._step("react", self._react)
            yield await self._step("hide the reply", self._hide)
        yield await self._step("label", self._add_label)
        yield await self._step("unlabel", self._remove_label)
        yield (closing := await self._step("close", self._close))
        yield await self._step("read the timeline", self._read_timeline)
        if "label" in self._made:
            yield await self._step("delete the label", self._delete_label)
        if closing.level != "ok":
            yield CheckResult("warning", f"issue {self._number} may still be open", "close it")

    async def _step(self, name: str, step: Callable[[], Awaitable[str]]) -> CheckResult:
        self._statuses.clear()
        try:
            outcome = await step()
        except GitHubError as error:
            return CheckResult("FAULT", f"{name}: {error}", remedy(str(error)))
        except _Differs as error:
            fix = "report this to Followup's maintainers, with these lines"
            return CheckResult("FAULT", f"{name}: {self._answers()}, but {error}", fix)
        return CheckResult("ok", f"{name}: {self._answers()}; {outcome}")

    def _answers(self) -> str:
        return f"GitHub answered {', '.join(map(str, dict.fromkeys(self._statuses)))}"

    async def _send(self, action: actions.Action) -> int:
        return await GitHubWriter(self._client, self._repository, self._number).send(action)

    @property
    def _source(self) -> GitHubSource:
        work = Wakeup("", Repository(0, self._repository), self._number, 0)
        return GitHubSource(self._client, work)

    async def _expect(self, holds: Callable[[], Awaitable[object]], otherwise: str) -> None:
        for _ in range(_LOOKS):
            if await unless_gone(holds()):
                return
            await self._client.server.sleep(_BETWEEN_LOOKS)
        raise _Differs(f"{otherwise}, even after {_LOOKS * _BETWEEN_LOOKS} s")

    async def _open(self) -> str:
        url = f"/repos/{self._repository}/issues"
        opened = await self._client.api.post(url, {"title": _TITLE, "body": _BODY})
        issue = convert(opened, wire.Issue)
        self._number = issue.number
        await self._expect(self._source.thread, "the issue cannot be read")
        return f"it is {issue.html_url}"

    async def _read_rules(self) -> str:
        has_file = await self._reads.file(RULES_PATH) is not None
        return f"there is {'a' if has_file else 'no'} {RULES_PATH}"

    def _body(self, text: str) -> str:
        return wording.comment([text], self._marker, NO_RULES)

    async def _reply(self) -> str:
        self._comment_id = await self._send(actions.PostComment(self._body("A reply. 你好")))
        await self._expect(self._listed, "the comment is not listed")
        return "the comment is listed"

    async def _listed(self) -> Comment | None:
        comments = await self._source.comments(cached=False)
        return next((comment for comment in comments if comment.id == self._comment_id), None)

    async def _recognise(self) -> str:
        comment = await self._listed()
        if not comment or read_marker(comment.body) != self._marker:
            raise _Differs("the marker did not come back as it was written")
        author = comment.author
        if not author.bot:
            return (
                f"the marker is intact. It was written as {author.login}; `run` needs a bot's token"
            )
        if not author.this_app:
            raise _Differs(f"a reply by {author.login} is not known as Followup's own")
        return f"the marker is intact, and {author.login} is known as Followup"

    async def _edit(self) -> str:
        body = self._body("An edited reply.")
        await self._send(actions.ReviseComment(self._comment_id, body))

        async def is_edited() -> bool:
            comment = await self._listed()
            return comment is not None and comment.body == body

        await self._expect(is_edited, "the comment does not read as it was sent")
        return "the new text and the marker came back"

    async def _react(self) -> str:
        await self._send(actions.React("+1", self._comment_id))
        url = f"/repos/{self._repository}/issues/comments/{self._comment_id}/reactions"
        listing = partial(self._client.uncached_api.item, list[wire.Reaction], url)
        await self._expect(listing, "the reaction is not listed")
        return "the reaction is listed"

    async def _hide(self) -> str:
        await self._send(actions.Hide(self._comment_id, "outdated"))

        async def is_hidden() -> bool:
            return bool((await self._reads.comment(self._comment_id)).minimized)

        await self._expect(is_hidden, "the comment does not show as hidden")
        return "the comment shows as hidden"

    async def _change(self, action: actions.Action, outcome: str) -> str:
        await self._send(action)
        self._made.add(action.name)

        async def shows() -> bool:
            return action.is_already_so((await self._reads.issue(self._number)).thread())

        await self._expect(shows, f"the issue does not show that {outcome}")
        return outcome

    async def _add_label(self) -> str:
        return await self._change(actions.AddLabels((self._label,)), "the label is on")

    async def _remove_label(self) -> str:
        return await self._change(actions.RemoveLabel(self._label), "the label is off")

    async def _close(self) -> str:
        return await self._change(actions.Close("not_planned"), "it is closed")

    async def _read_timeline(self) -> str:
        async def lists_all() -> bool:
            changes = await self._source.timeline()
            own = [
                change.kind for change in changes if change.actor.this_app or not change.actor.bot
            ]
            return self._made <= set(own)

        await self._expect(lists_all, "it lacks a change, or takes it for another's")
        return "it has each change"

    async def _delete_label(self) -> str:
        url = f"/repos/{self._repository}/labels/{{name}}"
        await self._client.api.delete(url, name=self._label)
        return "the repository has its labels as before"
