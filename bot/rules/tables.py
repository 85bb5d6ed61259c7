"""`each`: write a rule out once for every entry of its table."""

import hashlib
import re
from collections import Counter
from dataclasses import replace

from bot.rules.faults import Invalid
from bot.rules.nodes import Mapping, Node, Scalar, Sequence, some
from bot.rules.parsing import MAX_EXPANDED

MAX_ID = 64

_PLACEHOLDER = re.compile(r"\{\{\s*(key|value)\s*\}\}")
_HASH_LENGTH = 6

Row = dict[str, Node]
"""An entry's `key` and `value`."""


def rows_of(rule: Mapping) -> dict[str, Row]:
    """By the id of the rule that each gives. Raises `Invalid`."""
    table, rule_id = rule.values["each"], rule.values.get("id")
    if not isinstance(rule_id, Scalar):
        raise rule.invalid("a rule with `each` needs an `id`")
    some(table)
    if isinstance(table, Mapping):
        pairs = [(Scalar(table.keys[key], key), value) for key, value in table.values.items()]
    else:
        items = {item.text(): Scalar(item.at, item.text()) for item in table.each()}
        pairs = [(item, item) for item in items.values()]
    ids = _ids(rule_id.value, [key.value for key, _ in pairs])
    return {ids[key.value]: {"key": key, "value": value} for key, value in pairs}


def _ids(rule_id: str, keys: list[str]) -> dict[str, str]:
    slugs = {key: re.sub(r"[^a-z0-9_.-]+", "-", key.lower()) for key in keys}
    uses, ids = Counter(slugs.values()), {}
    for key, slug in slugs.items():
        plain = f"{rule_id}.{slug}"
        if slug.strip("-") and len(plain) <= MAX_ID and uses[slug] == 1:
            ids[key] = plain
        else:
            start = plain[: MAX_ID - _HASH_LENGTH - 1].rstrip("-")
            digest = hashlib.sha256(key.encode()).hexdigest()[:_HASH_LENGTH]
            ids[key] = f"{start}{'' if start.endswith('.') else '-'}{digest}"
    return ids


class Expansion:
    """Writes out the rows of one rule set, within the limit that aliases have too."""

    def __init__(self) -> None:
        self._size = 0

    def rule(self, rule: Mapping, rule_id: str, row: Row) -> Mapping:
        keys = {key: at for key, at in rule.keys.items() if key != "each"}
        values = {key: self._filled(rule.values[key], row) for key in keys if key in rule.values}
        return Mapping(rule.at, values | {"id": Scalar(row["key"].at, rule_id)}, keys)

    def _filled(self, node: Node, row: Row) -> Node:
        self._count(node, 20)
        if isinstance(node, Sequence):
            return Sequence(node.at, [self._filled(item, row) for item in node.items])
        if isinstance(node, Mapping):
            names = {key: self._text(key, node, row) for key in node.values}
            values = {names[key]: self._filled(value, row) for key, value in node.values.items()}
            return Mapping(node.at, values, {names[key]: node.keys[key] for key in node.values})
        assert isinstance(node, Scalar)
        if whole := _PLACEHOLDER.fullmatch(node.value.strip()):  # so the value may be a list
            self._count(node, _size(row[whole[1]]))
            return row[whole[1]]
        return replace(node, value=self._text(node.value, node, row))

    def _text(self, text: str, node: Node, row: Row) -> str:
        def entry(placeholder: re.Match[str]) -> str:
            value = row[placeholder[1]]
            if not isinstance(value, Scalar):
                raise value.invalid(
                    'a list can only fill a whole value, as in `words: "{{ value }}"`'
                )
            self._count(node, len(value.value))
            return value.value

        self._count(node, len(text))
        return _PLACEHOLDER.sub(entry, text)

    def _count(self, node: Node, size: int) -> None:
        self._size += size
        if self._size > MAX_EXPANDED:
            limit = f"{MAX_EXPANDED:,} characters"
            raise Invalid(node.at, f"written out, the tables are over the limit of {limit}")


def _size(node: Node) -> int:
    if isinstance(node, Scalar):
        return 20 + len(node.value)
    return sum(map(_size, node.values.values() if isinstance(node, Mapping) else node.each()))
