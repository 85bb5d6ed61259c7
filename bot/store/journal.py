"""The `Journal` of a leased job. Each method raises `LeaseLost` if the job is no longer ours."""

from typing import Any

from msgspec.structs import replace
from sqlalchemy import Connection

from bot.model import Ledger, Now, Plan, Report, ThreadWork, Wakeup
from bot.store import queue, scorecard, thread_records
from bot.store.database import Database
from bot.store.queue import Job


class SqlJournal:
    def __init__(self, database: Database, job: Job, now: Now) -> None:
        self.ledger = job.ledger
        self.report = job.report
        self.answers = dict(job.answers)
        self._database = database
        self._job = job
        self._now = now

    async def keep_answer(self, key: str, answer: Any) -> None:
        self.answers[key] = answer
        await self._database.run_brief(queue.save_answers, self._job, self.answers)

    async def commit(self, plan: Plan) -> Report:
        work = self._job.work
        # Taking a due clock cleared the thread's due time. Saving the ledger sets the next one.
        ledger = plan.ledger or (self.ledger if isinstance(work, Wakeup) else None)

        def commit(connection: Connection) -> Report:
            report = Report.of(plan)
            if plan.undone and isinstance(work, ThreadWork):
                undid = scorecard.record_undone(connection, work, plan.undone, self._now())
                report = replace(report, undid=undid)
            self._save(connection, report, ledger)
            thread_records.tally(connection, work.repository, plan.tallies, self._now())
            return report

        report = await self._database.run_brief(commit)
        self.report, self.ledger = report, ledger or self.ledger
        return report

    async def save(self, report: Report, ledger: Ledger | None = None) -> None:
        await self._database.run_brief(self._save, report, ledger)
        self.report, self.ledger = report, ledger or self.ledger

    def _save(self, connection: Connection, report: Report, ledger: Ledger | None) -> None:
        queue.save(connection, self._job, report)
        if ledger and isinstance(self._job.work, ThreadWork):
            thread_records.save(connection, self._job.work, ledger, self._now())
