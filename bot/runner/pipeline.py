"""The steps of one attempt at an event, in order."""

from bot.engine import reducer
from bot.model import Report, ThreadWork
from bot.model.errors import GitHubError
from bot.model.queries import Sources
from bot.runner.attempts import Attempt, Outcome
from bot.runner.deciding import decide, is_late
from bot.runner.execution import execute
from bot.runner.fetching import Fetcher
from bot.runner.ports import Journal, LoadRules, Writer
from bot.runner.resumption import Resumption


async def process(
    work: ThreadWork,
    load_rules: LoadRules,
    sources: Sources,
    writer: Writer,
    journal: Journal,
    attempt: Attempt,
) -> Outcome:
    """Plan the event and commit the plan, or take up the stored plan. Then send its actions."""
    report, fetcher = journal.report, Fetcher(sources, attempt)
    is_delayed = report is not None or is_late(work, attempt)
    if report is None:
        try:
            plan = await decide(work, await load_rules(), journal.ledger, fetcher)
        except GitHubError as error:
            return Outcome.of_error(error, None, attempt)
        report = await journal.commit(plan)
    resumption = Resumption(work, load_rules, journal.ledger, fetcher) if is_delayed else None
    outcome = await execute(report, writer, journal, attempt, resumption)
    await _record_delivery(work.key, outcome.report, journal)
    return outcome


async def _record_delivery(key: str, report: Report, journal: Journal) -> None:
    """If the reply holds an ask's checklist, the ledger needs the id that GitHub gave it."""
    comment_id = report.comment.comment_id if report.comment else 0
    if comment_id and journal.ledger.live.ask_under(key):
        ledger = journal.ledger.copy()
        reducer.checklist_posted(ledger.live, key, comment_id)
        await journal.save(report, ledger)
