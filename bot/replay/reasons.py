"""A trace as lines for a reader: the most telling first, and those that are alike as one."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from itertools import groupby

from bot.model import Step
from bot.reading.document import Document
from bot.replay.highlights import matched_words

_QUOTED = re.compile(r"“[^”]*”(?: (?:or|and) (?:“[^”]*”|\d+ more))*")
_MOST_ROWS = 3  # of a table, that are named one by one
_MOST_WORDS = 5


@dataclass(frozen=True, slots=True)
class Reason:
    rules: str  # blank for the engine's own decisions
    fired: bool
    shadow: bool
    why: str
    matched: list[str]  # the words of the text, if that is at hand


def rule_names(ids: Iterable[str]) -> str:
    """The ids, with those of a long table as one."""
    names = []
    for table, rows in groupby(ids, lambda rule: rule.partition(".")[0]):
        listed = list(rows)
        names += listed if len(listed) <= _MOST_ROWS else [f"{len(listed)} entries of {table}"]
    return ", ".join(names)


def reasons(trace: Iterable[Step], document: Document | None = None) -> list[Reason]:
    alike: dict[Hashable, list[Step]] = defaultdict(list)
    for step in sorted(trace, key=lambda step: (not step.fired, not step.nearly)):
        alike[_likeness(step)].append(step)
    return [_reason(steps, document) for steps in alike.values()]


def _likeness(step: Step) -> Hashable:
    """A table's entries fail alike if their reasons differ only in the words that they quote."""
    table, is_entry, _ = step.rule.partition(".")
    if step.fired or step.spans or not step.rule:
        return step
    if is_entry:
        return table, step.shadow, step.nearly, _QUOTED.sub("", step.why)
    return step.shadow, step.why


def _reason(steps: list[Step], document: Document | None) -> Reason:
    first = steps[0]
    differ = any(step.why != first.why for step in steps)
    why = _QUOTED.sub("the entry’s text", first.why) if differ else first.why
    matched = matched_words(document, first)[:_MOST_WORDS] if document else []
    names = rule_names(dict.fromkeys(step.rule for step in steps))
    return Reason(names, first.fired, first.shadow, why, matched)
