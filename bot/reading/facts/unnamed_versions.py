"""Versions in sentences that name no package. They can only be the project's own."""

import re
from collections.abc import Iterator
from dataclasses import replace
from enum import Enum, auto
from itertools import islice

from bot.reading.facts.candidates import (
    MAX_MENTIONS,
    Candidate,
    Emphasis,
    Extractor,
    Naming,
    Precision,
    Role,
)
from bot.reading.facts.fields import Fields
from bot.reading.facts.packages import OTHER_PRODUCT, Package
from bot.reading.facts.roles import role_at
from bot.reading.facts.sheet import Sheet
from bot.reading.facts.version_context import OF_SOMETHING, REACH, listed_candidates, word_before
from bot.reading.facts.version_syntax import (
    COMMIT,
    DISTINCT_CHANNEL,
    MAJOR,
    RELEASE,
    numbers_of,
)
from bot.reading.scanning import scan
from bot.reading.vocabulary import VOCABULARY, any_of

_MARKED_MAJOR = rf"(?:(?<=v)|(?<=version\ )|(?<=release\ )) {MAJOR}"
_UNNAMED = re.compile(
    rf"""
    (?=\d|\w[\w.]) (?<![\w.@\#/\\=<>-])                 # the start of a word, not in a path
    (?P<v>v\.?)? (?P<value> {RELEASE} | {COMMIT} | {DISTINCT_CHANNEL} | {_MARKED_MAJOR} )
    """,
    re.VERBOSE | re.ASCII,
)
_OWN_LABEL = re.compile(r"(?:\S+ ){4}Version: $")  # it follows a sentence without a line break
_VERSION_CUE = re.compile(
    r"""
    \b (?:versi[oó]ne?|versão|ver\.?|release|tag|commit|revision|sha|hash)
       [^\w\n]{0,6} (?:is\ |id\ )? $
    | 版本\W?是?$
    """,
    re.VERBOSE,
)
_VERSION_CUE_AFTER = re.compile(r"`? ?(?:(?:release|version|branch)\b|版)")
_CHANNEL_CUE_AFTER = re.compile(
    r"`? (?:branch|(?:is|are) (?:\w+ )?(?:affected|broken)|fails|crashes|has the same)"
)
_PREPOSITION = re.compile(rf"\b{any_of(VOCABULARY.prepositions)} (?:the |la |a |der )?[`*\[]*$")
# It may follow a time and a log level.
_LINE_LABEL = re.compile(r"[^a-z]*+(?:[a-z]{1,5}\W[^a-z]*+)?(?:version|commit):? ")
_ASIDE_ON_A_PART = re.compile(r"\bthe [a-z]+ \($")  # "the formatter (v1.2)"
# After a number, as `--version` prints it: "-beta (0a1b2c3 2024-01-31)".
_BUILD_STAMP = re.compile(r"(?:-[\w.]{1,20})? \([0-9a-f]{7,40} \d{4}-\d\d-\d\d\)")
_VAGUE = re.compile(any_of(VOCABULARY.vague_versions))


class Cue(Enum):
    """How clearly the words around a number make it a version."""

    NONE = auto()
    WEAK = auto()
    STRONG = auto()


def from_unnamed(
    package: Package, sheet: Sheet, fields: Fields, named: list[Candidate]
) -> Iterator[Candidate]:
    """Versions in sentences that do not say what they are a version of: "since v1.6"."""
    yield from _numbers_and_channels(package, sheet, fields, named)
    yield from _vague_versions(package, sheet, fields)


def _numbers_and_channels(
    package: Package, sheet: Sheet, fields: Fields, named: list[Candidate]
) -> Iterator[Candidate]:
    own = [c for c in named if c.naming is Naming.EXACT and c.role is not Role.HINT]
    handled = 0
    for found in islice(scan(_UNNAMED, sheet.lower), MAX_MENTIONS):
        start = found.start()
        if start < handled or _is_unrelated(sheet, fields, found):
            continue
        listed = list(listed_candidates(sheet, start, found.span("value"), found.end() + REACH))
        handled = listed[-1].span[1]
        owner = _owner(sheet, start)
        if not owner or _may_be_project(package, owner) or _is_aside(sheet, start, owner):
            has_owner = bool(owner) or _follows_other_product(sheet, start)
            yield from _judged(listed, sheet, found, own, has_owner=has_owner)


def _judged(
    listed: list[Candidate],
    sheet: Sheet,
    found: re.Match[str],
    own: list[Candidate],
    *,
    has_owner: bool,
) -> list[Candidate]:
    """The listed values as the project's own, as unnamed versions, or not at all.

    `own` are the versions that the text gives under the project's name.
    """
    value, cue = found["value"], _cue(sheet.lower, found, listed[0])
    is_like_own = not has_owner and _is_near(value, own)
    if cue is not Cue.NONE and is_like_own and _adds_to(own, listed[0]):
        return listed
    # A number such as 0.5 can be anything. One such as 1.6.0 is nearly always a version.
    looks_like_version = value.count(".") > 1 or (is_like_own and not value.startswith("0."))
    if cue is Cue.NONE and not looks_like_version:
        return []
    is_doubtful = has_owner or value.isdigit() or _is_in_log(sheet, found)
    is_sure = cue is Cue.STRONG and not is_doubtful
    return [replace(candidate, naming=Naming.UNNAMED, sure=is_sure) for candidate in listed]


