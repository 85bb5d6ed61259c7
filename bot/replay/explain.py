"""What one event would lead to, and why."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from bot.model import Event, Plan, Repository
from bot.model.releases import version_in
from bot.reading.document import Document
from bot.reading.facts import Fact, Finding, Reading
from bot.reading.regions import Region
from bot.replay.history import History, Replay
from bot.replay.regulars import Regulars
from bot.replay.simulation import Simulation, stage
from bot.rules import Example, RuleSet

_UNREAD = (Region.QUOTE, Region.QUOTED_CODE, Region.HIDDEN)


@dataclass(frozen=True, slots=True)
class Explanation:
    event: Event
    plan: Plan
    document: Document
    readings: list[tuple[Fact, Reading]]  # of the facts that had any candidate

    @property
    def facts(self) -> list[tuple[Fact, Finding]]:
        """Those that were given."""
        return [(fact, r.finding) for fact, r in self.readings if r.finding and r.finding.sure]

    @property
    def unsure(self) -> list[str]:
        return [fact.id for fact, r in self.readings if r.finding and not r.finding.sure]

    def pieces(self, *, title: bool = False) -> Iterator[tuple[str, str]]:
        """The text in runs, each "match", "unread" or plain ("")."""
        text = self.document.title if title else self.document.body
        unread = _UNREAD if self.event.comment else (Region.HIDDEN,)
        regions = bytes(len(text)) if title else self.document.regions
        styles = ["unread" if region in unread else "" for region in regions]
        for span in (span for step in self.plan.trace for span in step.spans):
            if span.in_title == title:
                styles[span.start : span.end] = ["match"] * len(styles[span.start : span.end])
        start = 0
        for end in range(1, len(text) + 1):
            if end == len(text) or styles[end] != styles[start]:
                yield styles[start], text[start:end]
                start = end

    def as_json(self) -> dict[str, Any]:
        plan = self.plan
        return {
            "fired": plan.fired,
            "reply": plan.reply,
            "labels": plan.labels,
            "missing": plan.missing,
            "facts": {fact.id: found.value for fact, found in self.facts},
            "unsure": self.unsure,
            "shadow": plan.shadow_fired,
            "actions": [str(action) for action in plan.actions],
            "trace": [{"rule": s.rule, "fired": s.fired, "why": s.why} for s in plan.trace],
        }


def _explanation(simulation: Simulation, event: Event, plan: Plan) -> Explanation:
    rules = simulation.rules
    found = simulation.readings(event).items()
    readings = [(rules.facts[name], r) for name, r in found if r.finding or r.losers]
    document = Document(
        event.body, event.thread.title, opening=not event.comment, ignore=rules.ignore
    )
    return Explanation(event, plan, document, readings)


def explain_example(rules: RuleSet, example: Example) -> Explanation:
    simulation, event = stage(rules, example)
    return _explanation(simulation, event, simulation.run(event, thorough=True))


def explain_event(
    rules: RuleSet, event: Event, *, by_maintainer: bool, latest: str = ""
) -> Explanation:
    maintainers = [event.actor.login] if by_maintainer else []
    simulation = Simulation(rules, event.thread, maintainers=maintainers)
    simulation.thread.latest = version_in(latest)
    return _explanation(simulation, event, simulation.run(event, thorough=True))


def explain_post(
    rules: RuleSet,
    history: History,
    repository: Repository,
    comment_id: int,
    regulars: Regulars,
    latest: str = "",
) -> Explanation | None:
    """A comment in the light of what came before it, or with id 0 the opening post."""
    replay = Replay(history, rules, repository, regulars)
    replay.simulation.thread.latest = version_in(latest)
    for event, plan in replay.plans(now=0, thorough=True):
        if (event.comment.id if event.comment else 0) == comment_id:
            return _explanation(replay.simulation, event, plan)
    return None
