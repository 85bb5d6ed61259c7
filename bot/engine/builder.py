"""A plan while rules are still adding to it."""

from dataclasses import dataclass, field

from bot.engine.event_context import EventContext
from bot.model import Event, Ledger, Memory, Metric, Step, Tally
from bot.model.actions import Action
from bot.rules import Rule
from bot.rules.effects import RequestedActions


class RuleSkipped(Exception):
    """The rule does not fire. The message says why, and goes into the trace."""


@dataclass(frozen=True, slots=True)
class Match:
    """A rule whose conditions hold, and what it asks for."""

    rule: Rule
    event: Event  # for a rule with `after`, the event that started its clock
    is_command: bool  # it matched by a `command` condition
    requested: RequestedActions


@dataclass(frozen=True, slots=True)
class Request:
    """An action that is wanted. `assemble` decides whether it is sent."""

    action: Action
    match: Match | None  # `None` for the engine's own actions


@dataclass(slots=True)
class PlanBuilder:
    """Each event has two: one for the live rules, and one for the rules in shadow mode."""

    context: EventContext
    ledger: Ledger  # a copy, which planning changes
    memory: Memory  # this builder's half of that ledger
    since: float  # what a person did after this time overrules the actions
    requests: list[Request] = field(default_factory=list)
    paragraphs: list[str] = field(default_factory=list)
    checklist: str = ""
    speakers: list[str] = field(default_factory=list)  # the rules behind the reply
    missing: list[str] = field(default_factory=list)
    trace: list[Step] = field(default_factory=list)
    tallies: list[Tally] = field(default_factory=list)

    @property
    def event(self) -> Event:
        return self.context.event

    def note(self, why: str, rule: str = "") -> None:
        self.trace.append(Step(rule, False, why))

    def tally(self, rules: list[str], metric: Metric) -> None:
        self.tallies += [(rule, metric) for rule in rules]

    def request(self, action: Action, match: Match | None = None) -> None:
        self.requests.append(Request(action, match))

    def request_instead(self, action: Action) -> None:
        """Replace any earlier request with the same purpose."""
        self.requests = [r for r in self.requests if r.action.purpose != action.purpose]
        self.request(action)
