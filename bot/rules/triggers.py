"""Read a rule's `on`."""

import re
from typing import Literal

from bot.model import DAY, HOUR, MINUTE
from bot.rules.faults import unknown
from bot.rules.grammar import TEXTS, LoadContext, Schema, enum, keyed, matching
from bot.rules.nodes import Mapping, Node, some
from bot.rules.ruleset import Trigger, TriggerKind

PLAIN_TRIGGERS: tuple[TriggerKind, ...] = ("comment", "open", "edit", "close", "reopen", "activity")
LABEL_TRIGGERS: tuple[Literal["label", "unlabel"], ...] = ("label", "unlabel")
NAMED_TRIGGERS: tuple[TriggerKind, ...] = (*LABEL_TRIGGERS, "type")
DURATION = r"([0-9]{1,8}) ?([smhdw])"
MOST_IDLE_DAYS = 3650
_ACTIVITY: tuple[TriggerKind, ...] = ("activity", "comment", "edit", "reopen", *NAMED_TRIGGERS)
_SECONDS = {"s": 1, "m": MINUTE, "h": HOUR, "d": DAY, "w": 7 * DAY}
_KEYS: Schema = dict.fromkeys(NAMED_TRIGGERS, TEXTS) | {"idle": matching(DURATION)}

TRIGGER: Schema = {"anyOf": [enum(PLAIN_TRIGGERS), keyed(_KEYS)]}


def parse_duration(text: str, most_days: int) -> float:
    """In seconds. Raises `ValueError`, with what to write instead."""
    if not (found := re.fullmatch(DURATION, text.strip().lower())):
        raise ValueError("not a duration; write a number and a unit, as in 30m, 12h or 14d")
    seconds = int(found[1]) * _SECONDS[found[2]]
    if not 0 < seconds <= most_days * DAY:
        raise ValueError(f"a wait is between 1s and {most_days}d")
    return seconds


def read_duration(node: Node, most_days: int = 365) -> float:
    try:
        return parse_duration(node.text(), most_days)
    except ValueError as error:
        raise node.invalid(str(error)) from None


def read_triggers(node: Node, context: LoadContext) -> list[Trigger]:
    per_item = context.each(node, lambda item: _read_item(item, context))
    return [trigger for triggers in per_item for trigger in triggers]


def _read_item(node: Node, context: LoadContext) -> list[Trigger]:
    if isinstance(node, Mapping):
        entries = node.entries("trigger", _KEYS, context.faults)
        triggers = []
        if "idle" in entries:
            triggers.append(Trigger("idle", seconds=read_duration(entries["idle"], MOST_IDLE_DAYS)))
        for kind in LABEL_TRIGGERS:
            if kind in entries:
                triggers += [Trigger(kind, context.label(item)) for item in some(entries[kind])]
        if "type" in entries:
            triggers += [Trigger("type", item.text().strip()) for item in some(entries["type"])]
        return triggers
    if node.text().lower() == "activity":
        return [Trigger(kind) for kind in _ACTIVITY]
    for plain in PLAIN_TRIGGERS:
        if node.text().lower() == plain:
            return [Trigger(plain)]
    choices = [*PLAIN_TRIGGERS, *(f"{{{kind}: X}}" for kind in _KEYS)]
    raise node.invalid(unknown("trigger", node.text(), choices))
