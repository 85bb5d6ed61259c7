"""Cut a file of Markdown or reStructuredText into sections, one for each heading."""

import html
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.token import Token

_MARKDOWN = MarkdownIt()
_FRONT_MATTER = re.compile(r"\A--- *\n(?P<inside>.*?)\n--- *\n", re.DOTALL)
_FRONT_TITLE = re.compile(r"""^title: *["']?(.+?)["']? *$""", re.MULTILINE)
_OWN_ID = re.compile(r"\s*\{:? *#([\w.-]+)[^{}]*\}\s*$")  # ## Limits {#cache-limits}
_HTML_HEADING = re.compile(r"\s*<h[1-6]\b([^>]*)>(.*?)</h[1-6]>", re.DOTALL | re.IGNORECASE)
_HTML_ID = re.compile(r"""\b(?:id|name)=["']?([\w.-]+)""")
_TAG = re.compile(r"<[^<>]*>")
_UNDERLINE = re.compile(r"""([=\-~^"'`#*+:._])\1+ *""")
_ROLE = re.compile(r":[\w:-]+:(?=`)|[`*]")


@dataclass(frozen=True, slots=True)
class Section:
    heading: str
    anchor: str  # blank for what stands above the first heading
    text: str


@dataclass(frozen=True, slots=True)
class _Heading:
    line: int
    text: str
    own_id: str = ""


def front_matter_of(content: str) -> str:
    found = _FRONT_MATTER.match(re.sub("\r\n?", "\n", content))
    return found["inside"] if found else ""


def sections_of(path: str, content: str) -> list[Section]:
    content, title = re.sub("\r\n?", "\n", content), path.rpartition("/")[2]
    if front := _FRONT_MATTER.match(content):
        named = _FRONT_TITLE.search(front["inside"])
        content, title = content[front.end() :], named[1] if named else title
    lines = content.split("\n")
    is_rst = path.lower().endswith(".rst")
    headings = list(_rst_headings(lines) if is_rst else _markdown_headings(content))
    starts = [heading.line for heading in headings] + [len(lines)]
    above = "\n".join(lines[: starts[0]])
    has_words = any(character.isalnum() for character in _TAG.sub("", above))
    sections = [Section(title, "", above)] if has_words else []
    seen: Counter[str] = Counter()
    for heading, end in zip(headings, starts[1:], strict=True):
        anchor = heading.own_id or (_rst_anchor if is_rst else _anchor)(heading.text)
        seen[anchor] += 1
        anchor += f"-{seen[anchor] - 1}" if seen[anchor] > 1 else ""
        sections.append(Section(heading.text, anchor, "\n".join(lines[heading.line + 1 : end])))
    return sections


def _markdown_headings(content: str) -> Iterator[_Heading]:
    tokens = _MARKDOWN.parse(content)
    for position, token in enumerate(tokens):
        line = token.map[0] if token.map else 0
        if token.type == "heading_open":
            text = _shown(tokens[position + 1])
            own_id = _OWN_ID.search(text)
            yield _Heading(line, _OWN_ID.sub("", text).strip(), own_id[1] if own_id else "")
        elif token.type == "html_block" and (found := _HTML_HEADING.match(token.content)):
            text, own_id = html.unescape(_TAG.sub("", found[2])), _HTML_ID.search(found[1])
            yield _Heading(line, " ".join(text.split()), own_id[1] if own_id else "")


def _shown(inline: Token) -> str:
    return "".join(t.content for t in inline.children or () if t.type in ("text", "code_inline"))


def _rst_headings(lines: list[str]) -> Iterator[_Heading]:
    for number, (line, below) in enumerate(pairwise(lines)):
        is_underlined = _UNDERLINE.fullmatch(below) and len(below) >= min(len(line.strip()), 4)
        if is_underlined and line.strip() and not _UNDERLINE.fullmatch(line):
            yield _Heading(number, _ROLE.sub("", line).strip())


def _anchor(heading: str) -> str:
    """As GitHub makes it. MkDocs and Docusaurus agree, apart from runs of punctuation."""
    return re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")


def _rst_anchor(heading: str) -> str:
    """As Sphinx makes it."""
    plain = unicodedata.normalize("NFKD", heading.lower()).encode("ascii", "ignore").decode()
    return re.sub(r"[\W_]+", "-", plain or heading).lstrip("-0123456789").rstrip("-")
