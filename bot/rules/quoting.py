"""Make a user's text harmless inside a reply that speaks in the maintainers' name."""

import re
from urllib.parse import quote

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
_IN_ADDRESS = re.compile(r"https?://[^\s/]+/[^\s)>]*\Z")
_UNPRINTABLE = re.compile("[\0-\x1f\x7f\u202a-\u202e\u2066-\u2069]")


def one_line(text: str) -> str:
    text = " ".join(_UNPRINTABLE.sub(" ", text[: 4 * MAX_QUOTED]).split())
    return text if len(text) <= MAX_QUOTED else text[: MAX_QUOTED - 1] + "…"


def as_prose(text: str, after: str = "") -> str:
    """The text, safe in running Markdown that so far ends with `after`."""
    if _IN_ADDRESS.search(after[-300:]):
        return quote(one_line(text), safe="")
    text = _COMMIT.sub(rf"\1{_BREAK}", _inert(text, after))
    return _LIST_NUMBER.sub(r"\1\\\2", _MARKDOWN.sub(r"\\\g<0>", text))


def as_code(text: str, after: str = "") -> str:
    """The text, safe inside a code span or block."""
    return _inert(text, after).replace("`", "'").replace("~~~", "~~").replace("</", f"<{_BREAK}/")


def _inert(text: str, after: str) -> str:
    text = _ACTIVE.sub(rf"\g<0>{_BREAK}", one_line(text))
    return _BREAK + text if after.endswith(("@", "#")) else text
