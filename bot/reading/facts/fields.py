"""Find a post's questions and answers, however they are laid out."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from operator import attrgetter

from bot.reading.document import GAP
from bot.reading.facts.candidates import MAX_MENTIONS, Extractor, Role
from bot.reading.facts.packages import OTHER_PRODUCT
from bot.reading.facts.sheet import Sheet
from bot.reading.regions import Range
from bot.reading.vocabulary import VOCABULARY, any_of

_MAX_LINES = 10 * MAX_MENTIONS
_LONGEST_ANSWER = 1_000
_LONGEST_DUMP = 2_000
_BLOCK = 300  # characters on each side of a line

_LINE = re.compile(r"^(?P<indent>[ \t]*+)[^\n]++", re.MULTILINE)
_KEY_VALUE = re.compile(
    r"""
    [ \t>*+|\#•-]{0,12}+ (?:\(?'|\d\d?[.)]\ ?)?                 # a bullet, a number or a tuple
    (?P<key> (?: [^\n:=|(] | \([^\n()]{0,100}+\) ){2,90}? ) [*\ ]{0,4}+
    (?: [:|] | => | -> | (?<![<>!~])=(?!=) | \ -\  | \ ?\.{3,}+\  )
    (?P<value> [^\n]*+ )
    """,
    re.VERBOSE,
)
_PATH = re.compile(r"[/\\]\S+[/\\]\S+\.\w")
_NEXT_LINE = re.compile(r"\s*+(?:```\w*+\s*+)?([^\n]{1,200})")
_STARTS_FIELD = re.compile(r":(?!\d)|=>|^#|^\*\*|^\d+\.(?: |$)")
_TABLE_RULE = re.compile(r"\n(?=[-: ]*+\|)[ :|]*+-[-:| ]*+\n([^\n]++)")
_CELL = re.compile(r"[^|]+")
_LISTING = re.compile(r"\W*(?:name|package|library)\W*\|")  # a table with one thing in each row
_VERSION_COMMAND = re.compile(
    r"""
    (?: (?<![\w.]) (?P<module>[a-z]\w*+) \.(?:__version__|version\.version)\b   # np.__version__
      | (?<![\w.-]) (?P<program>[a-z][\w.-]*+) \ (?:--version|-version|-v)\b    # node -v
      | ^[$>%]\ (?P<tool>[\w.-]++) \ version$                                   # $ helm version
      | version\(["'](?P<argument>[\w.-]++)["']\)                               # in R
      | git\ rev-parse\ (?:--short\ )?head
    )
    (?:(?:out)?\[\d+\]|[^\w\n]|\n){1,16}+ (?P<output>[^\n]{1,200})
    """,
    re.VERBOSE | re.MULTILINE,
)
_DUMP_STARTS = [(re.compile(dump.start, re.MULTILINE), dump) for dump in VOCABULARY.dumps]
_DUMP_ENTRY = re.compile(r"(?<![\w-])(version|commit hash) *+:[ ',]*+(\S{1,60})")
_LAST_GOOD_FIELD = re.compile(VOCABULARY.last_good_fields)
_OTHER_VERSION_FIELD = re.compile(VOCABULARY.other_version_fields)
_FENCE = re.compile(r"```+(?:[\w+#-]*+[ \t]*+(?=\n))?")
_ASIDE = re.compile(r"\([^()]*+\)|[*`\"]")
_DECORATION = " \t\n*_`'\"|[]<>#" + GAP
_PLACEHOLDER = re.compile(r"[\s*`]*+<(?!latest)[^<>\d]{1,80}+>[\s*`]*+")  # <os-name>
_NON_ANSWER = re.compile(rf"(?:{any_of(VOCABULARY.non_answers)}|[\W_]*)\W*", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Field:
    layout: Extractor
    key: str  # in lower case, without markup or asides in brackets
    start: int  # of the key
    value: Range
    parents: tuple[str, ...] = ()  # the lines that it is nested under, nearest first
    heading: str = ""  # the key of the form field that it stands in
    below: bool = False  # nothing follows the key, and the value is the next line

    @property
    def role(self) -> Role:
        """Of the version that the key asks for."""
        if _LAST_GOOD_FIELD.search(self.key):
            return Role.LAST_GOOD
        return Role.MENTIONED if _OTHER_VERSION_FIELD.search(self.key) else Role.IN_USE

    @property
    def is_about_other_version(self) -> bool:
        """Whether it asks for another product's version, or for one that is not in use."""
        if "version" not in self.key:
            return not self.below and OTHER_PRODUCT.fullmatch(self.key) is not None
        names_product = len(self.key.split()) <= 5 and OTHER_PRODUCT.search(self.key) is not None
        return names_product or self.role is not Role.IN_USE or self.layout is Extractor.COMMAND


@dataclass(frozen=True, slots=True)
class DumpRange:
    owner: str
    start: int
    end: int


def answer(text: str) -> str:
    """The text without its decoration, or nothing if it only says that there is no answer."""
    if _PLACEHOLDER.fullmatch(text[:_LONGEST_ANSWER]):
        return ""
    text = " ".join(_FENCE.sub(" ", text[:_LONGEST_ANSWER]).split()).strip(_DECORATION)
    return "" if _NON_ANSWER.fullmatch(text[:400]) else text[:400]


def _key(written: str) -> str:
    return " ".join(_ASIDE.sub(" ", written).split()).strip(_DECORATION + ":")


class Fields:
    """All fields of a sheet, answered or not."""

    def __init__(self, sheet: Sheet) -> None:
        self._sheet = sheet
        self._text = sheet.stated
        self.dumps = self._find_dumps()
        self._form = list(self._form_fields())
        self._line_fields = list(self._lines())
        self.all = [
            *self._form,
            *self._line_fields,
            *self._columns(),
            *self._outputs(),
            *self._entries(),
        ]

    def answer_to(self, field: Field) -> str:
        """As it was written, without any hint in it."""
        return answer(self._sheet.without_hints(*field.value))

    def lines_beside(self, field: Field) -> list[Field]:
        """The `key: value` lines near this one in its block, those above it first."""
        text, at = self._text, field.start
        start, end = max(0, at - _BLOCK), at + _BLOCK
        start = max(start, text.rfind("```", start, at), text.rfind("\n#", start, at))
        end = min(
            (n for stop in ("```", "\n#") if (n := text.find(stop, at, end)) >= 0), default=end
        )
        first, own, last = (
            bisect_left(self._line_fields, n, key=attrgetter("start")) for n in (start, at, end)
        )
        return self._line_fields[first:own][::-1] + self._line_fields[own + 1 : last]

    def is_in_other_answer(self, offset: int) -> bool:
        """Whether this is in the answer to a field such as "Browser" or "Last good version"."""
        return any(start <= offset < end for start, end in self._other_answers)

    @cached_property
    def _other_answers(self) -> list[Range]:
        others = [field.value for field in self.all if field.is_about_other_version]
        # A number right under "Foo version" is for that field to judge.
        labels = (f for f in self.all if f.layout is Extractor.FORM_FIELD or f.key == "version")
        starts = [field.value[0] for field in labels if "version" in field.key][:MAX_MENTIONS]
        return others[:MAX_MENTIONS] + [(start, start + 4) for start in starts]

    def dump_at(self, offset: int) -> DumpRange | None:
        return next(
            (dump for dump in reversed(self.dumps) if dump.start <= offset < dump.end), None
        )

    def _find_dumps(self) -> list[DumpRange]:
        text, dumps = self._text, []
        starts = [
            (found, dump)
            for pattern, dump in _DUMP_STARTS
            for found in islice(pattern.finditer(text), 20)
        ]
        for found, dump in sorted(starts, key=lambda pair: pair[0].start()):
            stops = ["```", "\n##"] if dump.spans_paragraphs else ["```", "\n\n"]
            limit = found.end() + _LONGEST_DUMP
            ends = [end for stop in stops if (end := text.find(stop, found.end(), limit)) >= 0]
            owner = dump.owner or found["owner"]
            dumps.append(DumpRange(owner, found.start(), min(ends, default=limit)))
        return dumps

    def _form_fields(self) -> Iterator[Field]:
        """A heading, and what stands under it up to the next heading of any level."""
        sheet = self._sheet
        sections = [s for s in sheet.document.sections[:MAX_MENTIONS] if not s.flattened]
        for section, following in zip(sections, [*sections[1:], None], strict=False):
            end = min(section.end, following.heading_start if following else section.end)
            start = sheet.offset_of(section.start)
            value = start, min(sheet.offset_of(end), start + _LONGEST_ANSWER)
            key_start = sheet.offset_of(section.heading_start)
            yield Field(
                Extractor.FORM_FIELD,
                _key(self._text[key_start:start]).strip("=- "),
                key_start,
                value,
            )

    def _lines(self) -> Iterator[Field]:
        """`key: value` lines. One that is indented under another is nested in it."""
        text = self._text
        above: list[tuple[int, str]] = []  # the indentation and key of each possible parent
        for line in islice(_LINE.finditer(text), _MAX_LINES):
            indent = len(line["indent"])
            while above and above[-1][0] >= indent:
                above.pop()
            row = _KEY_VALUE.match(text, line.end("indent"), line.end())
            if not row or _TABLE_RULE.match(text, row.end()) or _PATH.search(row["key"]):
                continue
            key = _key(row["key"])
            parents = tuple(parent for _, parent in reversed(above[-5:]))
            if dump := self.dump_at(row.start()):
                parents += (dump.owner,)
            above.append((indent, _key(f"{key} {row['value'][:40]}")))
            value, below = self._value_of(row)
            layout = (
                Extractor.TABLE
                if "|" in text[row.end("key") : row.start("value")]
                else Extractor.KEY_VALUE
            )
            yield Field(
                layout, key, row.start("key"), value, parents, self._heading_at(row.start()), below
            )

    def _value_of(self, row: re.Match[str]) -> tuple[Range, bool]:
        start, end = row.span("value")
        if row["value"].strip(_DECORATION):
            next_cell = self._text.find(" | ", start, end)
            return (start, min(end if next_cell < 0 else next_cell, start + _LONGEST_ANSWER)), False
        next_line = _NEXT_LINE.match(self._text, end)
        if next_line and not _STARTS_FIELD.search(next_line[1].removeprefix("gpu 0:")):
            return next_line.span(1), True
        return (start, start), False

    def _heading_at(self, offset: int) -> str:
        return next((f.key for f in self._form if f.value[0] <= offset < f.value[1]), "")

    def _columns(self) -> Iterator[Field]:
        """A table whose header has the keys, and whose first row has the values."""
        text = self._text
        for rule in islice(_TABLE_RULE.finditer(text), 20):
            start, end = self._sheet.line_around(rule.start(), _LONGEST_ANSWER)
            if "|" in text[start:end] and not _LISTING.match(text, start):
                cells = _CELL.finditer(
                    text, rule.start(1), min(rule.end(1), rule.start(1) + _LONGEST_ANSWER)
                )
                for name, cell in zip(_CELL.finditer(text, start, end), cells, strict=False):
                    yield Field(Extractor.TABLE, _key(name[0]), cell.start(), cell.span())

    def _outputs(self) -> Iterator[Field]:
        """A command that prints a version, and what it printed."""
        if not any(word in self._text for word in ("version", " -v", "rev-parse")):
            return
        for run in islice(_VERSION_COMMAND.finditer(self._text), MAX_MENTIONS):
            name = run["module"] or run["program"] or run["tool"] or run["argument"]
            key = f"{name} version" if name else "commit"
            yield Field(Extractor.COMMAND, key, run.start(), run.span("output"), below=True)

    def _entries(self) -> Iterator[Field]:
        """The first version in each dump, found without line breaks: mail can flatten them."""
        for dump, following in zip(self.dumps, [*self.dumps[1:], None], strict=False):
            end = min(dump.end, following.start if following else dump.end)
            if entry := _DUMP_ENTRY.search(self._text, dump.start, end):
                yield Field(
                    Extractor.NESTED_DUMP, entry[1], entry.start(), entry.span(2), (dump.owner,)
                )
