"""Bare versions in answer to a checklist. Only the question tells whose they are."""

import re
from collections.abc import Sequence
from itertools import islice

from bot.reading.facts.candidates import MAX_MENTIONS, Role
from bot.reading.facts.catalogue import Fact
from bot.reading.facts.packages import OTHER_PRODUCT
from bot.reading.facts.ranking import Finding
from bot.reading.facts.roles import role_at
from bot.reading.facts.sheet import Sheet
from bot.reading.facts.version_context import OF_SOMETHING, word_before
from bot.reading.facts.version_syntax import COMMIT, DISTINCT_CHANNEL, RELEASE
from bot.reading.regions import Region
from bot.reading.vocabulary import VOCABULARY

_BARE = re.compile(
    rf"""
    [\W_]*+ (?:\d[.)]\ )?                                                    # "2. "
    (?: (?:it'?s|it\ is|i'?m\ on|i\ use|i\ have|sure|sorry|version|commit) [\W_]++ ){{0,3}}
    v? ( {RELEASE} | {COMMIT} | {DISTINCT_CHANNEL} )
    [\W_]*+ (?:thanks?(?:\ you)?\W*+)?
    """,
    re.VERBOSE,
)
_NUMBER = re.compile(rf"(?<![\w./@#=-]) v? (?P<value>{RELEASE})", re.VERBOSE)
_LINE = re.compile(r"^[ >*+-]*+(?:\[[ x]\])?[ *]*+([^\n]++)", re.MULTILINE)
_LONGEST_LIST = 500  # characters; in a longer text, a number on its own can be anything


def _plain(text: str) -> str:
    return re.sub(r"[*`]", "", text).lower()


def _could_be(fact: Fact, version: str) -> bool:
    return fact.package is not None and fact.package.could_have(version)


def beside_question(fact: Fact, sheet: Sheet) -> Finding | None:
    """A version after or below the fact's line of a checklist, which was copied or quoted."""
    document, title = sheet.document, _plain(fact.title)
    if not fact.package or title not in document.body.lower():
        return None
    lines = [
        (_plain(line[1]), document.regions[line.start(1)], "[" in line[0][:8])
        for line in islice(_LINE.finditer(document.body), MAX_MENTIONS)
    ]
    for position, (text, region, is_item) in enumerate(lines):
        # A title such as "Version" also starts lines that have nothing to do with the checklist.
        is_from_checklist = (
            is_item or region == Region.QUOTE or (" " in title and region == Region.PROSE)
        )
        if not text.startswith(title) or not is_from_checklist or region == Region.HIDDEN:
            continue
        rest = text.removeprefix(title).replace(_plain(fact.help), "").strip(" .:?")
        place = region
        if not rest and position + 1 < len(lines):
            _, region_above, item_above = lines[position - 1]
            if position and item_above and region_above == Region.QUOTE:
                continue  # several questions were quoted together
            rest, place, _ = lines[position + 1]
        found = _BARE.fullmatch(rest) if place in (Region.PROSE, Region.CODE) else None
        if found and _could_be(fact, found[1]):
            return Finding.exactly(found[1], f"{fact.title}: {found[1]}")
    return None


def bare_versions(sheet: Sheet) -> list[str]:
    """Those that a reply lists. Or else the one version in it that is nothing else's."""
    text = sheet.stated
    pieces = re.split(r"[\n,;]", text) if len(text) <= _LONGEST_LIST else []
    if listed := [bare[1] for bare in map(_BARE.fullmatch, pieces) if bare]:
        return listed
    numbers = islice(_NUMBER.finditer(text), MAX_MENTIONS)
    own = {found["value"] for found in numbers if _may_be_the_answer(sheet, found)}
    return list(own) if len(own) == 1 else []


def _may_be_the_answer(sheet: Sheet, found: re.Match[str]) -> bool:
    text, start = sheet.stated, found.start()
    is_in_log = sheet.is_code(start) and text[start - 1 : start] != "`"
    could_be_any_number = found["value"].count(".") == 1 and len(text) > _LONGEST_LIST
    if is_in_log or could_be_any_number or OF_SOMETHING.match(text, found.end()):
        return False
    word = word_before(text, start)
    is_ordinary = word in VOCABULARY.reply_words or word.endswith(("s", "ly")) or f"@{word}" in text
    has_owner = word and (OTHER_PRODUCT.fullmatch(word) or not is_ordinary)
    return not has_owner and role_at(sheet, *found.span()) in (Role.IN_USE, Role.FIRST_BAD)


def in_order(facts: Sequence[Fact], versions: Sequence[str]) -> dict[str, Finding]:
    """The versions, if there is just one for each of these facts."""
    pairs = list(zip(facts, versions, strict=False))
    if len(versions) == len(facts) and all(_could_be(*pair) for pair in pairs):
        return {fact.id: Finding.exactly(version, version) for fact, version in pairs}
    return {}
