"""Status labels come and go. Each time that one is set, a new round begins."""

from bot.engine import once
from bot.engine.builder import PlanBuilder
from bot.model import Label


def start(builder: PlanBuilder, label: Label) -> None:
    """The rules that name the label may fire afresh, and earlier asks no longer count."""
    memory, rules = builder.memory, builder.context.rules
    if not rules.is_status(label):
        return
    for rule in rules.rules.values():
        if rule.watches(label):
            once.release(memory, rule.id, builder.event.at)
    for ask in memory.asks:
        ask.earlier_round = ask.state != "open"
