"""Check a rules file: load it, and run its examples."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from bot.model.questions import Picker
from bot.replay.examples import ExampleResults, run_examples
from bot.rules import Fault, RulesError, RuleSet, RulesFile
from bot.rules.loader import check_rules


@dataclass(frozen=True, slots=True)
class Review:
    faults: list[Fault]
    rules: RuleSet | None  # if they load, even though an example may fail
    examples: ExampleResults = field(default_factory=ExampleResults)
    warnings: list[Fault] = field(default_factory=list)

    @property
    def summary(self) -> str:
        if self.faults or not self.rules:
            return counted(len(self.faults), "fault")
        rules = self.rules.rules.values()
        examples = counted(sum(len(rule.examples) for rule in rules), "example")
        warnings = f", {counted(len(self.warnings), 'warning')}" if self.warnings else ""
        return f"{counted(len(rules), 'rule')} and {examples}, no faults{warnings}"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def idle_notice(rule_ids: Sequence[str]) -> str:
    names = ", ".join(rule_ids[:8]) + (f" and {len(rule_ids) - 8:,} more" if rule_ids[8:] else "")
    return f"Idle for want of a language model (see FOLLOWUP_LLM_URL): {names}"


def review(
    files: Sequence[RulesFile],
    out_of_time: Callable[[], bool] = lambda: False,
    megabytes: int = 0,
    model: Picker | None = None,
) -> Review:
    """Load the files and run the examples of the rules that loaded, to find all faults at once."""
    try:
        faults, rules = check_rules(files, megabytes)
    except RulesError as error:
        return Review(error.faults, None)
    examples = run_examples(rules, out_of_time, model)
    all_faults = sorted({*faults, *examples.faults})
    faulty_places = {fault.at for fault in faults}
    warnings = sorted({w for w in faults.warnings if w.at not in faulty_places})
    return Review(all_faults, None if faults else rules, examples, warnings)
