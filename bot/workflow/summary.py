"""What a run did and why, as Markdown for the job's summary and its log."""

from collections.abc import Iterator
from math import ceil

from bot.engine.wording import without_footer
from bot.model import DAY, Report, Task, ThreadWork
from bot.model.actions import PostComment
from bot.reading.document import Document
from bot.replay.highlights import document_of
from bot.replay.reasons import reasons
from bot.repositories.sweep import MOST_ACTED, Progress
from bot.rules.quoting import as_code, as_prose, one_line
from bot.runner import Outcome
from bot.runner.remedies import remedy
from bot.workflow.job import Job
from bot.workflow.one_pass import Results

_REASONS_SHOWN = 30
_SPARED_SHOWN = 20  # threads of a sweep


def summary(job: Job, results: Results) -> str:
    parts = ["## Followup"]
    if job.dry_run:
        parts.append("This is a dry run: nothing was sent.")
    if results.sweep:
        parts.append(_of_sweep(results.sweep, job))
    elif not results.outcomes:
        parts.append(f"No rule can act on this `{as_code(job.event_name)}` event.")
    document = (
        document_of(job.event.comment, job.event.thread, results.rules) if job.event else None
    )
    spared = []
    for event, outcome in results.outcomes:
        if not results.sweep or outcome.report.rules or outcome.report.tasks or outcome.error:
            parts += _of_thread(event, outcome, job, document)
        else:
            spared.append((event, outcome.report))
    if spared:
        which = f", the first {_SPARED_SHOWN}" if len(spared) > _SPARED_SHOWN else ""
        items = (_of_spared(event, report, job) for event, report in spared[:_SPARED_SHOWN])
        parts += [f"### Read and left alone{which}", "\n".join(items)]
    if results.error:
        parts.append(f"**Failed:** {as_prose(results.error)}")
    return "\n\n".join(parts) + "\n"


def _of_sweep(progress: Progress, job: Job) -> str:
    acted = "would act" if job.dry_run else "acted"
    text = (
        f"Threads in which a wait may be over: {progress.found:,}. "
        f"The sweep read {progress.examined} and {acted} on {progress.acted}."
    )
    if progress.why_no_discussions:
        fix = "the job needs `discussions: write`"
        text += f" Discussions were left out ({as_prose(progress.why_no_discussions)}); {fix}."
    if progress.is_complete:
        return text
    text += f" It acts on at most {MOST_ACTED}; the next run goes on with the others."
    if progress.unread and progress.examined:
        sweeps = ceil(progress.unread / progress.examined)
        days = ceil(sweeps * progress.since_last / DAY)
        time = f", or about {days:,} d on this schedule" if days else ""
        text += f" No sweep has read {progress.unread:,} of them yet."
        text += f" A full pass takes {sweeps:,} more runs{time}."
    if progress.is_listed_in_part:
        text += " There are more threads than one run can list, so a pass takes longer still."
    return text


def _of_thread(
    event: ThreadWork, outcome: Outcome, job: Job, document: Document | None
) -> Iterator[str]:
    report = outcome.report
    yield f"### {job.repository.name}#{event.number}"
    done = [f"- {_of_task(task, job)}" for task in report.tasks]
    done += [f"- Shadow mode, not sent: `{as_code(action)}`" for action in report.shadow_actions]
    if outcome.error:
        done.append(f"- **Failed:** {as_prose(outcome.error)}. {remedy(outcome.error)}")
    yield "\n".join(done) or "Nothing to do."
    if report.comment and isinstance(report.comment.action, PostComment):
        yield _quoted(report.comment.action.body)
    if report.shadow_reply:
        yield from ("In shadow mode:", _quoted(report.shadow_reply))
    if report.trace:
        yield "Why:"
        yield "\n".join(_reasons(report, document))


def _of_spared(event: ThreadWork, report: Report, job: Job) -> str:
    why = (f"  {reason}" for reason in _reasons(report, None))
    return "\n".join([f"- {job.repository.name}#{event.number}", *why])


def _quoted(reply: str) -> str:
    lines = without_footer(reply).strip().splitlines()
    return "\n".join(f"> {line}".rstrip() for line in lines if not line.startswith("<!--"))


def _of_task(task: Task, job: Job) -> str:
    states = {"pending": "Would send" if job.dry_run else "Not sent", "done": "Sent"}
    note = f" ({as_prose(task.note)})" if task.note else ""
    return f"{states.get(task.state, task.state.title())}: `{as_code(str(task.action))}`{note}"


def _reasons(report: Report, document: Document | None) -> Iterator[str]:
    for reason in reasons(report.trace, document)[:_REASONS_SHOWN]:
        verdict = "fired" if reason.fired else "was quiet"
        mode = " in shadow mode" if reason.shadow else ""
        rules = f"`{reason.rules}` {verdict}{mode}: " if reason.rules else ""
        words = ", ".join(f"`{as_code(one_line(text))}`" for text in reason.matched)
        yield f"- {rules}{as_prose(reason.why)}{f'. It matched {words}' if words else ''}"
