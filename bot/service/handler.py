"""Take one job as far as it can go: plan it, commit the plan, execute it, record the outcome."""

from collections.abc import Callable
from functools import partial

from sqlalchemy import Connection
from structlog.contextvars import bind_contextvars

from bot.github.errors import PermanentError, RateLimited, TransientError
from bot.model import Event, Plan, Report, Step, Task
from bot.service.context import ServiceContext
from bot.service.deciding import decide
from bot.service.executor import MAX_ATTEMPTS, Executor, Wait, backoff
from bot.service.repository_rules import RepositoryRules
from bot.service.telemetry import crash_site, log
from bot.store import StoreError, pacing, queue, thread_records
from bot.store.queue import Job, LeaseLost


class Handler:
    def __init__(
        self, context: ServiceContext, repository_rules: RepositoryRules, job: Job
    ) -> None:
        self._context = context
        self._repository_rules = repository_rules
        self._job = job
        self._uncommitted: Plan | None = None

    async def run(self) -> None:
        work = self._job.work
        thread = work.thread.number if isinstance(work, Event) else getattr(work, "number", None)
        bind_contextvars(
            delivery=self._job.delivery, repository=work.repository.name, thread=thread
        )
        try:
            await self._run()
        except LeaseLost:
            log.warning("the event was taken over or removed while it ran")
        except StoreError as error:  # the lease will lapse, and the job will be taken again
            log.error("the event's progress could not be stored", error=str(error))

    async def _run(self) -> None:
        job, now = self._job, self._context.now
        try:
            await self._advance()
        except RateLimited as limit:
            installation = job.work.repository.installation
            await self._context.database.run(pacing.park, installation, limit.until)
            await self._postpone(Wait(str(limit), limit.until, counts=False))
        except Wait as wait:
            await self._postpone(wait)
        except (TransientError, PermanentError) as error:
            if isinstance(error, TransientError) and job.attempts < MAX_ATTEMPTS:
                await self._postpone(Wait(str(error), now() + backoff(job.attempts), counts=True))
            else:
                await self._conclude(str(error))
        except (LeaseLost, StoreError):
            raise
        except Exception as error:
            log.error("a fault in Followup itself", **crash_site(error))
            await self._conclude(
                f"a fault in Followup itself ({type(error).__name__}); see the log"
            )
        else:
            failed = (task for task in (job.report or Report()).tasks if task.state == "failed")
            await self._conclude("; ".join(f"{task.action.kind}: {task.note}" for task in failed))

    async def _advance(self) -> None:
        job = self._job
        if job.attempts > MAX_ATTEMPTS + 1:
            raise PermanentError("the service stopped each time that it took up this event")
        resumed = job.report is not None
        if job.report is None:
            plan = self._uncommitted = await self._plan()
            tasks = [Task(action) for action in plan.actions]
            shadow_actions = list(map(str, plan.shadow_actions))
            job.report = Report(plan.trace, tasks, shadow_actions, plan.since, plan.reporter)
            job.ledger = plan.ledger or job.ledger
        await Executor(self._context, job, job.report, self._before_write, resumed=resumed).run()

    async def _before_write(self, *, save: bool) -> float | None:
        """Take a turn to write, or say when the next is. No write precedes the plan's commit."""
        context, job = self._context, self._job

        def begin(connection: Connection) -> float | None:
            installation = job.work.repository.installation
            if paced and (turn := pacing.take_turn(connection, installation, context.now())):
                return turn
            queue.save(connection, job)
            self._commit(connection)
            return None

        paced = context.settings.pacing
        if not (save or paced or self._uncommitted):
            return None
        if not (turn := await context.database.run_brief(begin)):
            self._committed()
        return turn

    async def _plan(self) -> Plan:
        context, job, work = self._context, self._job, self._job.work
        if not context.settings.serves(work.repository.owner):
            job.ledger.live.clocks, job.ledger.shadow.clocks = [], []
            return Plan(trace=[Step("", False, "the account is not in FOLLOWUP_OWNERS")])
        rules = (await self._repository_rules.current(work.repository, job.rules_revision)).rules
        if isinstance(work, Event):
            trusted = rules is self._repository_rules.server.rules
            return await decide(context, job, work, rules, trusted=trusted)
        from bot.service.check_runs import check  # most services seldom need the replay code

        return await check(context, self._repository_rules, work)

    def _commit(self, connection: Connection) -> None:
        """The plan's claims, in the same transaction as the plan itself."""
        job, plan, now = self._job, self._uncommitted, self._context.now()
        if not isinstance(job.work, Event):
            return
        changed = plan is not None and (plan.ledger is not None or job.work.kind == "clock")
        posted = next((task.comment_id for task in (job.report or Report()).tasks), 0)
        if posted and (ask := job.ledger.live.ask_under(job.work.key)):
            ask.comment_id, changed = posted, True
        if changed:
            thread_records.save(connection, job.work, job.ledger, now)
        if plan:
            thread_records.tally(connection, job.work.repository, plan.tallies, now)

    def _committed(self) -> None:
        for step in self._uncommitted.trace if self._uncommitted else ():
            if step.fired and step.rule:
                mode = "shadow" if step.shadow else "live"
                self._context.metrics.fired.labels(step.rule, mode).inc()
        self._uncommitted = None

    async def _let_go(self, release: Callable[[Connection, Job], None]) -> None:
        """Release the job, together with whatever of its plan is not committed yet."""

        def let_go(connection: Connection) -> None:
            release(connection, self._job)
            self._commit(connection)

        await self._context.database.run_brief(let_go)
        self._committed()

    async def _postpone(self, wait: Wait) -> None:
        await self._let_go(
            partial(queue.postpone, until=wait.until, why=str(wait), counts=wait.counts)
        )
        seconds = round(wait.until - self._context.now(), 1)
        log.info("postponed", why=str(wait), seconds=seconds, attempt=self._job.attempts)

    async def _conclude(self, error: str) -> None:
        report = self._job.report or Report()
        outcome = "failed" if error else _outcome(report)
        await self._let_go(partial(queue.conclude, outcome=outcome, error=error))
        self._context.metrics.events(outcome).inc()
        (log.error if error else log.info)(
            outcome,
            rules=report.rules,
            actions=[task.action.kind for task in report.tasks if task.state == "done"],
            why=error or "; ".join(step.why for step in report.trace if not step.rule),
        )


def _outcome(report: Report) -> str:
    if any(task.state == "done" for task in report.tasks):
        return "acted"
    return "shadow" if any(step.fired and step.shadow for step in report.trace) else "quiet"
