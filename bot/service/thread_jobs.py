"""Give an event or a wakeup to the runner, with GitHub and the database."""

import dataclasses
from collections.abc import Callable
from typing import TypeVar

from msgspec.structs import replace

from bot import runner
from bot.github.discussion_source import source_for
from bot.model import Event, Repository, Thread, ThreadWork, Wakeup
from bot.model.errors import GitHubError
from bot.model.queries import Sources
from bot.rules import RuleSet
from bot.runner import Outcome
from bot.runner.deciding import is_late
from bot.service.job_run import JobRun, RepositoryLost
from bot.service.paced_writer import PacedWriter
from bot.service.repository_rules import InForce

T = TypeVar("T")

_SHORT = 10_000  # characters


async def handle_thread(run: JobRun, queued: ThreadWork) -> Outcome:
    context, work = run.context, await _up_to_date(run, queued)
    uses_server_rules = False

    async def load_rules() -> RuleSet:
        nonlocal uses_server_rules
        in_force = await _rules_in_force(run, work.repository)
        uses_server_rules = in_force.rules is run.rules.server.rules
        run.rules_problem = in_force.problem
        return in_force.rules

    async def compute(engine: Callable[[], T], length: int) -> T:
        """Handing work to a thread costs more than planning a short text with trusted rules."""
        if uses_server_rules and length < _SHORT:
            return engine()
        return await context.cpu_pool.run(work.repository.installation, engine)

    attempt = dataclasses.replace(run.attempt, compute=compute)
    source = source_for(context.installation(work.repository), work, may_lag=attempt.is_young)
    writer = PacedWriter(context, work, run.turn)
    received, began = run.job.received, context.now()
    sources = Sources(
        source,
        lambda: run.indexes.finder(work.repository, received),
        lambda: context.llm.picker(work, received, began, run.out_of_slot),
    )
    outcome = await runner.process(work, load_rules, sources, writer, run.journal, attempt)
    run.thread = source.latest
    return outcome


async def _up_to_date(run: JobRun, work: ThreadWork) -> ThreadWork:
    if isinstance(work, Wakeup) or run.journal.report or is_late(work, run.attempt):
        try:
            work = await run.under_current_name(work)
        except RepositoryLost:
            if run.journal.report:
                raise
            return Event(work.key, "gone", work.repository, Thread(work.number), at=work.at)
    # A payload shows that a bot changed a label, but not whether that bot is this App.
    if isinstance(work, Event) and work.label and await run.context.app.is_me(work.actor):
        return replace(work, actor=replace(work.actor, this_app=True))
    return work


async def _rules_in_force(run: JobRun, repository: Repository) -> InForce:
    try:
        return await run.rules.current(repository, run.job.rules_revision)
    except GitHubError:
        if run.journal.report is None:
            raise
        return await run.rules.stored(repository)  # which will do for finishing a stored plan
