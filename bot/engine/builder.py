"""A plan while rules are still adding to it."""

from dataclasses import dataclass, field

from msgspec.structs import replace

from bot.engine.event_context import EventContext
from bot.model import Event, Label, Ledger, Metric, RuleState, Span, Step, Tally
from bot.model.actions import Action, AddLabels
from bot.rules import Rule
from bot.rules.effects import RequestedActions


class RuleSkipped(Exception):
    """The rule does not fire. The message says why, and goes into the trace."""

    def __init__(self, why: str, *, nearly: bool = True, spans: tuple[Span, ...] = ()) -> None:
        super().__init__(why)
        self.nearly = nearly
        self.spans = spans


class NeedsRecall(Exception):
    """A rule is about to fire in a thread whose past is unread. Plan again after `recall`."""


@dataclass(frozen=True, slots=True)
class Match:
    """A rule whose conditions hold, and what it asks for."""

    rule: Rule
    event: Event  # for a rule with `after`, the event that started its clock
    is_command: bool  # it matched by a `command` condition
    by_maintainer: bool  # a maintainer set it off, by a label or a command
    requested: RequestedActions


@dataclass(frozen=True, slots=True)
class Request:
    """An action that is wanted. `assemble` decides whether it is sent."""

    action: Action
    rule_id: str = ""  # empty for the engine's own actions
    is_commanded: bool = False


@dataclass(slots=True)
class PlanBuilder:
    """Each event has two: one for the live rules, and one for the rules in shadow mode."""

    context: EventContext
    ledger: Ledger  # a copy, which planning changes
    memory: RuleState  # this builder's half of that ledger
    since: float  # what a person did after this time overrules the actions
    requests: list[Request] = field(default_factory=list)
    already_on: list[tuple[str, Label]] = field(default_factory=list)  # by rule
    paragraphs: list[str] = field(default_factory=list)
    checklist: str = ""
    speakers: list[Match] = field(default_factory=list)  # the rules behind the reply
    missing: list[str] = field(default_factory=list)
    trace: list[Step] = field(default_factory=list)
    tallies: list[Tally] = field(default_factory=list)
    has_muted: bool = False

    @property
    def event(self) -> Event:
        return self.context.event

    def note(self, why: str, rule: str = "") -> None:
        self.trace.append(Step(rule, False, why))

    def note_skipped(self, rule: str, reason: Exception) -> None:
        known = reason if isinstance(reason, RuleSkipped) else RuleSkipped("")
        self.trace.append(Step(rule, False, str(reason), spans=known.spans, nearly=known.nearly))

    def tally(self, rules: list[str], metric: Metric) -> None:
        self.tallies += [(rule, metric) for rule in rules]

    def request(
        self, action: Action, match: Match | None = None, *, is_commanded: bool = True
    ) -> None:
        """Without a `match`, the action is the engine's own upkeep."""
        if isinstance(action, AddLabels):
            action = replace(
                action, are_statuses=all(map(self.context.rules.is_status, action.labels))
            )
        if match is None:
            self.requests.append(Request(replace(action, origin="upkeep")))
            return
        if match.is_command or match.by_maintainer:
            action = replace(action, origin="request")
        self.requests.append(Request(action, match.rule.id, match.is_command and is_commanded))

    def cancel(self, action: Action) -> None:
        """Drop any request with the same purpose."""
        self.requests = [r for r in self.requests if r.action.purpose != action.purpose]
