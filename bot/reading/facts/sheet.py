"""A post prepared for finding facts."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import islice
from operator import itemgetter

from bot.reading.document import GAP, Document, Scope, View
from bot.reading.facts.candidates import MAX_MENTIONS
from bot.reading.regions import Range, Region
from bot.reading.scanning import scan
from bot.reading.vocabulary import VOCABULARY, any_of

_HINT = re.compile(any_of(VOCABULARY.hints))
_ADDRESS = re.compile(
    r"""
    https?:// (?:[^\s)>\]/]*+ / (?=\S))*+                  # up to its last slash,
    (?: (?=[^\s/]{1,200}\.(?:whl|git|tar|zip|deb|rpm)\b)   # and the rest, unless it is a download
      | [^\s)>\]]*+ )
    """,
    re.VERBOSE,
)
_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | {
    ord("İ"): "I",
    ord("’"): "'",
}
_SEPARATOR = "\n\n"


class Sheet:
    """The writer's own words, title first, in several forms. An offset means the same in each.

    `text` is as written. `lower` is in lower case and without web addresses. `stated` also lacks
    the template's hints.
    """

    def __init__(self, document: Document) -> None:
        self.document = document
        *title, body = document.views(Scope())
        self._body: View = body
        self._body_start = sum(len(view.text + _SEPARATOR) for view in title)
        text = _SEPARATOR.join(view.text for view in [*title, body])
        self.text = text if text.isascii() else text.translate(_FULL_WIDTH)
        lower = self.text.lower()
        self.lower = _blanked(lower, [address.span() for address in _ADDRESS.finditer(lower)])
        self._hints = [hint.span() for hint in scan(_HINT, self.lower)]
        self.stated = _blanked(self.lower, self._hints)

    def without_hints(self, start: int, end: int) -> str:
        """This range as it was written, with spaces in place of the hints."""
        pieces, position = [], start
        first = bisect_right(self._hints, start, key=itemgetter(1))
        for hint_start, hint_end in self._hints[first:]:
            if hint_start >= end:
                break
            pieces += [
                self.text[position:hint_start],
                " " * (min(hint_end, end) - max(hint_start, start)),
            ]
            position = hint_end
        return "".join([*pieces, self.text[position:end]])

    def is_hint(self, at: int) -> bool:
        return self.stated[at] != self.lower[at]

    def is_code(self, at: int) -> bool:
        if at < self._body_start:
            return False
        origin = self._body.span(at - self._body_start, at - self._body_start).start
        regions = self.document.regions
        return origin < len(regions) and regions[origin] in (Region.CODE, Region.QUOTED_CODE)

    def offset_of(self, in_document: int) -> int:
        """The offset here of this offset in the document's body."""
        return self._body_start + self._body.offset_of(in_document)

    def line_around(self, at: int, reach: int = 200) -> Range:
        start, end = max(0, at - reach), min(len(self.lower), at + reach)
        line_end = self.lower.find("\n", at, end)
        line_start = self.lower.rfind("\n", start, at) + 1 or start
        return line_start, (end if line_end < 0 else line_end)

    def mentions(self, pattern: re.Pattern[str]) -> Iterator[re.Match[str]]:
        """The first matches of a lower-case pattern that begin a word."""
        for found in islice(scan(pattern, self.lower), MAX_MENTIONS):
            before = self.lower[found.start() - 1 : found.start()]
            if not (before.isascii() and before.isalnum()):
                yield found

    def excerpt(self, start: int, end: int) -> str:
        return " ".join(self.text[start : min(end, start + 300)].replace(GAP, " ").split())


def _blanked(text: str, ranges: list[Range]) -> str:
    """With spaces in these ranges, apart from their line breaks."""
    pieces, position = [], 0
    for start, end in ranges:
        blank = "\n".join(" " * len(line) for line in text[start:end].split("\n"))
        pieces += [text[position:start], blank]
        position = end
    return "".join([*pieces, text[position:]])
