"""Handle the job's event, or sweep its repository, through the service's own runner.

The search and the language model are imported only for rules that use them.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from bot import runner
from bot.engine.relevance import relevance
from bot.github.discussion_source import source_for
from bot.github.session import open_session
from bot.github.transport import Server
from bot.model import MINUTE, Event, Ledger, Plan, Relevance, Report, ThreadWork, Wakeup
from bot.model.errors import GitHubError
from bot.model.hits import Finder
from bot.model.queries import Sources
from bot.model.questions import NO_MODEL
from bot.repositories.sweep import Progress, Sweep
from bot.rules import RuleSet
from bot.rules.ruleset import NO_RULES
from bot.runner import Attempt, Outcome
from bot.runner.attempts import API_LAG
from bot.runner.deciding import decide
from bot.runner.fetching import Fetcher
from bot.runner.unsaved_journal import UnsavedJournal
from bot.workflow import job_rules
from bot.workflow.coverage import why_not_covered
from bot.workflow.job import Job
from bot.workflow.sweep_notes import SweepNotes
from bot.workflow.token import LONGEST_WAIT, WorkflowClient, WorkflowWriter

if TYPE_CHECKING:
    from bot.workflow.cached_index import CachedIndex
    from bot.workflow.run_picker import RunPicker

ATTEMPTS = 5
FIRST_RUN_WITHIN = 10 * MINUTE  # of its event
MOST_FAILURES = 3  # threads of one sweep; after that the cause is hardly a thread's own


@dataclass(slots=True)
class Results:
    rules: RuleSet = NO_RULES
    outcomes: list[tuple[ThreadWork, Outcome]] = field(default_factory=list)
    sweep: Progress | None = None
    should_save_cache: bool = False
    error: str = ""  # that ended a sweep

    @property
    def errors(self) -> list[str]:
        failed = [f"#{event.number}: {out.error}" for event, out in self.outcomes if out.error]
        return [*failed, self.error] if self.error else failed


async def run_job(
    job: Job, server: Server, rules: Path | None, tell: Callable[[str], None]
) -> Results:
    """`tell` is given a line for the job's log."""
    client = WorkflowClient(server, job.token, job.former_login, tell)
    loaded = await job_rules.load(job, client, rules)
    if not (job.llm and loaded.model_rules):
        return await _Pass(job, client, loaded, None, tell).run()
    from bot.llm.exchange import Client
    from bot.workflow.run_picker import RunPicker

    async with open_session(job.llm.url) as session:
        picker = RunPicker(Client(session, job.llm), server.now)
        return await _Pass(job, client, loaded, picker, tell).run()


class _Pass:
    def __init__(
        self,
        job: Job,
        client: WorkflowClient,
        rules: RuleSet,
        picker: RunPicker | None,
        tell: Callable[[str], None],
    ) -> None:
        self._picker = picker
        self._tell = tell
        self.results = Results(rules)
        self._job = job
        self._client = client
        self._thread_client = client.without_waiting()
        self._rules = rules

    @cached_property
    def _index(self) -> CachedIndex:
        from bot.workflow.cached_index import CachedIndex

        return CachedIndex(self._job, self._thread_client, self._rules.docs, self._tell)

    def _finder(self) -> Finder:
        return self._index.finder()

    async def run(self) -> Results:
        if self._job.event:
            await self._handle_event(self._job.event)
        elif self._job.is_sweep:
            await self._sweep()
            if self._rules.searching_rules(has_model=bool(self._picker)) and not self._job.dry_run:
                self.results.should_save_cache |= await self._index.build()
        return self.results

    async def _handle_event(self, event: Event) -> None:
        if not (why := why_not_covered(event, self._rules)):
            outcome = await self._handle(event)
            # A token that may not read this kind of thread has asked nothing there.
            is_refused = "not accessible by integration" in outcome.error
            if not is_refused or relevance(event, self._rules) is Relevance.SOME:
                return
            why = "no rule matches, and the token may not read this thread"
        self.results.outcomes = [(event, Outcome(Report.of(Plan.nothing(why))))]

    async def _sweep(self) -> None:
        notes = SweepNotes(self._job)
        read_before = notes.load()
        sweep = Sweep(self._client, self._job.repository, self._rules, read_before=read_before)
        self.results.sweep = sweep.progress
        try:
            await sweep.find_clocks()
            await sweep.find_idle()
            await sweep.act(self._examine)
        except GitHubError as error:
            self.results.error = str(error)
        if not (sweep.progress.is_complete or self._job.dry_run):
            self.results.should_save_cache = notes.save(read_before)

    async def _examine(self, event: Wakeup) -> bool:
        outcome = await self._handle(event)
        if len(self.results.errors) >= MOST_FAILURES:
            raise GitHubError(f"the sweep stopped after {MOST_FAILURES} threads had failed")
        # A write that leaves no entry is no update, so every sweep finds its thread again.
        return any(task.action.leaves for task in outcome.report.tasks)

    async def _handle(self, event: ThreadWork) -> Outcome:
        server = self._client.server
        journal, received, failures = UnsavedJournal(Ledger(is_unread=True)), server.now(), 0
        while True:
            attempt = Attempt(
                now=server.now,
                received=received,
                number=1 + failures,
                most=ATTEMPTS,
                is_stateless=True,
                known_since=event.at if self._is_first_run(event, received) else math.inf,
                is_young=isinstance(event, Event) and server.now() - event.at < API_LAG,
                write_timeout=server.timeout,
                settle_seconds=self._job.settle_seconds,
            )
            outcome = await self._try(event, journal, attempt)
            if not (wait := outcome.wait):
                break
            failures += wait.counts or wait.is_for_all
            if wait.rate_limited and (
                wait.until - server.now() > LONGEST_WAIT or failures >= ATTEMPTS
            ):
                outcome = Outcome(outcome.report, error=wait.why)
                break
            seconds = wait.until - server.now()
            self._tell(f"#{event.number}: {wait.why}; waiting {seconds:.0f} s.")
            await server.sleep(seconds)
        self.results.outcomes.append((event, outcome))
        return outcome

    def _is_first_run(self, event: ThreadWork, started: float) -> bool:
        """Outside Actions nothing tells of a repeat, so there a late run is taken for one."""
        attempt = self._job.run_attempt
        is_first = attempt == "1" if attempt else started - event.at < FIRST_RUN_WITHIN
        return is_first and isinstance(event, Event)

    async def _try(self, event: ThreadWork, journal: UnsavedJournal, attempt: Attempt) -> Outcome:
        name, client = self._job.repository.name, self._thread_client
        source = source_for(client, event, may_lag=attempt.is_young)
        sources = Sources(source, self._finder, lambda: self._picker or NO_MODEL)
        if self._picker:
            self._picker.begin_attempt(attempt.received)
        if self._job.dry_run:
            try:
                fetcher = Fetcher(sources, attempt, journal)
                plan = await decide(event, self._rules, journal.ledger, fetcher)
                return Outcome(Report.of(plan))
            except GitHubError as error:
                return Outcome.of_error(error, None, attempt)
        writer = WorkflowWriter(client, name, event, paced=self._job.pacing)
        outcome = await runner.process(event, self._load_rules, sources, writer, journal, attempt)
        if journal.report is not None:
            await journal.save(outcome.report)
        return outcome

    async def _load_rules(self) -> RuleSet:
        return self._rules
