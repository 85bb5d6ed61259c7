"""The steps of one attempt at an event, in order."""

from bot.model import Event, Report, ThreadWork
from bot.model.errors import GitHubError
from bot.model.queries import Source
from bot.runner.attempts import Attempt, Outcome
from bot.runner.execution import execute
from bot.runner.ports import Journal, LoadRules, Writer
from bot.runner.resolve import as_event, decide, is_late
from bot.runner.resumption import Resumption


async def process(
    work: ThreadWork,
    load_rules: LoadRules,
    source: Source,
    writer: Writer,
    journal: Journal,
    attempt: Attempt,
) -> Outcome:
    """Plan the event and commit the plan, or take up the stored plan. Then send its actions."""
    event, report = as_event(work), journal.report
    may_be_outdated = report is not None or is_late(event, attempt)
    if report is None:
        try:
            plan = await decide(event, await load_rules(), journal.ledger, source, attempt)
        except GitHubError as error:
            return Outcome.of_error(error, None, attempt)
        report = await journal.commit(plan)
    resumption = (
        Resumption(event, load_rules, journal.ledger, source, attempt) if may_be_outdated else None
    )
    outcome = await execute(report, writer, journal, attempt, resumption)
    await _record_checklist(event, outcome.report, journal)
    return outcome


async def _record_checklist(event: Event, report: Report, journal: Journal) -> None:
    """If the reply holds an ask's checklist, the ledger needs the id that GitHub gave it."""
    comment_id = report.comment.comment_id if report.comment else 0
    if not comment_id:
        return
    ledger = journal.ledger.copy()
    if (ask := ledger.live.ask_under(event.key)) and ask.comment_id != comment_id:
        ask.comment_id = comment_id
        await journal.save(report, ledger)
