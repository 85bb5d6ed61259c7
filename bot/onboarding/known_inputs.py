"""Compare a step's inputs with those that its version of the tool has."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from math import inf

import msgspec
from msgspec import Struct

from bot.onboarding.translation import Translation
from bot.onboarding.workflows import Inputs, Step
from bot.reading.vocabulary import load_data

# An input with such a name says how a tool works, and not which threads it spares.
_HARMLESS = re.compile(
    r"\b(?:token|logs?|colou?r|statistics|cache|message|retries|timeout|output)\b"
)
_SPARING = re.compile("exempt|exclude|only|include|ignore|skip|keep")


class _Group(Struct):
    names: list[str]
    since: int = 0
    until: float = inf

    def has(self, name: str, major: int | None) -> bool:
        patterns = (text.translate(str.maketrans("{,}", "(|)")) for text in self.names)
        is_in_version = major is None or self.since <= major <= self.until
        return is_in_version and any(re.fullmatch(pattern, name) for pattern in patterns)


class _Tool(Struct):
    inputs: list[_Group]
    no_effect: list[str] = []


@cache
def _tools() -> dict[str, _Tool]:
    return msgspec.convert(load_data("other_bots.yaml"), dict[str, _Tool])


def _unknown(step: Step, major: int | None) -> Iterator[str]:
    groups = _tools()[step.uses].inputs
    return (name for name in step.inputs.values if not any(g.has(name, major) for g in groups))


def as_the_tool_reads_it(step: Step) -> Step:
    """An action ignores an input that its version lacks, and so must its translation."""
    ignored = set(_unknown(step, step.major))
    known = {name: value for name, value in step.inputs.values.items() if name not in ignored}
    return replace(step, inputs=Inputs(known))


def list_untranslated(step: Step, result: Translation, first_draft: int) -> None:
    """The step's rules are the drafts from `first_draft` on."""
    for name in (name for name in _tools()[step.uses].no_effect if step.inputs.has(name)):
        result.differs(f"`{name}` in {step.file} has no effect here.")
    never_known = set(_unknown(step, None))
    drastic = [d for d in result.drafts[first_draft:] if d.is_drastic]
    for name in _unknown(step, step.major):
        tool = step.uses if name in never_known else f"version {step.major} of {step.uses}"
        why = f"{tool} is not known to have this input"
        for draft in drastic if _SPARING.search(name) or not _HARMLESS.search(name) else ():
            result.hold_back(draft, f"`{name}` may be meant to spare threads")
        result.skip(step.file, f"the input `{name}` of `{step.name}`", why, "unknown")
