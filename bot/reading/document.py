"""A post as a reader sees it, and views of its parts that remember where they came from."""

import html
import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import accumulate, islice
from operator import itemgetter

from bot.model import Span
from bot.reading.regions import Range, Region, classify
from bot.reading.sections import Section, sections

GAP = "\0"
"""Stands in a view for text left out, so that no phrase matches across it."""

_ODD_SPACES = re.compile("[\u00a0\u2000-\u200a\u202f\u205f\u3000]")
_INVISIBLE = re.compile("[\0\u200b\u2060\ufeff\ud800-\udfff]")
_ESCAPE = re.compile(r"\\[!-/:-@\[-`{-~]|&(?:[a-zA-Z]{2,8}|#\d{1,6}|#[xX][0-9a-fA-F]{1,5});")
_LINK_TARGET = re.compile(
    r"""
    (?<=\]) \( (?:[^()\n]|\([^()\n]{0,100}+\)){1,1000}+ \)     # [text](target)
    | ^\ {0,3} \[ [^\]\n^]{1,100}+ \]: \ *+ <?https?://\S++    # [name]: target
    """,
    re.MULTILINE | re.VERBOSE,
)
_HTML_ADDRESS = re.compile(
    r"""<(a|img|video)\s[^<>]{0,2000}?\b(?:href|src)=["']([^"'\s]{1,2000}+)"""
)
_RUN = re.compile(b"|".join(re.escape(bytes([region])) + b"+" for region in Region))


def normalise(text: str) -> str:
    """One kind of line break, one kind of space, and nothing invisible."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if text.isascii():
        return text.replace("\0", "")
    return _INVISIBLE.sub("", _ODD_SPACES.sub(" ", text))


def unescape(text: str) -> str:
    """Resolve Markdown escapes and HTML entities."""
    return _ESCAPE.sub(_unescaped, text) if "\\" in text or "&" in text else text


def _unescaped(escape: re.Match[str]) -> str:
    return escape[0][1] if escape[0][0] == "\\" else _entity(escape[0])


@lru_cache(256)
def _entity(written: str) -> str:
    return normalise(html.unescape(written))


@dataclass(frozen=True, slots=True)
class Scope:
    """Where to look. With no parts and no headings: in the writer's own words."""

    parts: frozenset[str] = frozenset()
    headings: tuple[str, ...] = ()

    PARTS = ("prose", "code", "title", "quote", "raw")


class View:
    """Some of a document's text, joined up."""

    def __init__(
        self,
        pieces: Iterable[tuple[int, str]],
        *,
        in_title: bool = False,
        is_link_target: Callable[[int], bool] | None = None,
    ) -> None:
        self._in_title = in_title
        self._is_link_target = is_link_target
        self._pieces = list(pieces)
        self.text = "".join([text for _, text in self._pieces])

    @cached_property
    def _starts(self) -> list[int]:
        return [0, *accumulate(len(text) for _, text in self._pieces[:-1])]

    @cached_property
    def utf8(self) -> bytes:
        return self.text.encode()

    def span(self, start: int, end: int) -> Span:
        """Where this stretch of the view lies in the document."""
        first = self._origin(start)
        return Span(first, self._origin(end - 1) + 1 if end > start else first, self._in_title)

    def offset_of(self, origin: int) -> int:
        """Where this offset of the document lies in the view, or where it was left out."""
        piece = bisect_right(self._pieces, origin, key=itemgetter(0)) - 1
        if piece < 0:
            return 0
        start, text = self._pieces[piece]
        return self._starts[piece] + min(origin - start, len(text))

    def is_link_target(self, offset: int) -> bool:
        """Whether this lies in the address of a link or image, which a reader does not see."""
        return self._is_link_target is not None and self._is_link_target(self._origin(offset))

    def _origin(self, offset: int) -> int:
        piece = bisect_right(self._starts, offset) - 1
        return self._pieces[piece][0] + offset - self._starts[piece] if self._pieces else 0