def _adds_to(own: list[Candidate], candidate: Candidate) -> bool:
    """As in "Worked in widget 2.1, broken in 2.4", and "widget 2.1 (sorry, I meant 2.4)"."""
    return bool(candidate.emphasis) or all(named.role is not Role.IN_USE for named in own)


def _vague_versions(package: Package, sheet: Sheet, fields: Fields) -> Iterator[Candidate]:
    """Words such as "the latest version"."""
    text = sheet.lower
    # A form that asks for the "Current version" has not been answered by that.
    form_fields = (field for field in fields.all if field.layout is Extractor.FORM_FIELD)
    headings = [(field.start, field.value[0]) for field in islice(form_fields, MAX_MENTIONS)]
    for found in islice(scan(_VAGUE, text), MAX_MENTIONS):
        following = text[found.end() : found.end() + 40]
        of_another = OF_SOMETHING.match(text, found.end()) and not package.find_whole(following)
        is_heading = any(start <= found.start() < end for start, end in headings)
        if not (of_another or is_heading or sheet.is_code(found.start())):
            yield Candidate(
                Extractor.PROSE,
                found[0],
                found.span(),
                role_at(sheet, *found.span()),
                naming=Naming.UNNAMED,
                precision=Precision.WORDS,
                sure=False,
            )


def _owner(sheet: Sheet, start: int) -> str:
    """The word before the version, if that may be the name of what it is a version of."""
    has_own_label = _OWN_LABEL.search(sheet.text, max(0, start - 80), start)
    return "" if has_own_label else word_before(sheet.lower, start)


def _is_aside(sheet: Sheet, start: int, owner: str) -> bool:
    """In brackets in the title, or after what may be a part of the project."""
    if start < len(sheet.document.title):
        return sheet.lower[start - 1 : start] == "("
    is_on_a_part = _ASIDE_ON_A_PART.search(sheet.lower, max(0, start - 40), start)
    return bool(is_on_a_part) and not OTHER_PRODUCT.fullmatch(owner)


def _follows_other_product(sheet: Sheet, start: int) -> bool:
    """Whether this is a line such as "Version 17.2", below one such as "Browser Safari"."""
    line_start, _ = sheet.line_around(start)
    above = sheet.lower[max(0, line_start - 100) : line_start].rstrip().rpartition("\n")[2]
    is_labelled = _LINE_LABEL.fullmatch(sheet.lower, line_start, start)
    return bool(is_labelled and OTHER_PRODUCT.search(above))


def _is_near(value: str, others: list[Candidate]) -> bool:
    """Whether it looks like a version of the same product as one of the others."""
    majors = {numbers[0] for other in others if (numbers := numbers_of(other.value))}
    numbers = numbers_of(value)
    return bool(numbers) and any(abs(numbers[0] - major) <= max(1, major // 4) for major in majors)


def _is_unrelated(sheet: Sheet, fields: Fields, found: re.Match[str]) -> bool:
    """It is in a log or in the answer to a field, or is said to be something else's."""
    start = found.start()
    line_start, _ = sheet.line_around(start)
    starts_line = _LINE_LABEL.fullmatch(sheet.lower, line_start, start) is not None
    is_stamped = _BUILD_STAMP.match(sheet.lower, found.end()) is not None
    return (
        (_is_in_log(sheet, found) and not (starts_line or is_stamped))
        or fields.dump_at(start) is not None
        or fields.is_in_other_answer(start)
        or OF_SOMETHING.match(sheet.lower, found.end()) is not None
    )


def _is_in_log(sheet: Sheet, found: re.Match[str]) -> bool:
    """In code, unless it is just the version that is set as code."""
    neighbours = (
        sheet.lower[found.start() - 1 : found.start()],
        sheet.lower[found.end() : found.end() + 1],
    )
    return sheet.is_code(found.start()) and neighbours != ("`", "`")


def _may_be_project(package: Package, word: str) -> bool:
    """Whether an unknown name may be another spelling of the project's, such as "WidgetAndroid"."""
    return word in VOCABULARY.package_parts or (word.isalnum() and package.is_part_of(word))


def _cue(text: str, found: re.Match[str], candidate: Candidate) -> Cue:
    value, before = found["value"], text[max(0, found.start() - 30) : found.start()]
    cue_after = _CHANNEL_CUE_AFTER if value.isalpha() else _VERSION_CUE_AFTER
    if (
        (found["v"] and "." in value)
        or _VERSION_CUE.search(before)
        or cue_after.match(text, found.end())
    ):
        return Cue.STRONG
    if candidate.emphasis is Emphasis.CORRECTED:
        return Cue.WEAK
    if not _PREPOSITION.search(before):
        in_unspaced_text = before[-1:] > "\u3000" and candidate.precision is Precision.RELEASE
        return Cue.WEAK if in_unspaced_text else Cue.NONE
    if value.isalpha() or value.count(".") > 1 or candidate.precision is Precision.BUILD:
        return Cue.STRONG
    if candidate.emphasis is not Emphasis.NONE or candidate.role is not Role.IN_USE:
        return Cue.STRONG
    return Cue.NONE if before.endswith((" to ", " at ", " from ")) else Cue.WEAK
