"""Everything that can be said against a rules file without meeting a person."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from bot.replay.examples import failed_examples
from bot.rules import Fault, RulesError, RuleSet, RulesFile
from bot.rules.loader import check_rules


@dataclass(frozen=True, slots=True)
class Review:
    faults: list[Fault]
    rules: RuleSet | None  # if they load, even though an example may fail

    @property
    def summary(self) -> str:
        if self.faults or not self.rules:
            return counted(len(self.faults), "fault")
        rules = self.rules.rules.values()
        examples = counted(sum(len(rule.examples) for rule in rules), "example")
        return f"{counted(len(rules), 'rule')} and {examples}, no faults"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def review(files: Sequence[RulesFile], out_of_time: Callable[[], bool] = lambda: False) -> Review:
    """Load the files and run the examples of the rules that loaded, to find all faults at once."""
    try:
        faults, rules = check_rules(files)
    except RulesError as error:
        return Review(error.faults, None)
    return Review(
        sorted({*faults, *failed_examples(rules, out_of_time)}), None if faults else rules
    )
