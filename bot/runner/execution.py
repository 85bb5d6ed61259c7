"""Send a committed plan's actions, so that a comment is never posted twice."""

from msgspec.structs import replace

from bot.model import DAY, Report, Task
from bot.model.errors import GitHubError, PermanentError, TransientError
from bot.runner.attempts import Attempt, Outcome, Wait, retry_after
from bot.runner.ports import Journal, Writer


async def execute(report: Report, writer: Writer, journal: Journal, attempt: Attempt) -> Outcome:
    """Do all that can be done now. An action that fails does not hold up the independent ones."""
    waits: list[Wait] = []
    for task in report.tasks:
        if task.state != "pending" or _is_blocked(task, report):
            continue
        if task.unsure_until:
            waits.append(_wait_for_listing(task, attempt))
            continue
        if dropped := _dropped(task, report, attempt):
            report = report.with_task(task, dropped)
            continue
        sent, wait = await _send(task, report, writer, journal, attempt)
        report = report.with_task(task, sent)
        if wait and wait.rate_limited:
            return Outcome(report, wait)
        if wait:
            waits.append(wait)
    if waits:
        first = min(waits, key=lambda wait: wait.until)
        return Outcome(report, Wait(first.why, first.until, any(wait.counts for wait in waits)))
    failures = (f"{t.action.name}: {t.note}" for t in report.tasks if t.state == "failed")
    return Outcome(report, error="; ".join(failures))


def _is_blocked(task: Task, report: Report) -> bool:
    """Whether another task must be finished first."""
    if task.action.waits_for_all:
        return any(other.state == "pending" for other in report.tasks if other is not task)
    comment = report.comment
    return task.action.needs_comment and comment is not None and comment.state == "pending"


def _wait_for_listing(task: Task, attempt: Attempt) -> Wait:
    """The next attempt looks for the comment again: see `resume`."""
    next_look = attempt.now() + max(2, attempt.settle_seconds / 4)
    return Wait("waiting to see whether the comment arrived", min(task.unsure_until, next_look))


def _dropped(task: Task, report: Report, attempt: Attempt) -> Task | None:
    """The task's final state, if it must not be sent."""
    if attempt.dry_run:
        return task.skipped("FOLLOWUP_DRY_RUN is on")
    if task.action.needs_comment and (comment := report.comment) and comment.state != "done":
        why = "the comment that explains it was not delivered"
        return task.failed(why) if comment.state == "failed" else task.skipped(why)
    if task.is_comment and attempt.now() - attempt.received > DAY:
        return task.failed("the reply is over a day old, and was dropped")
    return None


async def _send(
    task: Task, report: Report, writer: Writer, journal: Journal, attempt: Attempt
) -> tuple[Task, Wait | None]:
    """Returns the task's new state, and when to try again if it is still pending."""
    try:
        await writer.prepare()
        if task.is_comment:
            # If this process dies during the request, the next must know that it may have arrived.
            deadline = attempt.now() + attempt.write_timeout + attempt.settle_seconds
            await journal.save(report.with_task(task, replace(task, unsure_until=deadline)))
        comment_id = await writer.send(task.action)
    except GitHubError as error:
        return _after_error(task, error, attempt)
    return task.done(attempt.now(), comment_id), None


def _after_error(task: Task, error: GitHubError, attempt: Attempt) -> tuple[Task, Wait | None]:
    if task.is_comment and isinstance(error, TransientError) and error.unsure:
        task = replace(task, unsure_until=attempt.now() + attempt.settle_seconds)
    if wait := retry_after(error, attempt):
        return task, wait
    if isinstance(error, PermanentError) and (
        error.read_only or (error.gone and task.action.needs_target)
    ):
        return task.skipped(str(error)), None
    return task.failed(str(error)), None
