"""An explanation, for the terminal."""

from rich.panel import Panel
from rich.text import Text

from bot.cli.terminal import line, out, plain, visible
from bot.model.actions import PostComment
from bot.reading.facts import Reading
from bot.replay import highlights
from bot.replay.advisers import Consultation
from bot.replay.explain import Explanation
from bot.replay.reasons import reasons

_LOSERS_SHOWN = 5
_STYLES = {
    "match": "bold black on yellow",
    "blocked": "underline red",
    "unread": "dim italic",
    "": "",
}


def _marked(explained: Explanation, *, title: bool) -> Text:
    """Where there is no colour, a match stands between »these«."""
    pieces = highlights.pieces(explained.document, explained.plan.trace, title=title)
    return Text().join(
        plain(f"»{text}«" if style == "match" and not out.color_system else text, _STYLES[style])
        for style, text, _ in pieces
    )


def _show_reading(fact_id: str, result: Reading) -> None:
    if found := result.finding:
        place = f" ({result.extractor.value})" if result.extractor else ""
        value = found.value if found.sure else "unsure, so it is not asked for"
        line(
            plain(f"  {fact_id}: {value}") + plain(f"  from “{found.evidence[:100]}”{place}", "dim")
        )
    else:
        line(f"  {fact_id}: absent")
    for loser in result.losers[:_LOSERS_SHOWN]:
        line(f"    not {loser.value[:40]}, from “{loser.evidence[:60]}”: {loser.why}", "dim")


def _show_consultation(consultation: Consultation) -> None:
    line("The language model's options", "bold")
    for name, words, _ in consultation.options:
        is_chosen = consultation.choice and consultation.choice.name == name
        line(f"  {name}  {words[:100]}", "green" if is_chosen else "dim")
    line(f"  {consultation.outcome}")


def _show_rules(explained: Explanation) -> None:
    for reason in reasons(explained.plan.trace, explained.document):
        if reason.fired:
            mark, style = "fired", "green"
        else:
            mark, style = ("quiet" if reason.rules else "note "), "dim"
        names = f"{reason.rules}{' (shadow)' if reason.shadow else ''}  "
        words = ", ".join(f"»{' '.join(text.split())}«" for text in reason.matched)
        why = f"{reason.why}. It matched {words}" if words else reason.why
        line(plain(f"  {mark} ", style) + plain(names) + plain(why, style))


def show(source: str, explained: Explanation, *, is_bare_text: bool) -> None:
    plan = explained.plan
    parts = [_marked(explained, title=True), _marked(explained, title=False)]
    text = Text("\n\n").join(part for part in parts if part)
    text.rstrip()
    out.print(Panel(text, title=plain(source), title_align="left", border_style="dim"))
    if explained.earlier:
        line("Taken as done before this, whatever really happened", "bold")
    for before in explained.earlier:
        rules = f"{', '.join(before.fired)}: " if before.fired else ""
        line(f"  {rules}{', '.join(map(str, before.actions))}", "dim")
    line("Facts", "bold")
    for fact, result in explained.readings:
        _show_reading(fact.id, result)
    if not explained.readings:
        line("  none found", "dim")
    for consultation in explained.consultations:
        _show_consultation(consultation)
    line("Rules", "bold")
    _show_rules(explained)
    line("Result", "bold")
    for action in plan.actions:
        if isinstance(action, PostComment):
            out.print(Panel(visible(action.body), title="reply", title_align="left"))
        else:
            line(f"  {action}")
    for action in plan.shadow_actions:
        if isinstance(action, PostComment):
            title = "reply in shadow mode, not sent"
            out.print(
                Panel(visible(action.body), title=title, title_align="left", border_style="yellow")
            )
        else:
            line(f"  {action} (shadow mode, not sent)")
    if not plan.actions:
        line("  nothing would be sent")
        if is_bare_text and explained.event.kind == "comment" and not plan.shadow_actions:
            line(
                "  This was read as a comment. For a new issue, give --on open and its --label.",
                "dim",
            )
