"""A backtest as one self-contained page, on which to step through what each rule did."""

import base64
import hashlib
import shutil
from collections.abc import Collection
from pathlib import Path
from typing import IO, Any

from minijinja import safe

from bot.model import Comment, DueClock, Event
from bot.replay import highlights
from bot.replay.backtest import Backtest, Firing
from bot.replay.differences import KINDS, Difference, DifferingThread
from bot.replay.history import History
from bot.replay.pages import STYLE, TEMPLATES, templates

_EARLIER_SHOWN = 3  # replies
_NEXT_SHOWN = 3  # comments, beside the first by the reporter and by a maintainer
_NEXT_FOLDED = 40  # more comments, which a click shows
_FOLDED_LENGTH = 2_000  # characters of each


class HtmlReport:
    """The cards wait in `spool`, because the table above them needs the totals.

    With `only_rule`, just that rule gets cards. `kinds` are those of difference that do.
    """

    def __init__(
        self, spool: IO[str], test: Backtest, only_rule: str, kinds: Collection[str]
    ) -> None:
        self._spool = spool
        self._test = test
        self._only_rule = only_rule
        self._kinds = kinds
        self._templates = templates()

    def add(self, history: History, firing: Firing, earlier: list[Firing]) -> None:
        """`earlier` are the thread's firings before this one."""
        event, plan, comment = firing.event, firing.plan, firing.comment
        if not firing.excerpts or self._only_rule not in ("", *firing.excerpts):
            return
        document = highlights.document_of(comment, event.thread, self._test.rules)
        steps = [step for step in plan.trace if step.fired and step.post == plan.post]
        spoken = [f for f in earlier if f.plan.reply or f.plan.shadow_reply]
        self._write(
            "firing.html",
            event=event,
            comment=comment,
            plan=plan,
            consultations=firing.consultations,
            rules=list(firing.excerpts),
            title=[] if comment else list(highlights.pieces(document, steps, title=True)),
            body=list(highlights.pieces(document, steps)),
            earlier=spoken[-_EARLIER_SHOWN:] if event.kind == "clock" else [],
            history=history,
            **_what_came_next(event, history),
        )

    def add_difference(self, difference: DifferingThread) -> None:
        if difference.kind in self._kinds:
            self._write("difference.html", difference=difference, kinds=KINDS)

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
            kinds={kind: KINDS[kind] for kind in self._kinds},
            only_rule=self._only_rule,
        )
        self._spool.seek(0)
        with path.open("w", encoding="utf-8", newline="") as page:
            page.write(head)
            shutil.copyfileobj(self._spool, page)
            page.write(f"</section></div></main><script>{script}</script></body></html>\n")


def _what_came_next(event: Event | DueClock, history: History) -> dict[str, Any]:
    later = [
        {"author": c.author.login, "role": _role(c, history), "at": c.created, "text": c.body}
        for c in history.comments
        if c.is_after(event.at, event.comment_id)
    ]
    roles = [each["role"] for each in later]
    answers = {roles.index(role) for role in ("reporter", "maintainer") if role in roles}
    shown = answers.union(range(_NEXT_SHOWN))
    others = [each for position, each in enumerate(later) if position not in shown]
    return {
        "later": [each for position, each in enumerate(later) if position in shown],
        "folded": others[:_NEXT_FOLDED],
        "folded_length": _FOLDED_LENGTH,
        "more": len(others[_NEXT_FOLDED:]),
    }


def _role(comment: Comment, history: History) -> str:
    if comment.author.is_same(history.thread.reporter):
        return "reporter"
    return "maintainer" if comment.author.login in history.maintainers else ""
