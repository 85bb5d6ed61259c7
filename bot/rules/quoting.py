"""Make a user's text harmless inside a reply that speaks in the maintainers' name."""

import re
from collections.abc import Callable, Iterator
from typing import Any
from urllib.parse import quote

import pyromark

Quote = Callable[[str, str], str]

MAX_QUOTED = 200

_BREAK = "\u200b"  # invisible, but it splits whatever GitHub or another bot would recognise
_ACTIVE = re.compile(
    r"""
    [@\#](?=\S) | [@\#]$          # @ada, #12
    | :(?=//)                     # https://
    | (?<![^\W_]) www(?=\.)       # www.example.com
    | (?<![^\W_]) gh-(?=\d)       # GH-12
    | <(?=!--)                    # an HTML comment
    | ^(?=[/!])                   # /command or !command
    """,
    re.IGNORECASE | re.VERBOSE,
)
_COMMIT = re.compile(
    r"(?<![^\W_])(?<!\d\.)(?!\d+\b)([0-9a-f]{6})(?=[0-9a-f]{1,34}\b)", re.IGNORECASE
)
_MARKDOWN = re.compile(r"[\\`*\[\]<>|~&$]|(?<![^\W_])_|_(?![^\W_])|^[-+=#]")
_LIST_NUMBER = re.compile(r"^(\d{1,9})([.)](?: |$))")
_IN_ADDRESS = re.compile(
    r"""(?: https?:// | \bwww\. ) [^\s/?\#)<>"']* (?P<path> [/?\#] [^\s)<>]* )? \Z""",
    re.IGNORECASE | re.VERBOSE,
)
_PUNCTUATION = re.compile(r"[^\w\s,\x80-\U0010ffff]|_")
_UNPRINTABLE = re.compile("[\0-\x1f\x7f\u202a-\u202e\u2066-\u2069]")


def one_line(text: str) -> str:
    text = " ".join(_UNPRINTABLE.sub(" ", text[: 4 * MAX_QUOTED]).split())
    return text if len(text) <= MAX_QUOTED else text[: MAX_QUOTED - 1] + "…"


def as_prose(text: str, after: str = "") -> str:
    """The text, safe in running Markdown that so far ends with `after`."""
    if (in_address := _as_part_of_address(text, after)) is not None:
        return in_address
    text = _COMMIT.sub(rf"\1{_BREAK}", _inert(text, after))
    return _LIST_NUMBER.sub(r"\1\\\2", _MARKDOWN.sub(r"\\\g<0>", text))


def as_html(text: str, after: str = "") -> str:
    """The text, safe in a block of HTML or inside a tag, where a backslash escapes nothing."""
    if (in_address := _as_part_of_address(text, after)) is not None:
        return in_address
    text = _COMMIT.sub(rf"\1{_BREAK}", _inert(text, after))
    return _PUNCTUATION.sub(lambda found: f"&#{ord(found[0])};", text)


def as_code(text: str, after: str = "") -> str:
    """The text, safe inside a code span or block."""
    return _inert(text, after).replace("`", "'").replace("~~", f"~{_BREAK}~{_BREAK}")


def _as_code_in_table(text: str, after: str) -> str:
    """A table is cut into cells before its code spans are found."""
    return as_code(text, after).replace("|", "\\|")


def parts_of(markdown: str) -> Iterator[tuple[str, Quote]]:
    """The code and the HTML in a text, each with the way to quote in it. The rest is prose."""
    events: Any = pyromark.events(markdown, options=pyromark.Options.ENABLE_TABLES)
    in_code_block = in_table = False
    for event in events:
        match event:
            case {"Start": {"CodeBlock": _}} | {"End": "CodeBlock"}:
                in_code_block = "Start" in event
            case {"Start": {"Table": _}} | {"End": "Table"}:
                in_table = "Start" in event
            case {"Text": text} if in_code_block:
                yield text, as_code
            case {"Code": text}:
                yield text, _as_code_in_table if in_table else as_code
            case {"Html": text} | {"InlineHtml": text}:
                yield text, as_html


def _as_part_of_address(text: str, after: str) -> str | None:
    if not (address := _IN_ADDRESS.search(after[-300:])):
        return None
    if address["path"] is None:  # with a dot, they could choose the host
        return re.sub("[^A-Za-z0-9]+", "-", one_line(text))
    return quote(one_line(text), safe="")


def _inert(text: str, after: str) -> str:
    text = _ACTIVE.sub(rf"\g<0>{_BREAK}", one_line(text))
    return _BREAK + text if after.endswith(("@", "#", "&")) else text
