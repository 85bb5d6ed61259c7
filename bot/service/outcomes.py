"""Put the outcome of an attempt back in the queue, and into the log and the metrics."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace
from sqlalchemy import Connection

from bot.model import Report, Step, ThreadWork, Wakeup
from bot.runner import Outcome, Wait
from bot.service.job_run import JobRun
from bot.service.telemetry import log
from bot.store import pacing, queue, scorecard


async def record_outcome(run: JobRun, outcome: Outcome) -> None:
    _count(run, outcome.report)
    if outcome.wait:
        await _postpone(run, outcome.report, outcome.wait)
    else:
        await _conclude(run, outcome.report, outcome.error)


def _count(run: JobRun, report: Report) -> None:
    """Update the metrics with what this attempt has added to the stored report."""
    metrics, before = run.context.metrics, run.job.report
    if before is None:
        for step in report.trace:
            if step.fired and step.rule:
                metrics.fired.labels(step.rule, "shadow" if step.shadow else "live").inc()
    replied_before = before and before.comment and before.comment.done_at
    if report.comment and report.comment.done_at and not replied_before:
        metrics.time_to_reply.observe(report.comment.done_at - run.job.received)


async def _postpone(run: JobRun, report: Report, wait: Wait) -> None:
    job, database = run.job, run.context.database
    if wait.is_for_all:
        await database.run_brief(pacing.park, job.work.repository.installation, wait.until)
    postponing = partial(
        queue.postpone, job=job, until=wait.until, why=wait.why, counts=wait.counts
    )
    await database.run_brief(_store, run, postponing, report)
    seconds = round(wait.until - run.context.now(), 1)
    log.info("postponed", why=wait.why, seconds=seconds, attempt=job.attempts)


async def _conclude(run: JobRun, report: Report, error: str) -> None:
    result = "failed" if error else _result(report)
    if run.rules_problem:
        report = replace(report, trace=[Step("", False, run.rules_problem), *report.trace])
    concluding = partial(queue.conclude, job=run.job, outcome=result, error=error)
    await run.context.database.run_brief(_store, run, concluding, report)
    run.context.metrics.events(result).inc()
    (log.error if error else log.info)(
        result,
        rules=report.rules,
        actions=[task.action.name for task in report.tasks if task.state == "done"],
        why=error or "; ".join(step.why for step in report.trace if not step.rule),
    )


def _store(
    connection: Connection, run: JobRun, end_attempt: Callable[..., None], report: Report
) -> None:
    """A job whose plan was not committed is stored without one, and planned again."""
    if run.job.was_held_up:
        queue.note_held_up(connection, run.job, run.context.now())
    end_attempt(connection, report=report if run.journal.report is not None else None)
    if isinstance(event := run.job.work, ThreadWork):
        scorecard.record_delivered(connection, event, report.delivered, run.context.now())
        if isinstance(event, Wakeup) and run.thread:
            queue.name_thread(connection, run.job, run.thread)


def _result(report: Report) -> str:
    if any(task.state == "done" for task in report.tasks):
        return "acted"
    return "shadow" if any(step.fired and step.shadow for step in report.trace) else "quiet"
