"""A backtest as one self-contained page, on which to step through what each rule did."""

import base64
import hashlib
import shutil
from pathlib import Path
from typing import IO, Any

from minijinja import safe

from bot.model import Comment
from bot.reading.document import Document
from bot.replay import highlights
from bot.replay.backtest import Backtest, Firing
from bot.replay.differences import Difference, DifferingThread
from bot.replay.history import History
from bot.replay.pages import STYLE, TEMPLATES, templates

_EARLIER_SHOWN = 3  # replies
_NEXT_SHOWN = 3  # comments


class HtmlReport:
    """The cards wait in `spool`, because the table above them needs the totals."""

    def __init__(self, spool: IO[str], test: Backtest) -> None:
        self._spool = spool
        self._test = test
        self._templates = templates()

    def add(self, history: History, firing: Firing, earlier: list[Firing]) -> None:
        """`earlier` are the thread's firings before this one."""
        event, plan = firing.event, firing.plan
        is_opening, ignore = event.comment is None, self._test.rules.ignore
        title = event.thread.title if is_opening else ""
        document = Document(
            (event.comment or event.thread).body, title, opening=is_opening, ignore=ignore
        )
        # A clock's matches lie in whichever post started it.
        steps = [step for step in plan.trace if step.fired and event.kind != "clock"]
        spoken = [f for f in earlier if f.plan.reply or f.plan.shadow_reply]
        later = [c for c in history.comments if c.is_after(event.at, event.comment_id)]
        self._write(
            "firing.html",
            event=event,
            plan=plan,
            consultations=firing.consultations,
            rules=plan.fired + plan.shadow_fired,
            title=list(highlights.pieces(document, steps, title=True)),
            body=list(highlights.pieces(document, steps)),
            earlier=spoken[-_EARLIER_SHOWN:] if event.kind == "clock" else [],
            later=[_shown(comment, history) for comment in later[:_NEXT_SHOWN]],
            more=len(later[_NEXT_SHOWN:]),
            history=history,
        )

    def add_difference(self, difference: DifferingThread) -> None:
        self._write("difference.html", difference=difference)

    def _write(self, template: str, **variables: Any) -> None:
        self._spool.write(self._templates.render_template(template, **variables))

    def write(self, path: Path, source: str, change: Difference | None) -> None:
        style, script = (
            (TEMPLATES / name).read_text(encoding="utf-8") for name in ("report.css", "report.js")
        )
        digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
        head = self._templates.render_template(
            "report.html",
            script_hash=f"sha256-{digest}",
            style=safe(STYLE + style),
            source=source,
            test=self._test,
            change=change,
        )
        self._spool.seek(0)
        with path.open("w", encoding="utf-8", newline="") as page:
            page.write(head)
            shutil.copyfileobj(self._spool, page)
            page.write(f"</section></div></main><script>{script}</script></body></html>\n")


def _shown(comment: Comment, history: History) -> dict[str, Any]:
    author = comment.author
    role = "maintainer" if author.login in history.maintainers else ""
    is_reporter = author.is_same(history.thread.reporter)
    return {"comment": comment, "role": "reporter" if is_reporter else role}
