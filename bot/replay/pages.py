"""Render HTML in which a user's text can only ever be text."""

import re
import textwrap
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from markdown_it import MarkdownIt
from minijinja import Environment, safe

TEMPLATES = Path(__file__).parent / "templates"

_MARKDOWN = MarkdownIt("commonmark", {"html": False, "breaks": True}).enable("table")
_MARKDOWN.disable("image")  # it would be fetched from another host
_HIDDEN_LINE = re.compile(r"^<!--[^\n]*-->$", re.MULTILINE)
_FOOTER = re.compile(r"^<sub>([^\n]*)</sub>\s*\Z", re.MULTILINE)
_CHECKBOX = re.compile(r"<li>(\s*<p>)?\[([ x])\] ")

STYLE = (TEMPLATES / "base.css").read_text(encoding="utf-8")


def preview(reply: str) -> str:
    """A reply much as GitHub would show it."""
    body, *footer = _FOOTER.split(_HIDDEN_LINE.sub("", reply))
    html = _CHECKBOX.sub(_checkbox, _MARKDOWN.render(body))
    return safe(html + (f"<small>{_MARKDOWN.renderInline(footer[0])}</small>" if footer else ""))


def _checkbox(item: re.Match[str]) -> str:
    state = 'checked aria-label="given"' if item[2] == "x" else 'aria-label="missing"'
    return f'<li class="task">{item[1] or ""}<input type="checkbox" disabled {state}> '


def link(url: str) -> str:
    return url if url.startswith(("https://", "http://")) else ""


def _stamp(form: str, seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).strftime(form) if seconds > 0 else "an unknown day"


def templates(folder: Path = TEMPLATES) -> Environment:
    """A template that is not in the folder is taken from the report's."""

    def load(name: str) -> str:
        own = folder / name
        return (own if own.exists() else TEMPLATES / name).read_text(encoding="utf-8")

    return Environment(
        loader=load,
        auto_escape_callback=lambda name: "html",
        filters={
            "preview": preview,
            "link": link,
            "day": partial(_stamp, "%Y-%m-%d"),
            "moment": partial(_stamp, "%Y-%m-%d %H:%M:%S UTC"),
            "truncate": textwrap.shorten,
        },
        trim_blocks=True,
        lstrip_blocks=True,
    )
