"""A backtest's results, as JSON and for the terminal."""

from collections.abc import Collection
from dataclasses import asdict
from datetime import UTC, datetime
from typing import Any

from rich.table import Table
from rich.text import Text

from bot.cli.terminal import line, out, plain, visible
from bot.engine.marker import read_marker
from bot.replay.backtest import Backtest, Firing, RuleScore
from bot.replay.differences import KINDS, Difference, DifferingThread, Response
from bot.replay.reasons import rule_names
from bot.replay.review import counted, idle_notice

_COUNTS_WIDTH = 20  # of the table's two columns of numbers, with all padding
_SCORES = ("labelled", "ended_with_label", "missed", "chased", "after_maintainer")
_POINTER_SCORES = ("pointed", "maintainers_linked", "same_target")


def hit_as_json(firing: Firing, rule: str) -> dict[str, Any]:
    event = firing.event
    return {"number": event.thread.number, "on": event.kind, "excerpt": firing.excerpts[rule]}


def comment_as_json(firing: Firing) -> dict[str, Any]:
    event, text = firing.event, firing.plan.reply or ""
    marker = read_marker(text)
    rules = list(marker.rules) if marker else []
    return {"number": event.thread.number, "on": event.kind, "rules": rules, "text": text}


def _names_of(score: RuleScore) -> tuple[str, ...]:
    return _SCORES + _POINTER_SCORES if score.pointed else _SCORES


def as_json(test: Backtest, change: Difference | None, kinds: Collection[str]) -> dict[str, Any]:
    result: dict[str, Any] = {
        "threads": test.threads,
        "events": test.events,
        "replies": test.replies,
        "asks": test.asks,
        "answered": test.answered,
        "idle": test.idle,
        "caveat": test.caveat,
        "rules": {rule: score.fired for rule, score in test.scores.items()},
        "scores": {
            rule: {name: getattr(score, name) for name in _names_of(score)}
            for rule, score in test.scores.items()
            if score.verdict
        },
    }
    if change:
        result["against"] = {kind: len(each) for kind, each in change.by_kind.items()}
        result["differences"] = [
            {
                "number": each.thread.number,
                "url": each.thread.url,
                "kind": each.kind,
                "post": asdict(each.post),
                "rules": each.rules,
                "old": list(map(asdict, each.old)),
                "new": list(map(asdict, each.new)),
            }
            for each in change.threads
            if each.kind in kinds
        ]
    return result


def _show_difference(each: DifferingThread) -> None:
    thread = each.thread
    heading = f"{KINDS[each.kind]}: #{thread.number} {thread.title[:70]}"
    line(f"\n{heading} ({', '.join(each.rules)})", "bold")
    if thread.url:
        line(thread.url)
    line(f"{each.post.author or 'Someone'} wrote: {' '.join(each.post.text.split())[:300]}", "dim")
    table = Table("Old", "New", box=None, expand=True)
    for column in table.columns:
        column.ratio, column.overflow = 1, "fold"
    table.add_row(_side(each.old), _side(each.new))
    out.print(table)


def _side(responses: list[Response]) -> Text:
    parts = []
    for response in responses:
        mode = " (shadow)" if response.shadow else ""
        when = f"On {response.on}, {datetime.fromtimestamp(response.at, UTC):%Y-%m-%d %H:%M}"
        parts += [plain(f"{when}{mode}: {', '.join(response.actions)}", "dim")]
        parts += [visible(text) for text in (response.words, *response.revisions) if text]
    return Text("\n").join(parts) or Text("nothing", "dim")


def _show_hits(test: Backtest, rule: str, hits: list[dict[str, Any]]) -> None:
    for hit in hits:
        line(f"#{hit['number']} {hit['on']}: {hit['excerpt']}")
    score = test.scores[rule]
    times, threads = counted(score.fired, "time"), counted(score.threads, "thread")
    line(f"\n{rule} fired {times}, in {threads}." if hits else "That rule never fired.")


def _show_ranking(test: Backtest) -> None:
    if test.ranking:
        table = Table("Rule", box=None, pad_edge=False)
        table.columns[0].no_wrap = True
        table.add_column("Fired", justify="right")
        table.add_column("Threads", justify="right")
        width = max(1, out.width - max(len(rule) for rule, _ in test.ranking) - _COUNTS_WIDTH)
        table.add_column("Samples", style="dim", no_wrap=True, max_width=width)
        for rule, score in test.ranking:
            samples = "\n".join(f"#{number} {text}" for number, text in score.samples)
            shadow = "\n(shadow)" if test.rules.rules[rule].mode == "shadow" else ""
            share = f"{score.threads / test.threads:.1%}"
            table.add_row(rule + shadow, f"{score.fired:,}", share, plain(samples))
        out.print(table)
    if test.never_fired:
        line(f"\nNever fired: {rule_names(test.never_fired)}")


def show(
    test: Backtest,
    change: Difference | None,
    kinds: Collection[str],
    only_rule: str,
    hits: list[dict[str, Any]],
) -> None:
    if only_rule:
        _show_hits(test, only_rule, hits)
    else:
        _show_ranking(test)
    if test.idle:
        line(idle_notice(test.idle))
    for rule, score in test.scores.items():
        if score.verdict and only_rule in ("", rule):
            line(f"{rule}: {score.verdict}")
    for kind in kinds:
        for each in change.by_kind[kind] if change else ():
            _show_difference(each)
    line(f"\nAll rules together: {test.summary}" if only_rule else f"\n{test.summary}", "bold")
    if change:
        line(f"\n{change.summary}", "bold")
    out.print(plain(f"\n{test.caveat}", "dim"))
