"""Versions that name nothing. What they are the version of, only the question tells."""

import re
from collections.abc import Sequence
from itertools import islice

from bot.reading.document import Document
from bot.reading.facts.catalogue import BUILT_IN, Fact
from bot.reading.facts.sheet import MAX_MENTIONS, Finding, Sheet
from bot.reading.facts.versions import BRANCH, COMMIT, RELEASE
from bot.reading.regions import Region

_BARE = re.compile(
    r"[\W_]*+(?:\d[.)] )?"
    r"(?:(?:it'?s|it is|i'?m on|i use|i have|sure|sorry|version|commit)[\W_]++){0,3}"
    rf"v?({RELEASE}|{COMMIT}|{BRANCH})[\W_]*+(?:thanks?(?: you)?\W*+)?"
)
_LINE = re.compile(r"^[ >*+-]*+(?:\[[ x]\])?[ *]*+([^\n]++)", re.MULTILINE)
_LONGEST_LIST = 500  # characters; in a longer text, a number on its own can be anything


def _plain(text: str) -> str:
    return re.sub(r"[*`]", "", text).lower()


def _could_be(fact: Fact, version: str) -> bool:
    """There is no Python 18.04."""
    known = BUILT_IN.get(fact.id)
    return not known or known.find(Sheet(Document(f"{known.title}: {version}"))) is not None


def beside_question(fact: Fact, sheet: Sheet) -> Finding | None:
    """A version after or below the fact's line of a checklist, which was copied or quoted."""
    document, title = sheet.document, _plain(fact.title)
    if not fact.is_version or title not in document.body.lower():
        return None
    lines = [
        (_plain(line[1]), document.regions[line.start(1)], "[" in line[0][:8])
        for line in islice(_LINE.finditer(document.body), MAX_MENTIONS)
    ]
    for position, (text, region, _) in enumerate(lines):
        if not text.startswith(title) or region == Region.HIDDEN:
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
            return Finding(found[1], f"{fact.title}: {found[1]}")
    return None


def in_order(facts: Sequence[Fact], sheet: Sheet, taken: Sequence[Finding]) -> dict[str, Finding]:
    """Bare versions, other than those `taken`, if there is just one for each of these facts."""
    if len(sheet.low) > _LONGEST_LIST:
        return {}
    found = filter(None, map(_BARE.fullmatch, re.split(r"[\n,;]", sheet.low)))
    versions = [bare[1] for bare in found if not any(bare[1] in other.value for other in taken)]
    pairs = list(zip(facts, versions, strict=False))
    if len(versions) == len(facts) and all(_could_be(*pair) for pair in pairs):
        return {fact.id: Finding(version, version) for fact, version in pairs}
    return {}
