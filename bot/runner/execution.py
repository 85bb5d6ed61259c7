"""Send a committed plan's actions, so that a comment is never posted twice."""

from msgspec.structs import replace

from bot.model import DAY, Report, Task
from bot.model.errors import GitHubError, PermanentError, TransientError
from bot.runner.attempts import Attempt, Outcome, Wait, retry_after
from bot.runner.checking import Checker
from bot.runner.ports import Journal, Writer


async def execute(
    report: Report,
    writer: Writer,
    journal: Journal,
    attempt: Attempt,
    checker: Checker | None = None,
) -> Outcome:
    """Do all that can be done now. An action that fails does not hold up the independent ones."""
    waits: list[Wait] = []
    for stored in report.tasks:
        if stored.state != "pending" or _is_blocked(stored, report):
            continue
        task = stored
        try:
            if checker:
                task = await checker.check(task, report)
        except GitHubError as error:
            task, wait = _after_error(task, error, attempt)
        else:
            task, wait = await _run(task, report.with_task(stored, task), writer, journal, attempt)
        report = report.with_task(stored, task)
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
        return len(report.pending) > 1
    comment = report.comment
    return task.action.waits_for_comment and comment is not None and comment.state == "pending"


async def _run(
    task: Task, report: Report, writer: Writer, journal: Journal, attempt: Attempt
) -> tuple[Task, Wait | None]:
    """Returns the task's new state, and when to try again if it is still pending."""
    now = attempt.now
    if task.state != "pending":
        return task, None
    if task.unsure_until:  # the next attempt looks for it again, in checking.py
        next_look = min(task.unsure_until, now() + max(2, attempt.settle_seconds / 4))
        return task, Wait("waiting to see whether the comment arrived", next_look)
    if dropped := _dropped(task, report, attempt):
        return dropped, None
    try:
        await writer.prepare(report.next_writes if task.is_comment else 1)
        if task.is_comment:
            # If this process dies during the request, the next must know that it may have arrived.
            deadline = now() + attempt.write_timeout + attempt.settle_seconds
            await journal.save(report.with_task(task, replace(task, unsure_until=deadline)))
        comment_id = await writer.send(task.action)
    except GitHubError as error:
        if task.is_comment and isinstance(error, TransientError) and error.unsure:
            task = replace(task, unsure_until=now() + attempt.settle_seconds)
        return _after_error(task, error, attempt)
    return task.done(now(), comment_id), None


def _dropped(task: Task, report: Report, attempt: Attempt) -> Task | None:
    """The task's final state, if it must not be sent."""
    if attempt.dry_run:
        return task.skipped("FOLLOWUP_DRY_RUN is on")
    if task.action.waits_for_comment and (comment := report.comment) and comment.state != "done":
        why = "the comment that explains it was not delivered"
        return task.failed(why) if comment.state == "failed" else task.skipped(why)
    if task.is_comment and attempt.now() - attempt.received > DAY:
        return task.failed("the reply is over a day old, and was dropped")
    return None


def _after_error(task: Task, error: GitHubError, attempt: Attempt) -> tuple[Task, Wait | None]:
    if wait := retry_after(error, attempt):
        return task, wait
    if isinstance(error, PermanentError) and (
        error.read_only or error.was_deleted or (error.gone and task.action.needs_target)
    ):
        return task.skipped(str(error)), None
    return task.failed(str(error)), None
