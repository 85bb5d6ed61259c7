"""Before each task of a stored or delayed plan is sent, check it against the thread as it is."""

from functools import partial

from msgspec.structs import replace

from bot.engine import Lookups, revalidate
from bot.engine.marker import find_reply
from bot.model import Event, Ledger, Report, Task
from bot.model.queries import Comments, CurrentThread, Source
from bot.runner.attempts import Attempt
from bot.runner.ports import LoadRules
from bot.runner.resolve import resolve


class Resumption:
    def __init__(
        self, event: Event, load_rules: LoadRules, ledger: Ledger, source: Source, attempt: Attempt
    ) -> None:
        self._load_rules = load_rules
        self._event = event
        self._source = source
        self._attempt = attempt
        self._fetched = Lookups(attempt.now(), ledger, texts=attempt.texts)

    async def update(self, task: Task, report: Report) -> Task:
        """The task as it should be now: unchanged, reduced, skipped, or found to be done."""
        if self._event.kind == "clock" and CurrentThread() not in self._fetched.answers:
            self._fetched.put(CurrentThread(), await self._source.thread())  # and so its length
        if task.is_comment:
            task = await self._look_for_comment(task)
        if task.state != "pending" or task.unsure_until:
            return task
        rules = await self._load_rules()
        engine = partial(revalidate, self._event, report, task, self._fetched, rules)
        return await resolve(engine, self._event, self._fetched, self._source, self._attempt)

    async def _look_for_comment(self, task: Task) -> Task:
        """An earlier attempt may have posted the comment without learning so. Its marker tells.

        That attempt set `unsure_until`. The comment may be sent again only if a look that began
        after that time does not find it.
        """
        began = self._attempt.now()
        comments = await self._source.comments(whole=bool(task.unsure_until), cached=False)
        self._fetched.put(Comments(), comments)
        if posted := find_reply(self._event.key, comments):
            return task.done(self._attempt.now(), posted.id)
        if task.unsure_until <= began:
            return replace(task, unsure_until=0)
        # It can be further off than this only if the time was set back.
        latest = began + self._attempt.write_timeout + self._attempt.settle_seconds
        return replace(task, unsure_until=min(task.unsure_until, latest))
