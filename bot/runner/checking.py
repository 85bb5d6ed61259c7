"""Before a write that was delayed or is hard to undo, look at the thread as it is."""

from functools import partial

from msgspec.structs import replace

from bot.engine import Lookups, revalidate
from bot.engine.marker import find_reply
from bot.model import Ledger, Report, Task, ThreadWork
from bot.model.queries import Comments
from bot.runner.deciding import context_of
from bot.runner.fetching import Fetcher
from bot.runner.ports import LoadRules


class Checker:
    """It serves the writes of one attempt. They never wait, so what it has read stays good."""

    def __init__(
        self, work: ThreadWork, load_rules: LoadRules, ledger: Ledger, fetcher: Fetcher
    ) -> None:
        self._work = work
        self._load_rules = load_rules
        self._ledger = ledger
        self._fetcher = fetcher
        self._attempt = fetcher.attempt
        self._lookups = Lookups(texts=fetcher.attempt.texts)

    async def check(self, task: Task, report: Report) -> Task:
        """The task as it should be now: unchanged, reduced, skipped, or found to be done."""
        if task.action.is_hard_to_undo:
            self._lookups.answers.clear()
        rules = await self._load_rules()
        context = await context_of(self._work, rules, self._ledger, self._lookups, self._fetcher)
        if task.is_comment:
            task = await self._look_for_comment(task)
        if task.state != "pending" or task.unsure_until:
            return task
        return await self._fetcher.resolve(partial(revalidate, report=report, task=task), context)

    async def _look_for_comment(self, task: Task) -> Task:
        """An earlier attempt may have posted the comment without learning so. Its marker tells.

        That attempt set `unsure_until`. The comment may be sent again only if a look that began
        after that time does not find it.
        """
        began = self._attempt.now()
        github = self._fetcher.sources.github
        comments = await github.comments(whole=bool(task.unsure_until), cached=False)
        self._lookups.put(Comments(), comments)
        if posted := find_reply(self._work.key, comments):
            return task.done(self._attempt.now(), posted.id)
        if task.unsure_until <= began:
            return replace(task, unsure_until=0)
        # It can be further off than this only if the time was set back.
        latest = began + self._attempt.write_timeout + self._attempt.settle_seconds
        return replace(task, unsure_until=min(task.unsure_until, latest))
