"""Read a rule's `examples`."""

import re
from functools import partial
from typing import Any

from msgspec import convert

from bot.model.hits import Hit
from bot.rules.conditions.people import Author, HasRole, Replied
from bot.rules.conditions.thread import Kind, State
from bot.rules.grammar import (
    TEXT,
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
from bot.rules.nodes import Mapping, Node, Scalar
from bot.rules.ruleset import Trigger
from bot.rules.triggers import TRIGGER, read_triggers

ROLES = (*Author.ROLES, "bystander")

ExampleFields = dict[str, Any]
"""What a file gives of an `Example`. Its rule supplies the default trigger."""


def _read_text(node: Node, context: LoadContext) -> str:
    """Unlike other values, it may be empty."""
    return node.value if isinstance(node, Scalar) else node.text()


def _read_trigger(node: Node, context: LoadContext) -> Trigger:
    triggers = read_triggers(node, context)
    return triggers[0] if triggers else Trigger("comment")


def _read_author(node: Node, context: LoadContext) -> str:
    return node.text() if node.text().startswith("@") else node.choice("author", ROLES)


def _read_repliers(node: Node, context: LoadContext) -> tuple[str, ...]:
    return tuple(item.choice("role", Replied.ROLES) for item in node.each())


def _read_facts(node: Node, context: LoadContext) -> tuple[str, ...]:
    return tuple(context.fact_ids(node)) if node.each() else ()


HIT_KEYS = {
    "title": Key(TEXT, _read_text),
    "url": Key(TEXT, _read_text),
    "number": Key({"type": "integer"}, lambda node, _: _read_number(node)),
    "state": Key(enum(State.STATES), lambda node, _: node.choice("state", State.STATES)),
}
_HITS = one_or_many({"anyOf": [TEXT, schema_of(HIT_KEYS)]})


def _read_number(node: Node) -> int:
    if not re.fullmatch("[0-9]{1,9}", node.text()):
        raise node.invalid("expected a thread's number here, such as 12")
    return int(node.text())


def _read_hits(node: Node, context: LoadContext, *, are_threads: bool) -> tuple[Hit, ...]:
    """Each is a title, or a mapping. Threads are numbered from 2, after the example's own."""
    hits = []
    for number, item in enumerate(node.each(), 2):
        keys = item if isinstance(item, Mapping) else Mapping(item.at, {"title": item})
        fields = {"title": "", "number": number if are_threads else 0}
        fields |= read_keys(keys, "key of a hit", HIT_KEYS, context)
        name = f"#{fields['number']}" if are_threads else fields["title"]
        hits.append(convert(fields | {"name": name}, Hit))
    return tuple(hits)


EXAMPLE_KEYS = {
    "text": Key(TEXT, _read_text),
    "on": Key(TRIGGER, _read_trigger),
    "author": Key({"anyOf": [enum(ROLES), matching("@.+")]}, _read_author),
    "title": Key(TEXT, _read_text),
    "labels": Key(TEXTS, lambda node, _: tuple(node.texts())),
    "kind": Key(enum(Kind.KINDS), lambda node, _: node.choice("kind", Kind.KINDS)),
    "state": Key(enum(State.STATES), lambda node, _: node.choice("state", State.STATES)),
    "replied": Key(one_or_many(enum(Replied.ROLES)), _read_repliers),
    "role": Key(enum(HasRole.ROLES), lambda node, _: node.choice("role", HasRole.ROLES)),
    "assignees": Key(TEXTS, lambda node, _: tuple(node.texts())),
    "milestone": Key(TEXT, _read_text),
    "type": Key(TEXT, _read_text),
    "category": Key(TEXT, _read_text),
    "answered": Key(YES_OR_NO, lambda node, _: node.is_yes()),
    "latest": Key(TEXT, _read_text),
    "similar": Key(_HITS, partial(_read_hits, are_threads=True)),
    "similar_docs": Key(_HITS, partial(_read_hits, are_threads=False)),
    "choice": Key(TEXTS, lambda node, _: tuple(node.texts())),
    "sure": Key(YES_OR_NO, lambda node, _: node.is_yes()),
    "missing": Key(TEXTS, _read_facts),
}


def _read_list(node: Node, context: LoadContext, *, fires: bool) -> list[ExampleFields]:
    examples = []
    for item in node.each():
        fields: ExampleFields = {"fires": fires, "at": item.at}
        if isinstance(item, Scalar):
            fields["text"] = item.value
        else:
            # A new context, so that an example's labels are not taken for the rule's.
            own_context = LoadContext(context.facts, context.faults)
            fields |= read_keys(item, "key of an example", EXAMPLE_KEYS, own_context)
        examples.append(fields)
    return examples


EXAMPLES_KEYS = {
    "fires": Key(one_or_many(reference("example")), partial(_read_list, fires=True)),
    "quiet": Key(one_or_many(reference("example")), partial(_read_list, fires=False)),
}


def read_examples(node: Node, context: LoadContext) -> list[ExampleFields]:
    lists = read_keys(node, "key of `examples`", EXAMPLES_KEYS, context)
    return [example for examples in lists.values() for example in examples]
