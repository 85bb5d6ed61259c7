"""Run the examples that stand beside each rule."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from bot.replay.simulation import stage
from bot.rules import Example, Fault, Rule, RuleSet


def failed_examples(rules: RuleSet, out_of_time: Callable[[], bool]) -> Iterator[Fault]:
    """Each rule is tried alone and live. For one with `after`, the wait passes uneventfully."""
    for rule in rules.rules.values():
        if rule.examples:
            alone = RuleSet([replace(rule, mode="live")], rules.facts, rules.ignore)
            for example in rule.examples:
                if out_of_time():
                    yield Fault(example.at, "the examples take too long; none was run from here on")
                    return
                if problem := _problem(rule, example, alone):
                    yield Fault(example.at, f"{rule.id}: {problem}")


def _problem(rule: Rule, example: Example, rules: RuleSet) -> str | None:
    simulation, event = stage(rules, example)
    plans = [simulation.run(event, thorough=True)]
    plans += [plan for _, plan in simulation.clocks_until(rule.after or 0)]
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
