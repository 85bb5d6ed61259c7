"""Read a rule's `on`."""

import re
from typing import Literal

from bot.model import DAY, HOUR, MINUTE
from bot.rules.faults import unknown
from bot.rules.grammar import TEXTS, LoadContext, Schema, enum, keyed, matching
from bot.rules.nodes import Mapping, Node, some
from bot.rules.ruleset import Trigger, TriggerKind

PLAIN_TRIGGERS: tuple[TriggerKind, ...] = ("comment", "open", "edit", "close", "reopen")
LABEL_TRIGGERS: tuple[Literal["label", "unlabel"], ...] = ("label", "unlabel")
DURATION = r"([0-9]{1,8}) ?([smhdw])"
MOST_IDLE_DAYS = 3650
_SECONDS = {"s": 1, "m": MINUTE, "h": HOUR, "d": DAY, "w": 7 * DAY}
_KEYS: Schema = dict.fromkeys(LABEL_TRIGGERS, TEXTS) | {"idle": matching(DURATION)}

TRIGGER: Schema = {"anyOf": [enum(PLAIN_TRIGGERS), keyed(_KEYS)]}


def read_duration(node: Node, most_days: int = 365) -> float:
    if not (found := re.fullmatch(DURATION, node.text().strip().lower())):
        raise node.invalid("not a duration; write a number and a unit, as in 30m, 12h or 14d")
    seconds = int(found[1]) * _SECONDS[found[2]]
    if not 0 < seconds <= most_days * DAY:
        raise node.invalid(f"a wait is between 1s and {most_days}d")
    return seconds


def read_triggers(node: Node, context: LoadContext) -> list[Trigger]:
    per_item = context.each(node, lambda item: _read_item(item, context))
    return [trigger for triggers in per_item for trigger in triggers]


def _read_item(node: Node, context: LoadContext) -> list[Trigger]:
    if isinstance(node, Mapping):
        entries = node.entries("trigger", _KEYS, context.faults)
        idle = (
            [Trigger("idle", seconds=read_duration(entries["idle"], MOST_IDLE_DAYS))]
            if "idle" in entries
            else []
        )
        return idle + [
            Trigger(kind, context.label(item))
            for kind in LABEL_TRIGGERS
            if kind in entries
            for item in some(entries[kind])
        ]
    for kind in PLAIN_TRIGGERS:
        if node.text().lower() == kind:
            return [Trigger(kind)]
    choices = [*PLAIN_TRIGGERS, *(f"{{{kind}: X}}" for kind in _KEYS)]
    raise node.invalid(unknown("trigger", node.text(), choices))
