"""Make one attempt at a leased job, whatever its kind. No error gets past this."""

from structlog.contextvars import bind_contextvars

from bot.engine.reducer import stop_every_clock
from bot.model import Plan, Report, ThreadWork
from bot.model.errors import GitHubError, StoreError
from bot.runner import Outcome
from bot.runner.attempts import MAX_ATTEMPTS
from bot.service.check_runs import handle_rules_file
from bot.service.job_run import JobRun
from bot.service.outcomes import record_outcome
from bot.service.telemetry import crash_site, log
from bot.service.thread_jobs import handle_thread
from bot.store.queue import LeaseLost


async def handle(run: JobRun) -> None:
    work = run.job.work
    bind_contextvars(
        delivery=run.job.delivery, repository=work.repository.name, thread=work.number or None
    )
    try:
        await record_outcome(run, await _attempt(run))
    except LeaseLost:
        log.warning("the event was taken over or removed while it ran")
    except StoreError as error:  # the lease will expire, and the job will be leased again
        log.error("the event's progress could not be stored", error=str(error))


async def _attempt(run: JobRun) -> Outcome:
    work, journal = run.job.work, run.journal
    if run.job.attempts > MAX_ATTEMPTS + 1:
        cause = "the service stopped each time that it took up this event"
        return Outcome(journal.report or Report(), error=cause)
    try:
        if journal.report is None and not run.context.settings.serves(work.repository.owner):
            return await _decline(run)
        if journal.report:  # first, so that a job that must wait reads nothing
            await run.turn.take(journal.report.next_writes)
        if isinstance(work, ThreadWork):
            return await handle_thread(run, work)
        return await handle_rules_file(run, work)
    except GitHubError as error:
        return Outcome.of_error(error, journal.report, run.attempt)
    except (LeaseLost, StoreError):
        raise
    except Exception as error:
        log.error("a bug in Followup itself", **crash_site(error))
        cause = f"a bug in Followup itself ({type(error).__name__}); see the log"
        return Outcome(journal.report or Report(), error=cause)


async def _decline(run: JobRun) -> Outcome:
    """The account was taken out of FOLLOWUP_OWNERS after this job was queued."""
    plan = Plan.nothing("the account is not in FOLLOWUP_OWNERS")
    if run.journal.ledger.watching:
        plan.ledger = run.journal.ledger.copy()
        stop_every_clock(plan.ledger)
    return Outcome(await run.journal.commit(plan))
