"""Read one rule."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import get_args

from bot.model import Label
from bot.model.actions import Hide, PostComment
from bot.reading.document import Scope
from bot.rules.condition_reader import CONDITION, read_condition
from bot.rules.conditions import Condition
from bot.rules.effects import EFFECTS, CloseEffect, DuplicateOf, Effect
from bot.rules.example_reader import EXAMPLES_KEYS, read_examples
from bot.rules.grammar import (
    TEXTS,
    YES_OR_NO,
    Key,
    LoadContext,
    enum,
    matching,
    one_or_many,
    read_keys,
    reference,
    schema_of,
)
from bot.rules.logic import All, Unless
from bot.rules.nodes import Mapping, Node, some
from bot.rules.ruleset import Example, Mode, Once, Rule, Trigger
from bot.rules.triggers import DURATION, TRIGGER, read_duration, read_triggers

_ID = r"[A-Za-z0-9][A-Za-z0-9_.-]{0,63}"
_PICKED_BY = {"answer": "answered_in", "about": "about"}  # template variable: condition
_CITED = ("after", "on", "mode", "once", "when")  # the keys that the engine's own reasons point to
_ONCE, _MODES = get_args(Once), get_args(Mode)


def _read_id(node: Node, context: LoadContext) -> str:
    if not re.fullmatch(_ID, node.text()):
        raise node.invalid("an id is up to 64 letters, digits, '-', '_' and '.', without spaces")
    return node.text()


def _read_on(node: Node, context: LoadContext) -> Sequence[Trigger]:
    triggers = read_triggers(node, context)
    context.triggers.update(trigger.kind for trigger in triggers)
    return triggers


def _read_when(node: Node, context: LoadContext) -> Condition:
    return read_condition(node, context, Scope())


def _read_unless(node: Node, context: LoadContext) -> Condition:
    # What an exception tests is not what the rule waits for, so it is gathered apart.
    apart = replace(
        context, tested_labels=[], tested_facts=set(), tested_states=set(), tested_kinds=set()
    )
    return Unless(read_condition(node, replace(apart, is_negated=True), Scope()))


def _read_effects(node: Node, context: LoadContext) -> list[Effect]:
    effects = []
    for item in some(node):
        for key, value in item.entries("action", EFFECTS, context.faults).items():
            with context.faults.collecting():
                effects.append(EFFECTS[key](value, context))
    reasons = {effect.choice for effect in effects if isinstance(effect, CloseEffect)}
    if any(isinstance(effect, DuplicateOf) for effect in effects) and reasons != {"duplicate"}:
        raise node.invalid("`duplicate_of` needs `close: duplicate` beside it")
    return effects


# `then` is read after the conditions, because its templates may use their patterns' groups.
RULE_KEYS = {
    "id": Key(matching(_ID), _read_id),
    "each": Key({"anyOf": [{"type": "object"}, TEXTS]}, lambda node, _: None),  # see tables.py
    "on": Key(one_or_many(TRIGGER), _read_on),
    "after": Key(matching(DURATION), lambda node, _: read_duration(node)),
    "once": Key(enum(_ONCE), lambda node, _: node.choice("`once`", _ONCE)),
    # An editor that follows YAML 1.1 reads `off` as false.
    "mode": Key(enum([*_MODES, False]), lambda node, _: node.choice("mode", _MODES)),
    "ignore_mute": Key(YES_OR_NO, lambda node, _: node.is_yes()),
    "when": Key(CONDITION, _read_when),
    "unless": Key(CONDITION, _read_unless),
    "then": Key(one_or_many(reference("actions")), _read_effects),
    "examples": Key(schema_of(EXAMPLES_KEYS), read_examples),
}


def read_rule(node: Mapping, context: LoadContext) -> Rule:
    """The rule, as far as it can be read. It is usable only if no fault was noted."""
    faults_before = len(context.faults)
    values = read_keys(node, "key of a rule", RULE_KEYS, context)
    mode = values.get("mode", "live")
    if node.values.keys() <= RULE_KEYS.keys():  # otherwise the missing key may be the misspelt one
        if "id" not in node.values:
            example = "`id: missing-environment`"
            context.faults.add(node.at, f"this rule needs an `id`, such as {example}")
        if "then" not in node.values and mode != "off":
            context.faults.add(node.at, "this rule needs `then`, with what to do")
    on = values.get("on") or [Trigger("comment"), Trigger("open")]
    needs_idle = 0.0
    if "after" in values:
        needs_idle = max(trigger.seconds for trigger in on)
        if all(trigger.kind == "idle" for trigger in on):
            context.faults.add(node.keys["after"], "`idle` is a wait already; remove `after`")
        on = [trigger for trigger in on if trigger.kind != "idle"] or on
    example_trigger = Trigger("comment") if Trigger("comment") in on else on[0]
    condition = All([values[key] for key in ("when", "unless") if key in values])
    if len(context.faults) == faults_before:
        _check_picks(condition, context)
    effects = values.get("then", [])
    writes = {effect.writes for effect in effects}
    return Rule(
        id=values.get("id", ""),
        at=node.at,
        places={key: context.place(key, node.keys.get(key, node.at)) for key in _CITED},
        on=on,
        condition=condition,
        effects=effects,
        after=values.get("after"),
        needs_idle=needs_idle,
        once=values.get(
            "once", "event" if Hide in writes and PostComment not in writes else "thread"
        ),
        once_as_command=values.get("once", "event"),
        mode=mode,
        ignores_mute=values.get("ignore_mute", False),
        examples=[Example(**{"on": example_trigger} | e) for e in values.get("examples", [])],
        patterns=context.patterns,
        labels=context.labels,
        watched_labels=[
            *(Label(t.label) for t in on if t.label and t.kind != "type"),
            *context.tested_labels,
        ],
        awaited_facts=frozenset(context.tested_facts),
        reads_replies="replied" in context.lookups,
        reads_regulars="regular" in context.lookups,
        questions=frozenset(context.lookups) & frozenset(_PICKED_BY.values()),
        statement_names=tuple(context.statement_names),
        covers_discussions="discussion" in context.tested_kinds,
        reads_discussions=not context.lookups.isdisjoint({"category", "answered"}),
        states=frozenset(context.tested_states),
        fingerprint=_fingerprint(node, context),
        shows_latest=any(text.shows_latest for text in context.templates),
        shown_hits=frozenset(name for text in context.templates for name in text.hits),
        shown_facts=frozenset(fact for text in context.templates for fact in text.facts),
    )


def _check_picks(condition: Condition, context: LoadContext) -> None:
    for template in context.templates:
        for variable in sorted(template.picks):
            if condition.times_passed(key := _PICKED_BY[variable]) != {1}:
                needs = f"every way through `when` must pass exactly one `{key}` condition"
                context.faults.add(template.at, f"to show `{variable}`, {needs}")


def _fingerprint(node: Mapping, context: LoadContext) -> int:
    own = frozenset((k, value.content()) for k, value in node.values.items() if k != "examples")
    return hash((own, *(context.conditions[name].content() for name in context.names_used)))
