"""The JSON Schema for editors, built from the same tables as the loader.

`python -m bot.rules.json_schema > rules.schema.json` writes the copy that is shipped.
"""

import json
import sys
from collections.abc import Mapping
from typing import get_args

from bot.reading.document import Scope
from bot.rules import fact_reader, loader, rule_reader
from bot.rules.conditions import CONDITIONS, Kind, Leaf, State
from bot.rules.effects import ACTIONS, Effect
from bot.rules.grammar import TEXT, Schema, enum, keyed, one_or_many
from bot.rules.logic import NESTING
from bot.rules.ruleset import Mode, Once

_TEXTS = one_or_many(TEXT)
_CONDITION = one_or_many({"$ref": "#/$defs/condition"})


def _described(classes: Mapping[str, type[Leaf] | type[Effect]]) -> Schema:
    return {key: {"description": cls.__doc__} | cls.schema for key, cls in classes.items()}


def _shaped(pattern: str) -> Schema:
    return {"type": "string", "pattern": f"^(?:{pattern})$"}


def schema() -> Schema:
    place = {"anyOf": [enum(Scope.PARTS), keyed({"section": _TEXTS}, "section")]}
    trigger = {
        "anyOf": [enum(rule_reader.PLAIN_TRIGGERS), keyed({"label": _TEXTS, "unlabel": _TEXTS})]
    }
    example = {
        "text": TEXT,
        "on": trigger,
        "author": {"anyOf": [enum(rule_reader.ROLES), _shaped("@.+")]},
        "title": TEXT,
        "labels": _TEXTS,
        "kind": enum(Kind.KINDS),
        "state": enum(State.STATES),
        "missing": _TEXTS,
    }
    examples = one_or_many({"$ref": "#/$defs/example"})
    rule = {
        "id": _shaped(rule_reader.ID),
        "on": one_or_many(trigger),
        "after": _shaped(rule_reader.DURATION),
        "once": enum(get_args(Once)),
        "mode": enum([*get_args(Mode), False]),  # YAML 1.1 reads `off` as false
        "when": _CONDITION,
        "unless": _CONDITION,
        "then": one_or_many({"$ref": "#/$defs/actions"}),
        "examples": keyed({"fires": examples, "quiet": examples}),
    }
    fact = {"title": TEXT, "help": TEXT} | dict.fromkeys(fact_reader.FINDERS, _TEXTS)
    nested = {"in": one_or_many(place)} | dict.fromkeys(NESTING, _CONDITION)
    top = {
        "version": enum([1, "1"]),
        "extends": _shaped(loader.PARENT),
        "ignore": _TEXTS,
        "facts": {"type": "object", "additionalProperties": keyed(fact)},
        "rules": one_or_many({"$ref": "#/$defs/rule"}),
    }
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "Followup rules",
        **keyed(top),
        "patternProperties": {"^x-": {}},
        "$defs": {
            "rule": keyed(rule, "id"),
            "condition": keyed(_described(CONDITIONS) | nested),
            "actions": keyed(_described(ACTIONS)),
            "example": {"anyOf": [TEXT, keyed(example)]},
        },
    }


if __name__ == "__main__":
    sys.stdout.write(json.dumps(schema(), indent=2) + "\n")
