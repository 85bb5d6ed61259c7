"""Say of each character of a Markdown text whether it is prose, code, a quote or unseen."""

import re
from collections.abc import Iterator
from enum import IntEnum
from typing import Any

import pyromark

from bot.reading.mail import mail_tails


class Region(IntEnum):
    PROSE = 0
    CODE = 1
    QUOTE = 2
    QUOTED_CODE = 3
    MARKUP = 4  # tags and quote marks
    HIDDEN = 5  # HTML comments and e-mail tails


Range = tuple[int, int]

_TAGS = (
    "a|b|blockquote|br|code|dd|del|details|div|dl|dt|em|font|h[1-6]|hr|i|img|kbd|li|ol|p|pre|s|"
    "samp|span|strong|sub|summary|sup|table|tbody|td|th|thead|tr|tt|u|ul|video"
)
_HTML = re.compile(rf"<!--|<(/?)({_TAGS})(?:\s[^<>]{{0,2000}}+)?/?>", re.IGNORECASE)
_CONTAINERS = {"pre": Region.CODE, "code": Region.CODE, "blockquote": Region.QUOTE}
# A link's definition that leads nowhere, as in `[comment]: # (a hint)`.
_COMMENT_LINE = re.compile(r"^ {0,3}\[[^\]\n]{1,200}+\]: *+(?:#|<>)(?: [^\n]*+)?$", re.MULTILINE)
_PROMPT = re.compile(r"^ {0,3}>>>(?: |$)(?! *>)", re.MULTILINE)
_PARAGRAPH_END = re.compile(r"\n[ \t]*(?:\n|```|~~~)|\Z")
_QUOTED_LINE = re.compile(r"^[ \t]*+(>[> ]*+)[^\n]*+\n?", re.MULTILINE)
_STAR_BULLET = re.compile(r"^([ \t>]*+)\*(?=[ \t])", re.MULTILINE)
_DEEP_NESTING = re.compile(
    r"^((?:[ \t]*+(?:>|[-+][ \t]|\d{1,9}[.)][ \t])){3}+[ \t]*+)\S", re.MULTILINE
)
_INLINE_SYNTAX = str.maketrans("*[]&\0", ".....")
_AS_CODE = bytes([Region.CODE, Region.CODE, Region.QUOTED_CODE, *range(3, 256)])
_AS_QUOTE = bytes([Region.QUOTE, Region.QUOTED_CODE, *range(2, 256)])


def classify(text: str, *, may_be_mail: bool = True) -> bytearray:
    """The `Region` of each character."""
    regions = bytearray(len(text))
    transcripts = list(_transcripts(text))
    code, quotes, html = _blocks(_simplified(text, transcripts))
    for start, end in code:
        _paint(regions, start, end, Region.CODE)
    for start, end in transcripts:
        _paint(regions, start, end, Region.CODE)
    for start, end in quotes:
        _paint_quote(regions, text, start, end)
    _paint_html(regions, text, html)
    for line in _COMMENT_LINE.finditer(text):
        if regions[line.start()] == Region.PROSE:
            _paint(regions, *line.span(), Region.HIDDEN)
    if may_be_mail:
        starts = {start for start, _ in code}

        def is_indented(at: int) -> bool:
            return any(start in starts for start in range(len(text[:at].rstrip(" \t")), at + 1))

        for start, end in mail_tails(text, lambda at: regions[at] == Region.PROSE, is_indented):
            _paint(regions, start, end, Region.HIDDEN)
    return regions


def _paint(regions: bytearray, start: int, end: int, region: Region) -> None:
    if region in (Region.CODE, Region.QUOTE):
        table = _AS_CODE if region is Region.CODE else _AS_QUOTE
        regions[start:end] = regions[start:end].translate(table)
    else:
        regions[start:end] = bytes([region]) * (end - start)


def _transcripts(text: str) -> Iterator[Range]:
    """Interpreter sessions, which Markdown would take for quotes three deep."""
    position = 0
    while prompt := _PROMPT.search(text, position):
        start, position = prompt.span()
        line_above = text.rfind("\n", 0, max(start - 1, 0)) + 1
        if start and text[line_above] == ">":
            continue
        end = _PARAGRAPH_END.search(text, position)
        position = end.start() if end else len(text)
        yield start, position


def _simplified(text: str, transcripts: list[Range]) -> str:
    """The text as the parser should see it.

    It is ASCII, so that byte offsets are character offsets. Syntax that decides no region is
    gone, since the parser reports each piece of it and a comment can hold 100,000.
    """
    plain = text.encode("ascii", "replace").decode()
    pieces, position = [], 0
    for start, end in transcripts:
        pieces += [plain[position:start], plain[start:end].replace(">>>", "...")]
        position = end
    plain = "".join([*pieces, plain[position:]])
    plain = _STAR_BULLET.sub(r"\1+", plain).translate(_INLINE_SYNTAX).replace("_", "x")
    return _DEEP_NESTING.sub(r"\1.", plain)


def _blocks(source: str) -> tuple[list[Range], list[Range], list[Range]]:
    """Where the parser finds code, outermost quotes and HTML."""
    code: list[Range] = []
    quotes: list[Range] = []
    html: list[Range] = []
    events: Any = pyromark.events_with_range(source)
    for event, at in events:
        if "Text" in event or "End" in event or isinstance(event, str):
            continue
        what = event.get("Start", event)
        if "Code" in what or "CodeBlock" in what:
            code.append((at["start"], at["end"]))
        elif "InlineHtml" in what or what == "HtmlBlock":
            html.append((at["start"], at["end"]))
        elif "BlockQuote" in what and (not quotes or at["start"] >= quotes[-1][1]):
            quotes.append((at["start"], at["end"]))
    return code, quotes, html


def _paint_quote(regions: bytearray, text: str, start: int, end: int) -> None:
    """Only marked lines: people answer right under a quote, though Markdown folds that in."""
    for line in _QUOTED_LINE.finditer(text[start:end]):
        _paint(regions, start + line.start(), start + line.end(), Region.QUOTE)
        _paint(regions, start + line.start(1), start + line.end(1), Region.MARKUP)


def _paint_html(regions: bytearray, text: str, ranges: list[Range]) -> None:
    opened: dict[Region, list[int]] = {Region.CODE: [], Region.QUOTE: []}
    position = 0
    for start, end in ranges:
        position = max(position, start)
        while token := _HTML.search(text, position, end):
            position = token.end()
            if token[0] == "<!--":
                close = text.find("-->", token.start() + 2)
                position = len(text) if close < 0 else close + 3
                _paint(regions, token.start(), position, Region.HIDDEN)
                continue
            _paint(regions, *token.span(), Region.MARKUP)
            if (region := _CONTAINERS.get(token[2].lower())) is None:
                continue
            if not token[1]:
                opened[region].append(position)
            elif opened[region]:
                since = opened[region].pop()
                if not opened[region]:
                    _paint(regions, since, token.start(), region)
    for region, starts in opened.items():
        if starts:
            _paint(regions, starts[0], len(text), region)
