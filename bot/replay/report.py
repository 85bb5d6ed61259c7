"""A backtest as one self-contained page."""

import shutil
from pathlib import Path
from typing import IO

from minijinja import safe

from bot.replay.backtest import Backtest, Difference, Firing
from bot.replay.pages import STYLE, templates

_SHOWN = 4_000  # characters of a comment


class HtmlReport:
    """The replies wait in `spool`, because the chart above them needs the totals."""

    def __init__(self, spool: IO[str]) -> None:
        self._spool = spool
        self._templates = templates()

    def add(self, firing: Firing) -> None:
        event, plan = firing.event, firing.plan
        if plan.reply:
            text = event.body if event.brings_text else "(Time passed, or the thread was closed.)"
            self._spool.write(
                self._templates.render_template(
                    "reply.html",
                    thread=event.thread,
                    author=event.actor.login,
                    text=text if len(text) <= _SHOWN else text[:_SHOWN] + " …",
                    excerpts=[(rule, firing.excerpts[rule]) for rule in plan.fired],
                    reply=plan.reply,
                    labels=plan.labels,
                )
            )

    def write(self, path: Path, source: str, test: Backtest, change: Difference | None) -> None:
        head = self._templates.render_template(
            "report.html", style=safe(STYLE), source=source, test=test, change=change
        )
        self._spool.seek(0)
        with path.open("w", encoding="utf-8") as page:
            page.write(head)
            shutil.copyfileobj(self._spool, page)
            page.write("</main></body></html>\n")
