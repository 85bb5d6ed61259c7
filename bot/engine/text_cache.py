"""Texts that were read already, so that planning again after a lookup does not parse them again."""

import re
from collections.abc import Iterable
from functools import cached_property

from bot.reading.contents import Content, contents_of
from bot.reading.document import GAP, Document, Scope
from bot.reading.facts import Fields, Finding, Reading, Sheet
from bot.reading.facts.answers import bare_versions, beside_question
from bot.rules import RuleSet
from bot.rules.patterns import Hit, Pattern

SEARCH_BUDGET = 1_000_000_000
"""Characters times pattern size, for one text. Real rules use a fraction on the longest comment."""

_MOST_EXPLAINED = 5  # patterns
_LONGEST_EXPLAINED = 20_000  # characters
_PLACES = {
    "prose": "elsewhere in the text",
    "code": "in code",
    "quote": "in a quote",
    "title": "in the title",
    "raw": "in hidden text or an e-mail's tail",
}
_COMMAND_LINE = re.compile(r"^ *+/followup\s[^\n]*+", re.IGNORECASE | re.MULTILINE)


def is_bare_command(text: str) -> bool:
    return not _COMMAND_LINE.sub("", text).strip()


class TooCostly(Exception):
    """The rules have used up their share of work on this text."""


class Text:
    """One post, and all that the rules have found in it."""

    def __init__(self, rules: RuleSet, body: str, title: str, *, opening: bool) -> None:
        self._body = body
        self._opening = opening
        self._rules = rules
        self._title = title
        self._hits: dict[tuple[Pattern, Scope], Hit | None] = {}
        self._facts: dict[str, Reading] = {}
        self._lines: dict[str, list[tuple[int, str]]] = {}
        self._spent = 0

    @cached_property
    def candidates(self) -> set[Pattern]:
        return self._rules.index.candidates(self._title, self._body)

    @cached_property
    def document(self) -> Document:
        title = self._title if self._opening else ""
        return Document(self._body, title, opening=self._opening, ignore=self._rules.ignore)

    @cached_property
    def sheet(self) -> Sheet:
        return Sheet(self.document)

    @cached_property
    def _fields(self) -> Fields:
        return Fields(self.sheet)

    @cached_property
    def contents(self) -> set[Content]:
        return contents_of(self.sheet)

    @cached_property
    def bare_versions(self) -> list[str]:
        return bare_versions(self.sheet)

    @cached_property
    def own_words(self) -> str:
        """The start of what the writer says here, apart from quotes and commands."""
        words = " ".join(_COMMAND_LINE.sub("", self.sheet.text).replace(GAP, " ").split())[:200]
        return words or ("an attachment" if self.contents else "")

    def prose_lines(self, initial: str) -> list[tuple[int, str]]:
        if initial not in self._lines:
            self._lines[initial] = list(self.document.prose_lines(initial))
        return self._lines[initial]

    def search(self, pattern: Pattern, scope: Scope) -> Hit | None:
        if pattern not in self.candidates:
            return None
        if (pattern, scope) not in self._hits:
            views = self.document.views(scope, self._title)
            self._spent += sum(len(view.text) + 100 for view in views) * pattern.size
            if self._spent > SEARCH_BUDGET:
                raise TooCostly("the patterns are too many or too large for a text this long")
            self._hits[pattern, scope] = next(filter(None, map(pattern.search, views)), None)
        return self._hits[pattern, scope]

    def where_else(self, patterns: Iterable[Pattern]) -> str | None:
        """For the trace: where these patterns match, though not where a rule looked."""
        possible = [pattern for pattern in patterns if pattern in self.candidates][:_MOST_EXPLAINED]
        if not possible or len(self._body) > _LONGEST_EXPLAINED:
            return None

        def is_in(*parts: str) -> bool:
            views = self.document.views(Scope(frozenset(parts)), self._title)
            return any(pattern.search(view) for pattern in possible for view in views)

        if not is_in("raw", "title"):  # as is usual, and this needs no parsing
            return None
        return next((place for part, place in _PLACES.items() if is_in(part)), None)

    def reading(self, fact_id: str) -> Reading:
        if fact_id not in self._facts:
            fact = self._rules.facts[fact_id]
            reading = fact.read(self.sheet, self._fields)
            is_given = reading.finding and reading.finding.sure
            if not is_given and (answered := beside_question(fact, self.sheet)):
                reading = Reading(answered)
            self._facts[fact_id] = reading
        return self._facts[fact_id]

    def fact(self, fact_id: str) -> Finding | None:
        return self.reading(fact_id).finding


class TextCache:
    def __init__(self) -> None:
        self._texts: dict[tuple[RuleSet, str, str, bool], Text] = {}

    def text(self, rules: RuleSet, body: str, title: str, *, opening: bool) -> Text:
        key = rules, body, title, opening
        if key not in self._texts:
            self._texts[key] = Text(rules, body, title, opening=opening)
        return self._texts[key]
