"""What the runner needs from its caller, besides a `Source`."""

from collections.abc import Awaitable, Callable, Mapping
from typing import Any, Protocol

from bot.model import Ledger, Plan, Report
from bot.model.actions import Action
from bot.rules import RuleSet

LoadRules = Callable[[], Awaitable[RuleSet]]
"""Returns the rules in force."""


class Writer(Protocol):
    """Writes to one thread. Both methods may raise `GitHubError`."""

    async def prepare(self, writes: int) -> None:
        """Get a token, and turns for this many writes. It never waits, but raises `RateLimited`."""

    async def send(self, action: Action) -> int:
        """Send the action once. Returns the id of a new comment, and otherwise 0."""


class Journal(Protocol):
    """The record of one event. What a method stores is durable when it returns."""

    @property
    def ledger(self) -> Ledger:
        """The thread's ledger, as last stored."""

    @property
    def report(self) -> Report | None:
        """The event's plan and progress, as last stored. `None` until a plan is committed."""

    @property
    def answers(self) -> Mapping[str, Any]:
        """Those of the event's costly lookups, as JSON values. They outlast a failed attempt."""

    async def keep_answer(self, key: str, answer: Any) -> None: ...

    async def commit(self, plan: Plan) -> Report:
        """Store the plan and its ledger in one transaction. No write is sent before this."""

    async def save(self, report: Report, ledger: Ledger | None = None) -> None:
        """Store the progress, and with it a changed ledger."""
