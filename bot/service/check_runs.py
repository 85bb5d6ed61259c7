"""Review a changed rules file, and post the check run that reports on it.

The file comes from anyone who can open a pull request. It is only ever simulated.
"""

import asyncio
from contextlib import suppress
from time import monotonic
from typing import Literal

from bot.model import RULES_PATH, Label, Plan, Repository, RulesProposed, RulesPushed
from bot.model.actions import Annotation, CreateCheckRun
from bot.model.errors import TransientError
from bot.replay.backtest import Backtest
from bot.replay.differences import Difference
from bot.replay.download import recent_threads
from bot.replay.history import History
from bot.replay.regulars import Regulars
from bot.replay.review import Review, review
from bot.repositories import inheritance
from bot.rules import Fault, RulesError, RuleSet
from bot.rules.quoting import as_code, as_prose
from bot.runner import Outcome, execute
from bot.service.job_run import JobRun
from bot.service.paced_writer import PacedWriter
from bot.service.repository_rules import InForce, RepositoryRules
from bot.service.service_context import ServiceContext

THREADS = 50
SECONDS = 20  # for each of: the examples, fetching the threads, and the backtest
MEGABYTES = 20  # for the compiled rules
SPARE_QUOTA = 1_000  # with fewer API requests left, the backtest is skipped

_MAX_ANNOTATIONS = 50
_ONE_AT_A_TIME = "checks"  # all checks share one thread, so that replies always find a free one


async def handle_rules_file(run: JobRun, work: RulesProposed | RulesPushed) -> Outcome:
    is_young, report = run.attempt.is_young, run.journal.report
    if report or not is_young:
        work = await run.under_current_name(work)
    if report is None:
        plan = await _plan_check(run.context, run.rules, work, may_lag=is_young)
        report = await run.journal.commit(plan)
    return await execute(report, PacedWriter(run.context, work, run.turn), run.journal, run.attempt)


async def _plan_check(
    context: ServiceContext,
    repository_rules: RepositoryRules,
    work: RulesProposed | RulesPushed,
    *,
    may_lag: bool,
) -> Plan:
    repository = work.repository
    installation = context.installation(repository)
    proposed = isinstance(work, RulesProposed)
    in_force = await repository_rules.current(repository, was_pushed=not proposed)
    if not proposed and not in_force.rulebook.faults:
        return Plan.nothing("the rules were reloaded")
    if not (await installation.may("checks") and await installation.may("contents")):
        return Plan.nothing("no check run: it needs the Checks and Contents permissions")
    reads = context.reads(repository)
    if work.number and not await reads.changes_file(work.number, RULES_PATH):
        return Plan.nothing("the rules file is not changed")
    if not (found := await _review(context, repository_rules, in_force, work)):
        if proposed and work.number and may_lag:
            raise TransientError("the pull request's rules file is not found yet")
        return Plan.nothing("this commit has no rules file")
    warnings: list[Fault] = []
    sections = [_listed("Faults", found.faults)]
    if found.rules:
        warnings = found.warnings + _absent_labels(found.rules, await reads.labels())
        sections += [_listed("Warnings", warnings), f"### Examples\n{found.examples.summary}"]
        sections.append(await _backtest(context, repository, in_force.rules, found.rules))
    else:
        sections.append("While the file does not load, the last good rules stay in force.")
    own = inheritance.file_name(repository.name)
    annotations = [_annotation(fault, "failure") for fault in found.faults if fault.at.file == own]
    annotations += [_annotation(fault, "warning") for fault in warnings if fault.at.file == own]
    run = CreateCheckRun(
        commit=work.commit,
        passed=not found.faults,
        title=found.summary,
        summary="\n\n".join(filter(None, sections))[:60_000],
        annotations=tuple(annotations[:_MAX_ANNOTATIONS]),
    )
    plan = Plan.nothing(f"the rules file was checked: {found.summary}")
    plan.actions = [] if context.settings.dry_run else [run]
    return plan


async def _review(
    context: ServiceContext,
    repository_rules: RepositoryRules,
    in_force: InForce,
    work: RulesProposed | RulesPushed,
) -> Review | None:
    repository = work.repository
    in_use = {source.repository.casefold() for source in in_force.rulebook.sources or ()}

    async def may_read(name: str) -> bool:
        """A stranger's pull request must not make the check quote a private repository."""
        pushed = isinstance(work, RulesPushed)
        return (
            pushed or name.casefold() in in_use or await context.reads(repository, name).is_public()
        )

    def run() -> Review:
        deadline = monotonic() + SECONDS
        files = inheritance.files_of(sources, repository_rules.server.file)
        return review(files, lambda: monotonic() > deadline, MEGABYTES)

    fetcher = context.fetcher(repository)
    try:
        if not (first := await fetcher.file(repository.name, work.commit)):
            return None
        sources = await fetcher.with_ancestors(first, may_read)
    except RulesError as error:
        return Review(error.faults, None)
    return await context.cpu_pool.run(_ONE_AT_A_TIME, run)


def _absent_labels(rules: RuleSet, existing: set[Label]) -> list[Fault]:
    return [
        Fault(at, f"the repository has no label {name!r}; create it, or correct the spelling")
        for name, at in rules.absent_labels(existing)
    ]


def _annotation(fault: Fault, level: Literal["failure", "warning"]) -> Annotation:
    return Annotation(fault.at.line, level, fault.message[:2000])


def _listed(heading: str, faults: list[Fault]) -> str:
    lines = [f"- `{as_code(str(fault.at))}`: {as_prose(fault.message)}" for fault in faults[:50]]
    return "\n".join([f"### {heading}", *lines]) if lines else ""


async def _backtest(
    context: ServiceContext, repository: Repository, old: RuleSet, new: RuleSet
) -> str:
    if context.installation(repository).quota.is_below(SPARE_QUOTA):
        return "### Backtest\nSkipped, to leave the remaining API quota for replies."
    histories = []
    with suppress(TimeoutError, TransientError):  # use the threads fetched so far
        async with asyncio.timeout(SECONDS):
            reads = context.reads(repository, cached=False)
            async for issue, comments in recent_threads(reads, THREADS, most_comments=100):
                histories.append(History.of(issue, comments))
    regulars = Regulars(history.thread for history in histories)
    test = Backtest(new, context.now(), repository, regulars)
    change = Difference(Backtest(old, context.now(), repository, regulars), test)

    def run() -> None:
        deadline = monotonic() + SECONDS
        for history in histories:
            if monotonic() < deadline:
                change.add(history, test.add(history))

    await context.cpu_pool.run(_ONE_AT_A_TIME, run)
    lines = ["### Backtest on recent threads", change.summary]
    for heading, threads in change.by_kind.items():
        lines += [f"\n**{heading}**"] if threads else []
        for each in threads:
            rules = ", ".join(f"`{rule}`" for rule in each.rules[:5])
            lines.append(f"- #{each.thread.number} {as_prose(each.thread.title)} ({rules})")
    return "\n".join([*lines, "", change.old.caveat])
