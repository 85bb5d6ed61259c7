"""The JSON Schema for editors, put together from the loader's own tables of keys.

`python -m bot.rules.json_schema > rules.schema.json` writes the copy that is shipped.
"""

import json
import sys
from collections.abc import Mapping

from bot.rules.condition_reader import NESTING_KEYS
from bot.rules.conditions import CONDITIONS, Leaf
from bot.rules.effects import EFFECTS, Effect
from bot.rules.example_reader import EXAMPLE_KEYS
from bot.rules.grammar import TEXT, Schema, keyed, schema_of
from bot.rules.loader import FILE_KEYS
from bot.rules.rule_reader import RULE_KEYS


def _described(classes: Mapping[str, type[Leaf] | type[Effect]]) -> Schema:
    return {key: {"description": cls.__doc__} | cls.schema for key, cls in classes.items()}


def schema() -> Schema:
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "Followup rules",
        **keyed(FILE_KEYS),
        "patternProperties": {"^x-": {}},
        "$defs": {
            "rule": schema_of(RULE_KEYS, "id"),
            "condition": keyed(_described(CONDITIONS) | NESTING_KEYS),
            "actions": keyed(_described(EFFECTS)),
            "example": {"anyOf": [TEXT, schema_of(EXAMPLE_KEYS)]},
        },
    }


if __name__ == "__main__":
    sys.stdout.write(json.dumps(schema(), indent=2) + "\n")
