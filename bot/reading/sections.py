"""Split a text at its headings, as issue forms and templates write them."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from operator import itemgetter

_HEADING = re.compile(
    r"^ {0,3}(?P<hashes>#{1,6})[ \t]++(?P<atx>[^\n]++)"
    r"|^ {0,3}\*\*(?P<bold>[^\n*]{1,200}+)\*\*:?[ \t]*+$"
    r"|^(?P<setext>[^\n]{1,200}+)\n(?P<rule>={3,}+|-{3,}+)[ \t]*+$"
    r"|<(?P<tag>h[1-6]|summary)(?: [^<>]{0,200}+)?>"
    r"(?P<html>(?:[^<]|</?(?:b|code|em|i|strong)>){1,200}+)</(?P=tag)>",
    re.MULTILINE,
)
_TAG = re.compile("<[^<>]*+>")
_FOLD = re.compile(r"<(/?)details\b")
_FLATTENED_HEADING = re.compile(r"(?:^| )(#{2,6}) ")
_ASIDE = re.compile(r"\([^()]*+\)")
_WORD = re.compile(r"[^\W_]+")
_MINOR = 7  # the level of a bold line or a <summary>
_LONGEST = 200


@dataclass(slots=True)
class Section:
    heading: str
    level: int
    start: int
    end: int
    flattened: bool = False  # the heading runs on into the content

    def content_under(self, name: str) -> tuple[int, int] | None:
        """Where the content is, if this is the heading. Case, marks and asides do not count.

        A name of several words may also be just the heading's beginning.
        """
        wanted = _words(name)
        if not self.flattened:
            words = _words(self.heading)[: len(wanted) if len(wanted) > 1 else None]
            matches = wanted in (words, _words(_ASIDE.sub("", self.heading)))
            return (self.start, self.end) if matches else None
        first = list(_WORD.finditer(self.heading))[: len(wanted)]
        if wanted and [word[0].casefold() for word in first] == wanted:
            return self.start + first[-1].end(), self.end
        return None


def _words(text: str) -> list[str]:
    return _WORD.findall(text.casefold())


def sections(text: str, is_own: Callable[[int], bool]) -> list[Section]:
    """Every section. One ends at the next heading of its level or above, or with its <details>."""
    found: list[Section] = []
    unfinished: list[list[Section]] = [[]]  # a list for the text, and one for each open <details>
    folds = [(tag.start(), tag[1]) for tag in _FOLD.finditer(text)]
    for position, mark in sorted([*_headings(text), *folds], key=itemgetter(0)):
        if not is_own(position):
            continue
        if isinstance(mark, Section):
            while unfinished[-1] and unfinished[-1][-1].level >= mark.level:
                unfinished[-1].pop().end = position
            unfinished[-1].append(mark)
            found.append(mark)
        elif not mark:
            unfinished.append([])
        elif len(unfinished) > 1:
            for section in unfinished.pop():
                section.end = position
    return found


def _headings(text: str) -> list[tuple[int, Section]]:
    if "\n" not in text.strip():
        return [
            (
                m.start(1),
                Section(text[m.end() : m.end() + _LONGEST], len(m[1]), m.end(), len(text), True),
            )
            for m in _FLATTENED_HEADING.finditer(text)
        ]
    return [
        (m.start(), Section(_name(m)[:_LONGEST], _level(m), m.end(), len(text)))
        for m in _HEADING.finditer(text)
    ]


def _name(heading: re.Match[str]) -> str:
    return heading["atx"] or heading["bold"] or heading["setext"] or _TAG.sub("", heading["html"])


def _level(heading: re.Match[str]) -> int:
    if heading["hashes"]:
        return len(heading["hashes"])
    if heading["rule"]:
        return 1 if heading["rule"][0] == "=" else 2
    return int(heading["tag"][1]) if heading["tag"] and heading["tag"] != "summary" else _MINOR
