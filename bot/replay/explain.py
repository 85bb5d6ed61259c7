"""What one event would lead to, and why."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from bot.model import Access, DueClock, Event, Person, Plan, Repository, Step
from bot.model.releases import version_in
from bot.reading.document import Document
from bot.reading.facts import Fact, Finding, Reading
from bot.replay.advisers import NO_ADVISERS, Advisers, Consultation
from bot.replay.highlights import document_of
from bot.replay.history import History, Replay
from bot.replay.regulars import Regulars
from bot.replay.simulation import Simulation, stage
from bot.rules import Example, Rule, RuleSet, Trigger


@dataclass(frozen=True, slots=True)
class Explanation:
    event: Event | DueClock
    plan: Plan
    document: Document
    readings: list[tuple[Fact, Reading]]  # of the facts that had any candidate
    consultations: list[Consultation]
    earlier: Sequence[Plan] = ()  # what was replayed before it, of the plans with an action

    @property
    def facts(self) -> list[tuple[Fact, Finding]]:
        """Those that were given."""
        return [(fact, r.finding) for fact, r in self.readings if r.finding and r.finding.sure]

    @property
    def unsure(self) -> list[str]:
        return [fact.id for fact, r in self.readings if r.finding and not r.finding.sure]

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
            "shadow_reply": plan.shadow_reply,
            "questions": [_question_as_json(each) for each in self.consultations],
            "actions": [str(action) for action in plan.actions],
            "trace": [{"rule": s.rule, "fired": s.fired, "why": s.why} for s in plan.trace],
        }


@dataclass(frozen=True, slots=True)
class PastThread:
    history: History
    writer: Person  # of the post
    roles: dict[str, Access]
    regulars: Regulars


def _question_as_json(consultation: Consultation) -> dict[str, Any]:
    choice = consultation.choice
    return {
        "options": consultation.question.names,
        "choice": choice.name if choice else None,
        "sure": bool(choice and choice.is_sure),
    }


def _explanation(simulation: Simulation, event: Event | DueClock, plan: Plan) -> Explanation:
    rules = simulation.rules
    found = simulation.readings(event).items()
    readings = [(rules.facts[name], r) for name, r in found if r.finding or r.losers]
    comment = event.comment or simulation.thread.posted.get(plan.post)
    document = document_of(comment, event.thread, rules)
    return Explanation(event, plan, document, readings, simulation.consultations.get(event.key, []))


def explain_example(
    rules: RuleSet, example: Example, advisers: Advisers = NO_ADVISERS
) -> Explanation:
    simulation, event = stage(rules, example, advisers)
    plan = simulation.run(event, thorough=True)
    if isinstance(event, DueClock):
        tried = {step.rule for step in plan.trace}
        plan.trace += [
            Step(rule.id, False, _why_not_due(rule, event), rule.mode == "shadow")
            for rule in rules.rules.values()
            if rule.id not in tried
        ]
    return _explanation(simulation, event, plan)


def _why_not_due(rule: Rule, due: DueClock) -> str:
    """For a rule that was not tried on a thread that has been idle since it was opened."""
    if why := rule.why_not_in(due.thread):
        return why
    if rule.after:
        return f"its clock starts only with {rule.awaited} ({rule.places['on']})"
    if 0 < rule.wait <= due.at - due.thread.updated:
        return "a rule with a shorter wait comes first"
    return rule.why_waiting


def explain_wait(
    rules: RuleSet, example: Example, seconds: float, advisers: Advisers = NO_ADVISERS
) -> Explanation | None:
    """The last clock that comes due in this time after the event, if nobody writes meanwhile.

    One on which a live rule fires is preferred.
    """
    simulation, event = stage(rules, example, advisers)
    simulation.run(event)
    due = list(simulation.clocks_until(seconds))
    live = [(event, plan) for event, plan in due if plan.fired]
    telling = live or [(event, plan) for event, plan in due if plan.shadow_fired] or due
    return _explanation(simulation, *telling[-1]) if telling else None


def explain_any_wait(
    rules: RuleSet, example: Example, label: str, seconds: float, advisers: Advisers
) -> tuple[Trigger, Explanation] | None:
    """Try each event that can start a clock. One after which a rule fires is preferred."""
    quiet = None
    for start in _starts(rules, example, label):
        if due := explain_wait(rules, replace(example, on=start), seconds, advisers):
            if due.plan.fired or due.plan.shadow_fired:
                return start, due
            quiet = quiet or (start, due)
    return quiet


def why_no_wait(rules: RuleSet, example: Example, label: str) -> list[Step]:
    """What the waiting rules make of the events that could start their clocks."""
    return [
        step
        for start in _starts(rules, example, label)
        for step in explain_example(rules, replace(example, on=start)).plan.trace
        if (rule := rules.rules.get(step.rule)) and rule.after
        if any(on.kind == start.kind for on in rule.on)
    ]


def _starts(rules: RuleSet, example: Example, label: str) -> list[Trigger]:
    starts = [Trigger(kind) for kind in ("open", "comment", "close", "reopen", "edit")]
    if label:
        starts = [Trigger("label", label), Trigger("unlabel", label)]
    elif example.type:
        starts.append(Trigger("type", example.type))
    awaited = {on.kind for rule in rules.clock_rules for on in rule.on}
    return [starts[0], *(each for each in starts[1:] if each.kind in awaited)]


def explain_event(
    rules: RuleSet,
    event: Event,
    role: Access,
    latest: str = "",
    advisers: Advisers = NO_ADVISERS,
) -> Explanation:
    """`role` is that of whoever caused it."""
    simulation = Simulation(rules, event.thread, advisers=advisers)
    simulation.thread.roles[event.actor.login] = role
    simulation.thread.latest = version_in(latest)
    return _explanation(simulation, event, simulation.run(event, thorough=True))


def explain_post(
    rules: RuleSet,
    past: PastThread,
    repository: Repository,
    comment_id: int,
    latest: str = "",
    advisers: Advisers = NO_ADVISERS,
) -> Explanation | None:
    """A comment in the light of what came before it, or with id 0 the opening post."""
    replay = Replay(past.history, rules, repository, past.regulars, with_labels=True)
    replay.simulation.thread.roles.update(past.roles)
    replay.simulation.advisers = advisers
    replay.simulation.thread.latest = version_in(latest)
    earlier: list[Plan] = []
    for event, plan in replay.plans(now=0, thorough=True):
        if event.comment_id == comment_id:
            return replace(_explanation(replay.simulation, event, plan), earlier=earlier)
        if plan.actions:
            earlier.append(plan)
    return None
