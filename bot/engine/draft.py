"""A plan while rules are still adding to it."""

from dataclasses import dataclass, field

from msgspec.structs import replace

from bot.engine.context import Context
from bot.engine.reducer import TIMELINE_LAG
from bot.engine.view import View
from bot.model import Event, Label, Tally
from bot.model.actions import Action, AddLabels
from bot.model.entries import Fired, OwnChange
from bot.rules import Rule
from bot.rules.effects import RequestedActions


@dataclass(frozen=True, slots=True)
class Match:
    """A rule whose conditions hold, and what it asks for."""

    rule: Rule
    trigger: View
    requested: RequestedActions
    is_command: bool  # it matched by a `command` condition
    by_maintainer: bool = False  # a maintainer set it off, by a label or a command

    @property
    def event(self) -> Event:
        """For a rule that has waited, the event that started its clock."""
        return self.trigger.event


@dataclass(frozen=True, slots=True)
class Request:
    """An action that is wanted. `assembly` decides whether it is sent."""

    action: Action
    since: float  # what a person did after this time overrules it
    rule: str = ""  # empty for the engine's own actions
    is_commanded: bool = False
    wants_answer: bool = False

    def entries(self, action: Action) -> list[OwnChange]:
        """What the part of the action that is sent leaves in the thread's log."""
        return [
            OwnChange(change, self.rule, self.is_commanded, self.wants_answer)
            for change in action.changes()
        ]


@dataclass(slots=True)
class Draft:
    """Each event has two: one for the live rules, and one for the rules in shadow mode."""

    context: Context
    requests: list[Request] = field(default_factory=list)
    already_on: list[tuple[str, Label]] = field(default_factory=list)  # by rule
    speakers: list[Match] = field(default_factory=list)  # the rules behind the reply
    fired: list[Fired] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)  # the facts that are asked for
    tallies: list[Tally] = field(default_factory=list)
    is_undecided: bool = False  # a rule was left out for want of a lookup's answer

    def since(self, match: Match | None = None) -> float:
        """What a person did after this time overrules the rule's actions."""
        event = self.context.event
        if match and match.trigger.clock:
            return min(match.trigger.clock.started, event.at + TIMELINE_LAG)
        return event.at if event.brings_text else event.at + TIMELINE_LAG

    def request_of(self, action: Action, match: Match | None = None) -> Request:
        """Without a `match`, the action is the engine's own upkeep."""
        if isinstance(action, AddLabels):
            are_statuses = all(map(self.context.rules.is_status, action.labels))
            action = replace(action, are_statuses=are_statuses)
        if match is None:
            return Request(replace(action, origin="upkeep"), self.since())
        if match.is_command or match.by_maintainer:
            action = replace(action, origin="request")
        return Request(action, self.since(match), match.rule.id, match.is_command)

    def request(self, action: Action, match: Match | None = None) -> None:
        self.requests.append(self.request_of(action, match))

    def cancel(self, action: Action) -> None:
        """Drop any request with the same purpose."""
        self.requests = [r for r in self.requests if r.action.purpose != action.purpose]
