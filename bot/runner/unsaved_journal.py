"""A `Journal` for runs without a database."""

from dataclasses import dataclass, field
from typing import Any

from bot.model import Ledger, Plan, Report


@dataclass(slots=True)
class UnsavedJournal:
    ledger: Ledger
    report: Report | None = None
    plan: Plan = field(default_factory=Plan)
    answers: dict[str, Any] = field(default_factory=dict)

    async def keep_answer(self, key: str, answer: Any) -> None:
        self.answers[key] = answer

    async def commit(self, plan: Plan) -> Report:
        report = Report.of(plan)
        self.plan = plan
        await self.save(report, plan.ledger)
        return report

    async def save(self, report: Report, ledger: Ledger | None = None) -> None:
        self.report = report
        self.ledger = ledger or self.ledger
