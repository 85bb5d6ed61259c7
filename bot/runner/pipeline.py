"""The steps of one attempt at an event, in order."""

from bot.engine.reducer import record_delivery
from bot.model import ThreadWork
from bot.model.errors import GitHubError
from bot.model.queries import Sources
from bot.runner.attempts import Attempt, Outcome
from bot.runner.checking import Checker
from bot.runner.deciding import decide, is_late
from bot.runner.execution import execute
from bot.runner.fetching import Fetcher
from bot.runner.ports import Journal, LoadRules, Writer


async def process(
    work: ThreadWork,
    load_rules: LoadRules,
    sources: Sources,
    writer: Writer,
    journal: Journal,
    attempt: Attempt,
) -> Outcome:
    """Plan the event and commit the plan, or take up the stored plan. Then send its actions."""
    report = journal.report
    is_delayed = report is not None or is_late(work, attempt)
    fetcher = Fetcher(sources, attempt, journal)
    if report is None:
        try:
            plan = await decide(work, await load_rules(), journal.ledger, fetcher)
        except GitHubError as error:
            return Outcome.of_error(error, None, attempt)
        report = await journal.commit(plan)
        is_delayed |= fetcher.has_waited_for_model
    needs_check = is_delayed or any(task.action.is_hard_to_undo for task in report.tasks)
    checker = Checker(work, load_rules, journal.ledger, fetcher) if needs_check else None
    outcome = await execute(report, writer, journal, attempt, checker)
    if needs_check or journal.ledger.live.ask_under(work.key):
        ledger = journal.ledger.copy()
        record_delivery(ledger.live, work.key, outcome.report)
        if ledger != journal.ledger:
            await journal.save(outcome.report, ledger)
    return outcome
