"""Choose among a fact's candidates.

A fact is *given* if a sure candidate is in use. It is *unsure* if the writer seems to have answered
but no value can be told. Otherwise it is *absent*, and only then is it asked for.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any

from bot.reading.facts.candidates import Candidate, Emphasis, Extractor, Naming, Precision, Role
from bot.reading.facts.sheet import Sheet
from bot.reading.facts.version_syntax import numbers_of

_STRENGTH = {extractor: -position for position, extractor in enumerate(Extractor)}
_FIELDS = (Extractor.FORM_FIELD, Extractor.KEY_VALUE, Extractor.TABLE)
_CURRENT = (Role.IN_USE, Role.FIRST_BAD)
_LATER_VERSIONS = "9999"  # "since 4.18" means 4.18 and all that follow


@dataclass(frozen=True, slots=True)
class Finding:
    """A fact that is given or unsure."""

    value: str
    evidence: str
    sure: bool = True
    versions: tuple[str, ...] = ()  # all that are in use: a range must hold for each
    names: tuple[str, ...] = ()  # all values in use and their families: one of them must fit

    @classmethod
    def exactly(cls, value: str, evidence: str) -> "Finding":
        return cls(value, evidence, versions=(value,), names=(value,))


@dataclass(frozen=True, slots=True)
class Loser:
    value: str
    evidence: str
    why: str


@dataclass(frozen=True, slots=True)
class Reading:
    """What one text says about one fact."""

    finding: Finding | None = None
    extractor: Extractor | None = None
    losers: tuple[Loser, ...] = ()


def _is_stated_outright(candidate: Candidate) -> bool:
    """A form's "Version" field beats a passing mention that names the package."""
    return candidate.naming > Naming.UNNAMED or candidate.extractor is Extractor.FORM_FIELD


def _recency(candidate: Candidate) -> tuple[int, ...]:
    """Of an older and a newer version outside a field, the newer is nearly always at fault."""
    in_passing = candidate.extractor in (Extractor.PROSE, Extractor.PACKAGE_LIST)
    return numbers_of(candidate.value) if in_passing else ()


_CRITERIA: list[tuple[Callable[[Candidate], Any], str]] = [
    (lambda c: c.role in _CURRENT, "it is the last good one"),
    (lambda c: c.precision > Precision.WORDS, "no value can be told from it"),
    (lambda c: c.sure, "it is not certain to be this fact"),
    (lambda c: c.role is Role.IN_USE, "it is only where the problem began"),
    (lambda c: c.emphasis is Emphasis.CORRECTED, "the writer corrected it"),
    (_is_stated_outright, "it does not say what it is a version of"),
    (lambda c: c.naming is not Naming.WILDCARD, "it is a related package's"),
    (lambda c: c.extractor in (Extractor.TOOL_OUTPUT, *_FIELDS), "a field is surer"),
    (lambda c: c.extractor is not Extractor.PATH, "a path is the weakest evidence"),
    (lambda c: c.precision, "it is less exact"),
    (lambda c: c.emphasis, "the writer says which one they have"),
    (_recency, "a newer version is in use too"),
    (lambda c: _STRENGTH[c.extractor], "it was found in a less certain place"),
    (lambda c: -c.span[0], "another was given first"),
]
"""Candidates are compared by each of these in turn. The text says why the lesser one lost."""


def rank(candidates: Iterable[Candidate], sheet: Sheet) -> Reading:
    ordered = sorted(candidates, key=lambda c: [key(c) for key, _ in _CRITERIA], reverse=True)
    eligible = [candidate for candidate in ordered if not _why_excluded(candidate)]
    winner = eligible[0] if eligible else None
    losers = {
        c.value: Loser(c.value, sheet.excerpt(*c.span), _why_excluded(c) or _why_lost(c, winner))
        for c in reversed(ordered)
        if not winner or c.value != winner.value
    }
    if winner is None:
        return Reading(losers=tuple(reversed(losers.values())))
    finding = _finding(winner, eligible, sheet)
    for value in losers.keys() & set(finding.versions):
        losers[value] = replace(losers[value], why=f"{losers[value].why}; `fact` still counts it")
    return Reading(finding, winner.extractor, tuple(reversed(losers.values())))


def _why_excluded(candidate: Candidate) -> str:
    if candidate.naming is Naming.OTHER:
        return f"it belongs to {candidate.subject}"
    if candidate.role in (Role.MENTIONED, Role.OFFERED, Role.HINT):
        return f"it is {candidate.role.value}"
    return ""


def _why_lost(loser: Candidate, winner: Candidate | None) -> str:
    reasons = (why for key, why in _CRITERIA if winner and key(loser) < key(winner))
    return next(reasons, "another was given first")


def _finding(winner: Candidate, eligible: list[Candidate], sheet: Sheet) -> Finding:
    evidence = sheet.excerpt(*winner.span)
    if not winner.sure or winner.role not in _CURRENT:
        return Finding(winner.value, evidence, sure=False)
    in_use = [c for c in eligible if c is winner or _is_also_in_use(c, winner)]
    versions = [c.value if c.precision > Precision.WORDS else "" for c in in_use]
    if winner.role is Role.FIRST_BAD:
        versions.append(_LATER_VERSIONS)
    # A system that a sentence names in passing does not add to those that a field lists.
    listed = [
        c for c in in_use if c.sure and (c.extractor in _FIELDS) == (winner.extractor in _FIELDS)
    ]
    names = (name for c in listed for name in (c.value, c.family) if name)
    return Finding(
        winner.value, evidence, True, tuple(dict.fromkeys(versions)), tuple(dict.fromkeys(names))
    )


def _is_also_in_use(other: Candidate, winner: Candidate) -> bool:
    """Whether this is a second value in use, rather than another way to give the winner."""
    if other.role is not Role.IN_USE or (
        other.naming is Naming.WILDCARD and winner.naming is not Naming.WILDCARD
    ):
        return False
    if winner.emphasis is Emphasis.CORRECTED or winner.extractor is Extractor.TOOL_OUTPUT:
        return (other.emphasis, other.extractor) == (winner.emphasis, winner.extractor)
    if other.extractor in (Extractor.LOG, Extractor.PLATFORM_TRIPLE, Extractor.PATH):
        return False
    if other.family:  # a system
        return True
    if other.precision is Precision.RELEASE:
        return other.sure or other.extractor is Extractor.PROSE
    # A commit or a "2.x" describes the release that is given. "Also on master" does not.
    is_commit = other.precision is Precision.BUILD and not other.value.isalpha()
    describes_winner = is_commit or winner.value.startswith(other.value.rstrip("x"))
    return other.extractor is Extractor.PROSE and not describes_winner
