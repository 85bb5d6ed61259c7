"""Print users' text to a terminal: never as markup, and without control characters."""

import re

from rich.console import Console
from rich.text import Text

_MOST_ROWS = 3
_CONTROL = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f]")
_HIDDEN_LINE = re.compile(r"^<!--[^\n]*-->\n?|</?sub>", re.MULTILINE)

out = Console(markup=False, highlight=False, emoji=False)
err = Console(markup=False, highlight=False, emoji=False, stderr=True)


def plain(text: str, style: str = "") -> Text:
    return Text(_CONTROL.sub("\ufffd", text), style)


def visible(reply: str) -> Text:
    """A reply without the lines that GitHub hides."""
    return plain(_HIDDEN_LINE.sub("", reply).strip())


def line(text: str | Text = "", style: str = "") -> None:
    """Unwrapped, so that it can be searched and copied."""
    out.print(plain(text, style) if isinstance(text, str) else text, soft_wrap=True)
