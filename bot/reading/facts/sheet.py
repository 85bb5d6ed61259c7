"""A post prepared for finding facts: the template's own words gone, its fields listed."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from bot.reading.document import GAP, Document, Scope

MAX_MENTIONS = 300
"""How many mentions of one thing are examined. It bounds the time spent on any text."""

_NOT_STATED = re.compile(
    r"[(\[](?:e\.?g\b|for (?:example|instance)|example:|such as|ex[.:])[^()\[\]\n]{0,160}+[)\]]"
    r"|(?:(?<=\n)|(?<=: ))e\.g\b[^\n]{0,80}+|\be\.g\b\.?,?(?:[^\n.,):]|\.(?=\S)){0,80}+"
    r"|\((?:[a-z+ ]{1,16}+[/|,]){2,8}+[a-z+. ]{1,16}+\)(?=[* ]{0,3}:)"
    r"|[-*] \[ \] (?![^\n]{1,120}?(?:\*\*[.:]|: \S))[^\n]{0,120}+"  # unless it was filled in
    r"|(?://|(?<!#)#) example(?::|(?=\n))[^\n]{0,80}+(?:\n(?!#|```)[^\n]{1,120}+){0,8}+"
    r"|~~(?<!~~~)[^~\n]{1,120}+~~"
    r"|https?://(?:[^\s)>\]/]*+/(?=\S))*+(?:(?=[^\s/]{1,200}\.whl)|[^\s)>\]]*+)"  # wheels stay
    # Python's banner and diagnose.py name the compiler that built Python, not the writer's.
    r"|\[(?:gcc|clang) [^\]\n]{1,80}+(?=\])|compiler {3,}+:[^\n:]{1,80}+"
    r"|compiler : [^\n:]{1,80}? (?=build :)"
)
_DISOWNED = re.compile(
    r"(?:\b(?:requires?|required|needs?|support for|supports|such as|at least|will be \w+ in"
    r"|(?:deprecated|removed|(?<!not )fixed) in|try(?: the)?(?: latest)?)"
    r"|(?:\bnot|n't|\bnever) (?:yet )?(?:tried|tested|using|have)(?: it)?(?: on| with| an?)?"
    r"|(?:'m|\bam) not on|[,.] not)[ :]{1,2}$"
)
_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF0D, 0xFF5B)}
_FIELD = re.compile(
    r"^[ \t>*+|#-]{0,12}+(?P<key>(?:[^\n:=|：(]|\([^\n()]{0,100}+\)){2,70}?)[* ]{0,4}+"
    r"(?:[:：|]|=>|->|=(?!=)| - )(?P<value>[^\n]*+)",
    re.MULTILINE,
)
_NEXT_LINE = re.compile(r"\s*+(?:```\w*+\s*+)?([^\n]{1,200})")
_NEXT_FIELD = re.compile(r"[:：]|=>|^#|^\*\*|^\d+\.(?: |$)")
_TABLE_RULE = re.compile(r"\n(?=[-: ]*+\|)[ :|]*+-[-:| ]*+\n([^\n]++)")
_LISTING = re.compile(r"\W*(?:name|package|library)\W*\|", re.IGNORECASE)  # one thing in each row
_DECORATION = " \t\n*_`'\"|[]<>#" + GAP
_NO_ANSWER = re.compile(
    r"(?:no response|none|n/?a|n\.a|nil|null|no|unknown|not (?:found|sure|applicable|relevant"
    r"|installed|available)|could not collect|see (?:above|below)|tb[da]|todo|idk"
    r"|(?:i )?do(?:n'?t| not) know"
    r"|:\w+:|x+(?:\.x+)*|[\W_]*|(?:\(.*\))?(?: ?\d\.(?!\d))*"
    r"|(?:please|paste|enter|insert|your|replace) .*)\W*",
    re.IGNORECASE,
)
_ASIDE = re.compile(r"\([^()]*+\)|[*`_]")


@dataclass(frozen=True, slots=True)
class Finding:
    value: str
    evidence: str
    family: str = ""  # a wider name that also fits, as "Linux" does for Ubuntu


def answer(text: str) -> str:
    """The text without its decoration, or nothing if it only says that there is no answer."""
    text = " ".join(text[:400].replace("```", " ").split()).strip(_DECORATION)
    return "" if _NO_ANSWER.fullmatch(text) else text


def is_disowned(low: str, at: int) -> bool:
    """Whether the words before this offset say that the writer does not have what follows."""
    return _DISOWNED.search(low, max(0, at - 30), at) is not None


def lower_ascii(text: str) -> str:
    """Lower case for ASCII alone, which keeps every offset."""
    return text.encode().lower().decode()


class Sheet:
    """`text` is the writer's own words, title first; `low` is the same in lower case."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.text = _without_template(document, Scope())
        self.low = lower_ascii(self.text)

    @cached_property
    def prose(self) -> str:
        """The title and the prose, without code."""
        return _without_template(self.document, Scope(frozenset({"title", "prose"})))

    def mentions(self, pattern: re.Pattern[str]) -> Iterator[re.Match[str]]:
        """Matches of a lower-case pattern that begin a word and are not disowned."""
        for found in islice(pattern.finditer(self.low), MAX_MENTIONS):
            before = self.low[found.start() - 1 : found.start()]
            if not (
                (before.isascii() and before.isalnum()) or is_disowned(self.low, found.start())
            ):
                yield found

    def first(self, pattern: re.Pattern[str]) -> Finding | None:
        """The first mention. Its value is the groups joined by dots, or else the whole match."""
        for found in self.mentions(pattern):
            evidence = self.excerpt(*found.span())
            return Finding(".".join(filter(None, found.groups())) or evidence, evidence)
        return None

    def excerpt(self, start: int, end: int) -> str:
        return " ".join(self.text[start:end].replace(GAP, " ").split())

    def fields(self, key: re.Pattern[str]) -> Iterator[tuple[str, str]]:
        """The answered fields, headings and table rows whose lower-case name matches."""
        return ((name, value) for name, value in self._fields if key.search(name))

    @cached_property
    def _fields(self) -> list[tuple[str, str]]:
        found = [*self._form_fields(), *self._line_fields(), *self._table_columns()]
        named = ((" ".join(_ASIDE.sub(" ", k).lower().split()), answer(v)) for k, v in found)
        return [(name, value) for name, value in named if value]

    def _form_fields(self) -> Iterator[tuple[str, str]]:
        headings = re.finditer(r"^ *(?:#{1,6} |\*\*)([^\n]{2,100}+)\n", self.text, re.MULTILINE)
        for heading in islice(headings, MAX_MENTIONS):
            below = _NEXT_LINE.match(self.text, heading.end())
            if below and not below[1].startswith(("#", "**", "- **")):
                yield heading[1].strip(_DECORATION + ":"), below[1]

    def _line_fields(self) -> Iterator[tuple[str, str]]:
        for row in islice(_FIELD.finditer(self.text), 10 * MAX_MENTIONS):
            value = row["value"]
            if _TABLE_RULE.match(self.text, row.end()):
                continue
            if not value.strip(_DECORATION):
                below = _NEXT_LINE.match(self.text, row.end())
                indexed = below and below[1].startswith("GPU 0:")
                value = below[1] if below and (indexed or not _NEXT_FIELD.search(below[1])) else ""
            yield row["key"], value.partition(" | ")[0]

    def _table_columns(self) -> Iterator[tuple[str, str]]:
        for rule in islice(_TABLE_RULE.finditer(self.text), 20):
            header = self.text[self.text.rfind("\n", 0, rule.start()) + 1 : rule.start()]
            if "|" in header and not _LISTING.match(header):
                names, cells = (row[:2000].strip("| ").split("|") for row in (header, rule[1]))
                yield from zip(names, cells, strict=False)


def _without_template(document: Document, scope: Scope) -> str:
    text = "\n\n".join(view.text for view in document.views(scope))
    text = text if text.isascii() else text.translate(_FULL_WIDTH)
    pieces, position = [], 0
    for found in _NOT_STATED.finditer(lower_ascii(text)):
        pieces.append(text[position : found.start()])
        position = found.end()
    return " ".join([*pieces, text[position:]])
