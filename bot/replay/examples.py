"""Run the examples that stand beside each rule."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from bot.replay.simulation import stage
from bot.rules import Example, Fault, Rule, RuleSet


@dataclass(slots=True)
class ExampleResults:
    passed: int = 0
    failed: list[Fault] = field(default_factory=list)
    not_run: list[Example] = field(default_factory=list)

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
        return summary


def run_examples(rules: RuleSet, out_of_time: Callable[[], bool]) -> ExampleResults:
    """Each rule is tried alone and live. During a wait, only `replied` happens."""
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
            elif problem := _problem(rule, example, alone):
                results.failed.append(Fault(example.at, f"{rule.id}: {problem}"))
            else:
                results.passed += 1
    return results


def _problem(rule: Rule, example: Example, rules: RuleSet) -> str | None:
    simulation, event = stage(rules, example)
    plans = [simulation.run(event, thorough=True)]
    if rule.after:
        simulation.add_replies(example.replied, at=1)
        plans += [plan for _, plan in simulation.clocks_until(rule.after + 1)]
    fired = any(plan.fired for plan in plans)
    steps = [step for plan in plans for step in plan.trace if step.rule]
    why = next((step for step in steps if step.fired), steps[-1]).why if steps else ""
    if fired != example.fires:
        expected = "fire but is quiet" if example.fires else "be quiet but fires"
        return f"this example should {expected} ({why})"
    asked = {fact for plan in plans for fact in plan.missing}
    if example.missing is not None and asked != set(example.missing):
        wanted, got = (", ".join(sorted(facts)) or "nothing" for facts in (example.missing, asked))
        return f"this example should ask for {wanted} but asks for {got}"
    return None
