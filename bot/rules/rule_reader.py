"""Read one rule."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, get_args

from bot.model import DAY, HOUR, MINUTE
from bot.reading.document import Scope
from bot.rules.conditions import Author, Condition, Kind, State
from bot.rules.effects import ACTIONS, Effect
from bot.rules.grammar import LoadContext
from bot.rules.logic import All, read_condition, read_unless
from bot.rules.nodes import Mapping, Node, Scalar, some
from bot.rules.ruleset import Example, Mode, Once, Rule, Trigger

KEYS = ("id", "on", "after", "once", "mode", "when", "unless", "then", "examples")
EXAMPLE_KEYS = ("text", "on", "author", "title", "labels", "kind", "state", "missing")
PLAIN_TRIGGERS = ("comment", "open", "close", "reopen")
ROLES = (*Author.ROLES, "bystander")
ID = r"[A-Za-z0-9][A-Za-z0-9_.-]{0,63}"
DURATION = r"([0-9]{1,8}) ?([smhdw])"

_SECONDS = {"s": 1, "m": MINUTE, "h": HOUR, "d": DAY, "w": 7 * DAY}
_DEFAULT_TRIGGERS = (Trigger("comment"), Trigger("open"))


def read_rule(node: Mapping, context: LoadContext) -> Rule:
    """The rule, as far as it can be read. It is usable only if no fault was noted."""
    entries = node.entries("key of a rule", KEYS, context.faults)

    def read(key: str, reader: Callable[[Node], Any], default: Any = None) -> Any:
        with context.faults.collecting():
            return reader(entries[key]) if key in entries else default
        return default

    mode = read("mode", lambda value: value.choice("mode", get_args(Mode)), "live")
    misspelt = len(entries) < len(node.values)
    if "id" not in entries and not misspelt:
        context.faults.add(node.at, "this rule needs an `id`, such as `id: missing-environment`")
    if "then" not in entries and mode != "off" and not misspelt:
        context.faults.add(node.at, "this rule needs `then`, with what to do")
    on = read("on", lambda value: _read_triggers(value, context)) or _DEFAULT_TRIGGERS
    conditions: list[Condition | None] = [
        read("when", lambda value: read_condition(value, context, Scope())),
        read("unless", lambda value: read_unless(value, context, Scope())),
    ]
    default_once = "event" if context.command else "thread"
    return Rule(
        id=read("id", _read_id, ""),
        at=node.at,
        on=on,
        condition=All([condition for condition in conditions if condition]),
        effects=read("then", lambda value: _read_effects(value, context), []),
        after=read("after", _read_duration),
        once=read("once", lambda value: value.choice("`once`", get_args(Once)), default_once),
        mode=mode,
        command=context.command,
        examples=read("examples", lambda value: _read_examples(value, on, context), []),
        patterns=context.patterns,
        labels=context.labels,
        shown_facts=frozenset(fact for text in context.templates for fact in text.facts),
    )


def _read_id(node: Node) -> str:
    if not re.fullmatch(ID, node.text()):
        raise node.invalid("an id is up to 64 letters, digits, '-', '_' and '.', without spaces")
    return node.text()


def _read_triggers(node: Node, context: LoadContext) -> list[Trigger]:
    def read(item: Node) -> list[Trigger]:
        if not isinstance(item, Mapping):
            plain: Any = item.choice("trigger", (*PLAIN_TRIGGERS, "{label: X}", "{unlabel: X}"))
            return [Trigger(plain)]
        entries: dict[Any, Node] = item.entries("trigger", ["label", "unlabel"], context.faults)
        return [Trigger(kind, context.label(n)) for kind, v in entries.items() for n in some(v)]

    return [trigger for triggers in context.each(node, read) for trigger in triggers]


def _read_duration(node: Node) -> float:
    if not (found := re.fullmatch(DURATION, node.text().strip().lower())):
        raise node.invalid("not a duration; write a number and a unit, as in 30m, 12h or 14d")
    seconds = int(found[1]) * _SECONDS[found[2]]
    if not 0 < seconds <= 365 * DAY:
        raise node.invalid("a wait is between 1s and 365d")
    return seconds


def _read_effects(node: Node, context: LoadContext) -> list[Effect]:
    effects = []
    for item in some(node):
        for key, value in item.entries("action", ACTIONS, context.faults).items():
            with context.faults.collecting():
                effects.append(ACTIONS[key](value, context))
    return effects


def _read_examples(node: Node, on: Sequence[Trigger], context: LoadContext) -> list[Example]:
    default = Example(on=Trigger("comment") if Trigger("comment") in on else on[0])
    examples = []
    for key, value in node.entries("key of `examples`", ["fires", "quiet"], context.faults).items():
        for item in value.each():
            with context.faults.collecting():
                given = _read_example(item, LoadContext(context.facts, context.faults))
                examples.append(replace(default, fires=key == "fires", at=item.at, **given))
    return examples


def _read_example(node: Node, context: LoadContext) -> dict[str, Any]:
    def any_text(value: Node) -> str:
        return value.value if isinstance(value, Scalar) else value.text()

    if isinstance(node, Scalar):
        return {"text": node.value}
    readers: dict[str, Callable[[Node], Any]] = {
        "text": any_text,
        "title": any_text,
        "on": lambda value: next(iter(_read_triggers(value, context)), Example().on),
        "author": lambda v: v.text() if v.text().startswith("@") else v.choice("author", ROLES),
        "labels": lambda value: tuple(value.texts()),
        "kind": lambda value: value.choice("kind", Kind.KINDS),
        "state": lambda value: value.choice("state", State.STATES),
        "missing": lambda value: tuple(context.fact_ids(value) if value.each() else ()),
    }
    entries = node.entries("key of an example", EXAMPLE_KEYS, context.faults)
    return {key: readers[key](value) for key, value in entries.items()}
