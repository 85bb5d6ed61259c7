"""Split a text at its headings, as issue forms and templates write them."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice
from operator import itemgetter

from bot.reading.vocabulary import VOCABULARY, any_of

_HEADING = re.compile(
    r"""
    ^\ {0,3} (?P<hashes>\#{1,6}+) (?:[\ \t]++|(?<=\#\#)(?=[^\W\d]))     # "### Name", or "###Name"
      (?P<atx>[^\n]++)
    | ^\ {0,3} (?::\w+:\ |[^\w\0-\x7f]{1,3}\ ?)?                        # an emoji, and
      \*\* (?P<bold>[^\n*]{1,200}+) \*\* :? [\ \t]*+ $                # a line in bold
    | ^ (?P<setext>[^\n]{1,200}+) \n (?P<rule>={3,}+|-{3,}+) [\ \t]*+ $   # an underlined line
    | < (?P<tag>h[1-6]|summary) (?:\ [^<>]{0,200}+)? >                  # <h3> or <summary>
      (?P<html> (?:[^<]|</?(?:b|code|em|i|strong)>){1,200}+ ) </(?P=tag)>
    """,
    re.MULTILINE | re.VERBOSE,
)
_TAG = re.compile("<[^<>]*+>")
_FOLD = re.compile(r"<(/?)details\b")
_FLATTENED_HEADING = re.compile(r"(?:^| )(#{2,6}) ")
_ASIDE = re.compile(r"\([^()]*+\)")
_EMOJI = re.compile(r":[a-z0-9_+-]+:")
_NUMBER = re.compile(
    r"\W*(?:step )?(?:\d{1,2}(?:\.\d{1,2})*|[ivx]{1,4}(?=\.))(?:[.):、]|\ufe0f?\u20e3| )\s*(?=\D)",
    re.IGNORECASE,
)
_WORD = re.compile(r"[^\W_]+")
_TEMPLATE_HEADING = re.compile(rf"(?<![a-z]){any_of(VOCABULARY.template_headings)}")
_FORM_LEVEL = 3  # GitHub's issue forms write each field's name with ###
_MINOR = 7  # the level of a bold line or a <summary>
_LONGEST = 200
_MAX_HEADINGS = 5_000


@dataclass(slots=True)
class Section:
    heading: str
    level: int
    heading_start: int
    start: int  # of the content
    end: int
    flattened: bool = False  # the text has no line breaks, so the heading runs on into the content

    def content_under(self, name: str) -> tuple[int, int] | None:
        """Where the content is, if the heading has this name."""
        if not self.flattened:
            return (self.start, self.end) if is_heading(self.heading, name) else None
        wanted = _words(name)
        first = list(_WORD.finditer(self.heading))[: len(wanted)]
        if wanted and [word[0].casefold() for word in first] == wanted:
            return self.start + first[-1].end(), self.end
        return None


def is_heading(heading: str, name: str) -> bool:
    """Case, marks, emoji, a leading number and asides in brackets do not count.

    A name of several words may also be just the heading's beginning.
    """
    wanted = _words(name)
    for written in (heading, _undecorated(heading)):
        words = _words(written)[: len(wanted) if len(wanted) > 1 else None]
        if wanted in (words, _words(_ASIDE.sub("", written))):
            return True
    return False


def is_template_heading(heading: str) -> bool:
    return _TEMPLATE_HEADING.search(heading.lower()) is not None


def _undecorated(heading: str) -> str:
    heading = _EMOJI.sub(" ", heading)
    number = _NUMBER.match(heading)
    return heading[number.end() :] if number else heading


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
            open_sections = unfinished[-1]
            while open_sections and _ends(open_sections[-1], mark, text, found[0]):
                open_sections.pop().end = position
            if open_sections:
                mark.level = max(mark.level, open_sections[-1].level + 1)
            open_sections.append(mark)
            found.append(mark)
        elif not mark:
            unfinished.append([])
        elif len(unfinished) > 1:
            for section in unfinished.pop():
                section.end = position
    return found


def _ends(section: Section, following: Section, text: str, first: Section) -> bool:
    """Whether the following heading ends this section. One that the writer put in it does not."""
    if following.level > section.level:
        return False
    if section.flattened or is_template_heading(following.heading):
        return True
    is_empty = (
        following.heading_start - section.start < 5
        and not text[section.start : following.heading_start].strip()
    )
    if section.level > _FORM_LEVEL:  # a writer's "**First:**" is unlike the template's headings
        return not (is_empty and following.heading.endswith(":") and section.heading[-1] != ":")
    is_step = _NUMBER.match(following.heading) is not None
    if _NUMBER.match(section.heading) and is_step:
        return True  # the template numbers its own headings
    is_foreign_to_form = first.level == section.level == _FORM_LEVEL > following.level
    return not (is_empty or is_step or is_foreign_to_form)


def _headings(text: str) -> list[tuple[int, Section]]:
    if "\n" not in text.strip():
        found = [
            Section(
                text[m.end() : m.end() + _LONGEST], len(m[1]), m.start(1), m.end(), len(text), True
            )
            for m in islice(_FLATTENED_HEADING.finditer(text), _MAX_HEADINGS)
        ]
    else:
        found = [
            Section(_name(m)[:_LONGEST], _level(m), m.start(), m.end(), len(text))
            for m in islice(_HEADING.finditer(text), _MAX_HEADINGS)
        ]
    return [(section.heading_start, section) for section in found]


def _name(heading: re.Match[str]) -> str:
    return heading["atx"] or heading["bold"] or heading["setext"] or _TAG.sub("", heading["html"])


def _level(heading: re.Match[str]) -> int:
    if heading["hashes"]:
        return len(heading["hashes"])
    if heading["rule"]:
        return 1 if heading["rule"][0] == "=" else 2
    return int(heading["tag"][1]) if heading["tag"] and heading["tag"] != "summary" else _MINOR
