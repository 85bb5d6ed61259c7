"""How versions are written. The patterns are for lower-case text and verbose mode."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from bot.reading.facts.candidates import Precision
from bot.reading.vocabulary import VOCABULARY, any_of

NOT_A_QUANTITY = rf"(?!\ ?{any_of(VOCABULARY.units)})"
RELEASE = rf"""(?:
    (?! (?:10|127|\d{{3}}) (?:\.\d{{1,3}}){{3}} \b )                    # not an IP address
    \d{{1,4}} (?: \.(?:\d{{1,8}}|x\b) ){{1,3}}+                         # 1.6, 2.x, 2024.04.02
    (?: [.-]?(?:alpha|beta|post|pre|dev|rc|a|b) [.-]?\d{{0,10}}+ (?![a-z]) )?   # 1.7.0.post1
    {NOT_A_QUANTITY}
)"""
MAJOR = rf"(?: [1-9]\d{{0,3}} (?![a-z0-9_]|[.,:/-]\d) {NOT_A_QUANTITY} )"
COMMIT = r"(?: (?=[0-9a-f]{0,39}\d) (?=[0-9a-f]{0,39}[a-f]) [0-9a-f]{7,40}+ (?![\w-]) )"
BUILD = r"""(?:
    (?:20)?[12]\d[01]\d[0-3]\d (?!\d)                 # 20240402, 240402
    | 20[12]\d-[01]\d-[0-3]\d (?!\d)                  # 2024-04-02
    | (?<![a-z0-9])[br]\d{4,6}\b                      # b1234, r45678
    | (?<=build\ )\d{3,8}\b (?!\.\d)
)"""
_END_OF_CHANNEL = r"(?![\w/-]|\.\w)"
CHANNEL = any_of(VOCABULARY.channels) + _END_OF_CHANNEL
DISTINCT_CHANNEL = rf"""(?:
    {any_of(VOCABULARY.distinct_channels)} {_END_OF_CHANNEL}
    | {CHANNEL} (?=`?\ (?:branch|channel)\b)          # the main branch
    | (?:(?<=latest\ )|(?<=current\ )|(?<=@)|(?<=\#)) {CHANNEL}   # latest main, pkg@main
)"""

# "from 1.5 to 1.6", or "1.5, 1.6 and master"
_FOLLOWING = re.compile(
    rf"""
    [*`]* (?:\ ?\([^()\n]{{0,40}}\))?
    (?: (?P<replaces> \ {any_of(VOCABULARY.replacing_words)}[ ]
        | \ ?(?:-+>|=>|→|升级到|更新到|から)\ ? )
      | ,?\ (?:and|or|&|through)\  | \ ?[,/]\ ? | \ [-~]\  )
    [*`]* v? (?P<value> {RELEASE} | {DISTINCT_CHANNEL} | (?:main|develop)(?=[`*]*(?:[.,)\n]|$)) )
    """,
    re.VERBOSE,
)
_RELEASE = re.compile(RELEASE, re.VERBOSE)


@dataclass(frozen=True, slots=True)
class Listed:
    """A version in a list of them."""

    value: str
    start: int
    end: int
    replaces: bool = False  # the one before it, as in "from 1.5 to 1.6"


def version_list(text: str, start: int, end: int, limit: int) -> Iterator[Listed]:
    """The version in this range, and those that are listed right after it."""
    yield Listed(text[start:end], start, end)
    for _ in range(10):
        if not (following := _FOLLOWING.match(text, end, limit)):
            return
        start, end = following.span("value")
        yield Listed(following["value"], start, end, bool(following["replaces"]))


def precision_of(value: str) -> Precision:
    if _RELEASE.match(value):
        return Precision.SERIES if re.fullmatch(r"\d+\.x.*", value) else Precision.RELEASE
    return Precision.SERIES if value.isdigit() and len(value) <= 4 else Precision.BUILD


def numbers_of(value: str) -> tuple[int, ...]:
    """(1, 7, 0) for "1.7.0.post1", and () for anything that is not a release."""
    found = re.match(r"\d{1,8}(?:\.\d{1,8})+", value)
    return tuple(map(int, found[0].split("."))) if found else ()
