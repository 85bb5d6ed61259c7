"""Read a rule's `on`."""

from typing import Literal

from bot.model import EventKind
from bot.rules.faults import unknown
from bot.rules.grammar import TEXTS, LoadContext, Schema, enum, keyed
from bot.rules.nodes import Mapping, Node, some
from bot.rules.ruleset import Trigger

PLAIN_TRIGGERS: tuple[EventKind, ...] = ("comment", "open", "close", "reopen")
LABEL_TRIGGERS: tuple[Literal["label", "unlabel"], ...] = ("label", "unlabel")
TRIGGER: Schema = {"anyOf": [enum(PLAIN_TRIGGERS), keyed(dict.fromkeys(LABEL_TRIGGERS, TEXTS))]}


def read_triggers(node: Node, context: LoadContext) -> list[Trigger]:
    per_item = context.each(node, lambda item: _read_item(item, context))
    return [trigger for triggers in per_item for trigger in triggers]


def _read_item(node: Node, context: LoadContext) -> list[Trigger]:
    if isinstance(node, Mapping):
        entries = node.entries("trigger", LABEL_TRIGGERS, context.faults)
        return [
            Trigger(kind, context.label(item))
            for kind in LABEL_TRIGGERS
            if kind in entries
            for item in some(entries[kind])
        ]
    for kind in PLAIN_TRIGGERS:
        if node.text().lower() == kind:
            return [Trigger(kind)]
    choices = [*PLAIN_TRIGGERS, *(f"{{{kind}: X}}" for kind in LABEL_TRIGGERS)]
    raise node.invalid(unknown("trigger", node.text(), choices))