class Document:
    """A comment or an opening post. Its Markdown is parsed only when a view needs it."""

    def __init__(
        self,
        body: str,
        title: str = "",
        *,
        opening: bool = False,
        ignore: Callable[[str], str] | None = None,
    ) -> None:
        self.body = normalise(body)
        self.title = normalise(title)
        if ignore:
            self.body, self.title = ignore(self.body), ignore(self.title)
        self.is_opening = opening
        self._views: dict[Scope, list[View]] = {}
        self._bodies: dict[frozenset[int], View] = {}

    @cached_property
    def regions(self) -> bytearray:
        # Only comments can be sent by e-mail.
        return classify(self.body, may_be_mail=not self.is_opening)

    @cached_property
    def sections(self) -> list[Section]:
        return sections(self.body, lambda at: self.regions[at] in (Region.PROSE, Region.MARKUP))

    def views(self, scope: Scope, thread_title: str = "") -> list[View]:
        """What a condition with this scope reads: the title first, then the body's parts."""
        if scope not in self._views:
            self._views[scope] = list(self._make_views(scope, thread_title))
        return self._views[scope]

    def contents_under(self, headings: Iterable[str]) -> Iterator[Range]:
        for heading in headings:
            for section in self.sections:
                if content := section.content_under(heading):
                    yield content

    def is_markup(self, at: int) -> bool:
        return self.regions[at] == Region.MARKUP

    def html_addresses(self) -> list[tuple[str, str]]:
        """The name and address of each tag such as <a> and <img>. Only `raw` shows those."""
        return [
            (found[1], found[2])
            for found in islice(_HTML_ADDRESS.finditer(self.body), 300)
            if self.is_markup(found.start())
            and (self.is_opening or not self._is_quoted_line(found.start()))
        ]

    def _is_quoted_line(self, at: int) -> bool:
        return self.body[self.body.rfind("\n", 0, at) + 1 : at].lstrip().startswith(">")

    def prose_lines(self, initial: str) -> Iterator[tuple[int, str]]:
        """The lines of prose that may start with this character, unindented, with their offsets.

        An escape or an entity may stand for the character. Quoted lines are not prose.
        """
        starts = rf"(?im)^[^\S\n]*+([{re.escape(initial)}\\&][^\n]*+)"
        for line in re.finditer(starts, self.body):
            first, end = line.span(1)
            if self.regions[first] == Region.PROSE:
                hidden = self.regions.find(Region.HIDDEN, first, end)
                yield first, self.body[first : end if hidden < 0 else hidden]

    def _make_views(self, scope: Scope, thread_title: str) -> Iterator[View]:
        parts = scope.parts if scope.parts or scope.headings else {"prose", "code"}
        title = self.title or (normalise(thread_title) if "title" in parts else "")
        if title and ("title" in parts or scope == Scope()):
            yield View([(0, title)], in_title=True)
        if "raw" in parts:
            yield View([(0, self.body)])
        elif wanted := self._regions_of(parts):
            if wanted not in self._bodies:
                self._bodies[wanted] = self._view((0, len(self.body)), wanted)
            yield self._bodies[wanted]
        for content in self.contents_under(scope.headings):
            yield self._view(content, self._regions_of({"prose", "code"}))

    def _view(self, within: Range, wanted: frozenset[int]) -> View:
        return View(self._pieces(within, wanted), is_link_target=self._is_link_target)

    def _is_link_target(self, at: int) -> bool:
        position = bisect_right(self._link_targets, at, key=itemgetter(0))
        is_inside = position > 0 and at < self._link_targets[position - 1][1]
        return is_inside and self.regions[at] not in (Region.CODE, Region.QUOTED_CODE)

    @cached_property
    def _link_targets(self) -> list[Range]:
        return [target.span() for target in _LINK_TARGET.finditer(self.body)]

    def _regions_of(self, parts: Iterable[str]) -> frozenset[int]:
        # An opening post has nobody to quote: people set logs and remarks off that way.
        regions: dict[str, list[int]] = {
            "prose": [Region.PROSE, Region.QUOTE] if self.is_opening else [Region.PROSE],
            "code": [Region.CODE, Region.QUOTED_CODE] if self.is_opening else [Region.CODE],
            "quote": [Region.QUOTE, Region.QUOTED_CODE],
        }
        return frozenset(region for part in parts for region in regions.get(part, ()))

    def _pieces(self, within: Range, wanted: frozenset[int]) -> Iterator[tuple[int, str]]:
        body, regions = self.body, self.regions
        markup, verbatim = int(Region.MARKUP), {Region.CODE, Region.QUOTED_CODE}
        for run in _RUN.finditer(regions, *within):
            start, end = run.span()
            region, text = regions[start], body[start:end]
            if region == markup:
                yield start, "\n" if text.startswith(("<br", "<li", "<tr")) else " "
            elif region not in wanted:
                yield start, GAP + "\n" if end - start > 1 and text[-1] == "\n" else GAP
            elif region in verbatim or not ("\\" in text or "&" in text):
                yield start, text
            else:
                for escape in _ESCAPE.finditer(body, start, end):
                    plain = _unescaped(escape)
                    yield start, body[start : escape.start()]
                    start = escape.end()
                    yield start - len(plain), plain
                yield start, body[start:end]
