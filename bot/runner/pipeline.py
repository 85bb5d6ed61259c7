"""The steps of one attempt at an event, in order."""

from bot.model import Event, Report
from bot.model.codec import deep_copy
from bot.model.errors import GitHubError
from bot.model.queries import Source
from bot.rules import RuleSet
from bot.runner.attempts import Attempt, Outcome
from bot.runner.execution import execute
from bot.runner.ports import Journal, Writer
from bot.runner.resolve import decide, resume


async def process(
    event: Event,
    rules: RuleSet,
    source: Source,
    writer: Writer,
    journal: Journal,
    attempt: Attempt,
) -> Outcome:
    """Plan the event and commit the plan, or take up the stored plan. Then send its actions."""
    try:
        if journal.report is None:
            plan = await decide(event, rules, journal.ledger, source, attempt)
            report = await journal.commit(plan)
        else:
            report = await resume(event, journal.report, journal.ledger, source, attempt)
    except GitHubError as error:
        return Outcome.of_error(error, journal.report, attempt)
    outcome = await execute(report, writer, journal, attempt)
    await _record_checklist(event, outcome.report, journal)
    return outcome


async def _record_checklist(event: Event, report: Report, journal: Journal) -> None:
    """If the reply holds an ask's checklist, the ledger needs the id that GitHub gave it."""
    comment_id = report.comment.comment_id if report.comment else 0
    if not comment_id:
        return
    ledger = deep_copy(journal.ledger)
    if (ask := ledger.live.ask_under(event.key)) and ask.comment_id != comment_id:
        ask.comment_id = comment_id
        await journal.save(report, ledger)
