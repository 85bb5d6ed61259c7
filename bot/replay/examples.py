"""Run the examples that stand beside each rule."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from bot.model.hits import StatedHits
from bot.model.questions import NONE, Picker
from bot.replay.advisers import Advisers, Consultation, StatedChoice
from bot.replay.simulation import stage
from bot.rules import Example, Fault, Rule, RuleSet
from bot.rules.faults import unknown


@dataclass(slots=True)
class ExampleResults:
    passed: int = 0
    failed: list[Fault] = field(default_factory=list)
    not_run: list[Example] = field(default_factory=list)
    undecided: int = 0  # those that depend on a language model, and do not state its choice

    @property
    def faults(self) -> list[Fault]:
        too_long = "the examples take too long; this one and those after it were not run"
        return self.failed + [Fault(example.at, too_long) for example in self.not_run[:1]]

    @property
    def summary(self) -> str:
        total = self.passed + len(self.failed) + len(self.not_run)
        summary = f"{self.passed} of {total} examples pass."
        if self.not_run:
            summary += f" Time ran out, and {len(self.not_run)} were not run."
        return f"{summary} {self.undecided_notice}" if self.undecided else summary

    @property
    def undecided_notice(self) -> str:
        fix = "state its `choice`, or run `followup check --llm`"
        return f"Examples that only a language model can decide: {self.undecided}; {fix}."


class _Undecided(Exception):
    pass


def run_examples(
    rules: RuleSet, out_of_time: Callable[[], bool], model: Picker | None = None
) -> ExampleResults:
    """Each rule is tried alone and live. During a wait, only `replied` happens.

    With `model`, it is asked about statements, whatever choice an example states.
    """
    results = ExampleResults()
    for rule in rules.rules.values():
        if not rule.examples:
            continue
        if out_of_time():
            results.not_run += rule.examples
            continue
        alone = rules.with_rules([replace(rule, mode="live")])
        for example in rule.examples:
            if out_of_time():
                results.not_run.append(example)
                continue
            try:
                if problem := _problem(rule, example, alone, model):
                    results.failed.append(Fault(example.at, f"{rule.id}: {problem}"))
                else:
                    results.passed += 1
            except _Undecided:
                results.undecided += 1
    return results


def _problem(rule: Rule, example: Example, rules: RuleSet, model: Picker | None) -> str | None:
    # What an example supposes of a model that is not sure cannot be put to a real one.
    picker = StatedChoice(example.choice, example.sure, model if example.sure else None)
    advisers = Advisers(StatedHits(example.similar, example.similar_docs), picker)
    simulation, event = stage(rules, example, advisers)
    plans = [simulation.run(event, thorough=True)]
    if rule.after:
        simulation.add_replies(example.replied, at=1)
        plans += [plan for _, plan in simulation.clocks_until(rule.after + 1)]
    consultations = [each for listed in simulation.consultations.values() for each in listed]
    offered = [name for each in consultations for name in each.question.names]
    for name in example.choice if offered else ():
        if name != NONE and not {name, f"#{name}"} & set(offered):
            return unknown("choice", name, [*offered, NONE])
    for asked in consultations:
        if problem := _problem_with_choice(asked, picker):
            return problem
    fired = any(plan.fired for plan in plans)
    steps = [step for plan in plans for step in plan.trace if step.rule]
    why = next((step for step in steps if step.fired), steps[-1]).why if steps else ""
    if fired != example.fires:
        expected = "fire but is quiet" if example.fires else "be quiet but fires"
        return f"this example should {expected}: {why}"
    facts = {fact for plan in plans for fact in plan.missing}
    if example.missing is not None and facts != set(example.missing):
        wanted, got = (", ".join(sorted(each)) or "nothing" for each in (example.missing, facts))
        return f"this example should ask for {wanted} but asks for {got}"
    return None


def _problem_with_choice(asked: Consultation, picker: StatedChoice) -> str | None:
    is_real = picker.real and asked.question.statements
    if not (asked.choice or is_real):
        raise _Undecided
    if not asked.choice:
        return f"the language model gave no answer: {asked.problem}"
    stated = [name for name in picker.names if name in asked.question.names]
    if is_real and stated and asked.choice.name not in stated:
        return f"the language model chose {asked.choice.name}, and not {stated[0]}"
    return None
