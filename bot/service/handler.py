"""Give a leased job to the runner, and put the outcome back in the queue."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from msgspec.structs import replace
from sqlalchemy import Connection
from structlog.contextvars import bind_contextvars

from bot import runner
from bot.github.renames import current_name
from bot.github.source import GitHubSource
from bot.model import Event, Plan, Report, Repository, RulesProposed, RulesPushed, Step
from bot.model.errors import GitHubError, PermanentError, StoreError
from bot.rules import RuleSet
from bot.runner import Attempt, Outcome, Wait
from bot.runner.attempts import API_LAG, MAX_ATTEMPTS
from bot.runner.resolve import is_late
from bot.service.check_runs import plan_check
from bot.service.context import ServiceContext
from bot.service.paced_writer import PacedWriter, Turn
from bot.service.repository_rules import RepositoryRules
from bot.service.telemetry import crash_site, log
from bot.store import pacing, queue, scorecard
from bot.store.journal import SqlJournal
from bot.store.queue import Job, LeaseLost

T = TypeVar("T")

_SHORT = 10_000  # characters


class _RepositoryLost(PermanentError):
    def __init__(self) -> None:
        super().__init__("the repository was deleted, or taken from the App", 410)


class Handler:
    def __init__(self, context: ServiceContext, rules: RepositoryRules, job: Job) -> None:
        settings = context.settings
        self._context = context
        self._rules = rules
        self._job = job
        self._uses_server_rules = False
        self._rules_problem = ""
        self._source: GitHubSource | None = None
        self._journal = SqlJournal(context.database, job, context.now)
        self._turn = Turn(context, job.work)
        is_clock = isinstance(job.work, Event) and job.work.kind == "clock"
        self._attempt = Attempt(
            now=context.now,
            received=job.received,
            number=job.attempts,
            running_since=context.running_since,
            is_young=not is_clock and context.now() - job.received < API_LAG,
            dry_run=settings.dry_run,
            write_timeout=settings.timeout,
            settle_seconds=settings.settle_seconds,
            compute=self._compute,
        )

    async def run(self) -> None:
        job, work = self._job, self._job.work
        bind_contextvars(
            delivery=job.delivery, repository=work.repository.name, thread=work.number or None
        )
        try:
            outcome = await self._try()
            self._count(outcome.report)
            if outcome.wait:
                await self._postpone(outcome.report, outcome.wait)
            else:
                await self._conclude(outcome.report, outcome.error)
        except LeaseLost:
            log.warning("the event was taken over or removed while it ran")
        except StoreError as error:  # the lease will expire, and the job will be leased again
            log.error("the event's progress could not be stored", error=str(error))

    async def _try(self) -> Outcome:
        work, journal = self._job.work, self._journal
        if self._job.attempts > MAX_ATTEMPTS + 1:
            cause = "the service stopped each time that it took up this event"
            return Outcome(journal.report or Report(), error=cause)
        try:
            if journal.report is None and not self._context.settings.serves(work.repository.owner):
                return await self._decline()
            if journal.report and journal.report.is_ready_to_write:
                await self._turn.take()  # first, so that a job that must wait reads nothing
            if isinstance(work, Event):
                return await self._process_event(work)
            return await self._check_rules_file(work)
        except GitHubError as error:
            return Outcome.of_error(error, journal.report, self._attempt)
        except (LeaseLost, StoreError):
            raise
        except Exception as error:
            log.error("a bug in Followup itself", **crash_site(error))
            cause = f"a bug in Followup itself ({type(error).__name__}); see the log"
            return Outcome(journal.report or Report(), error=cause)

    async def _process_event(self, event: Event) -> Outcome:
        context = self._context
        if event.kind == "clock" or self._journal.report or is_late(event, self._attempt):
            try:
                event = replace(event, repository=await self._under_current_name(event.repository))
            except _RepositoryLost:
                if self._journal.report:
                    raise
                event = replace(event, kind="gone")
        repository = event.repository
        # A payload shows that a bot changed a label, but not whether that bot is this App.
        if event.kind in ("label", "unlabel") and await context.app.is_me(event.actor):
            event = replace(event, actor=replace(event.actor, this_app=True))
        installation, is_young = context.installation(repository), self._attempt.is_young
        source = self._source = GitHubSource(
            installation, repository.name, event.thread, may_lag=is_young
        )
        writer = PacedWriter(context, event, self._turn)
        load_rules = partial(self._load_rules, repository)
        return await runner.process(event, load_rules, source, writer, self._journal, self._attempt)

    async def _under_current_name(self, repository: Repository) -> Repository:
        if name := await current_name(self._context.installation(repository).api, repository):
            return replace(repository, name=name)
        raise _RepositoryLost

    async def _load_rules(self, repository: Repository) -> RuleSet:
        in_force = await self._rules.current(repository, self._job.rules_revision)
        self._uses_server_rules = in_force.rules is self._rules.server.rules
        self._rules_problem = in_force.problem
        return in_force.rules

    async def _compute(self, work: Callable[[], T], length: int) -> T:
        """Handing work to a thread costs more than planning a short text with trusted rules."""
        if self._uses_server_rules and length < _SHORT:
            return work()
        return await self._context.cpu_pool.run(self._job.work.repository.installation, work)

    async def _check_rules_file(self, work: RulesProposed | RulesPushed) -> Outcome:
        context, is_young = self._context, self._attempt.is_young
        if self._journal.report or not is_young:
            work = replace(work, repository=await self._under_current_name(work.repository))
        if (report := self._journal.report) is None:
            plan = await plan_check(context, self._rules, work, may_lag=is_young)
            report = await self._journal.commit(plan)
        writer = PacedWriter(self._context, work, self._turn)
        return await runner.execute(report, writer, self._journal, self._attempt)

    async def _decline(self) -> Outcome:
        """The account was taken out of FOLLOWUP_OWNERS after this job was queued."""
        plan = Plan.nothing("the account is not in FOLLOWUP_OWNERS")
        if self._journal.ledger.watching:
            plan.ledger = self._journal.ledger.copy()
            plan.ledger.live.clocks, plan.ledger.shadow.clocks = [], []
        return Outcome(await self._journal.commit(plan))

    def _count(self, report: Report) -> None:
        """Update the metrics with what this attempt has added to the stored report."""
        metrics, before = self._context.metrics, self._job.report
        if before is None:
            for step in report.trace:
                if step.fired and step.rule:
                    metrics.fired.labels(step.rule, "shadow" if step.shadow else "live").inc()
        replied_before = before and before.comment and before.comment.done_at
        if report.comment and report.comment.done_at and not replied_before:
            metrics.time_to_reply.observe(report.comment.done_at - self._job.received)

    async def _postpone(self, report: Report, wait: Wait) -> None:
        job, database = self._job, self._context.database
        if wait.is_for_all:
            await database.run_brief(pacing.park, job.work.repository.installation, wait.until)
        postponing = partial(
            queue.postpone, job=job, until=wait.until, why=wait.why, counts=wait.counts
        )
        await database.run_brief(self._store, postponing, report)
        seconds = round(wait.until - self._context.now(), 1)
        log.info("postponed", why=wait.why, seconds=seconds, attempt=job.attempts)

    async def _conclude(self, report: Report, error: str) -> None:
        result = "failed" if error else _result(report)
        if self._rules_problem:
            report = replace(report, trace=[Step("", False, self._rules_problem), *report.trace])
        concluding = partial(queue.conclude, job=self._job, outcome=result, error=error)
        await self._context.database.run_brief(self._store, concluding, report)
        self._context.metrics.events(result).inc()
        (log.error if error else log.info)(
            result,
            rules=report.rules,
            actions=[task.action.name for task in report.tasks if task.state == "done"],
            why=error or "; ".join(step.why for step in report.trace if not step.rule),
        )

    def _store(
        self, connection: Connection, end_attempt: Callable[..., None], report: Report
    ) -> None:
        """A job whose plan was not committed is stored without one, and planned again."""
        end_attempt(connection, report=report if self._journal.report is not None else None)
        if isinstance(event := self._job.work, Event):
            scorecard.record_delivered(connection, event, report.delivered, self._context.now())
            if event.kind == "clock" and self._source:
                queue.name_thread(connection, self._job, self._source.latest)


def _result(report: Report) -> str:
    if any(task.state == "done" for task in report.tasks):
        return "acted"
    return "shadow" if any(step.fired and step.shadow for step in report.trace) else "quiet"
