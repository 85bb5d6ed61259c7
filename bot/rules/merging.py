"""Lay each file's rules over those that it inherits, and write out the tables."""

from collections.abc import Sequence
from contextlib import suppress

from bot.rules import tables
from bot.rules.faults import Fault, Faults, Invalid, unknown
from bot.rules.nodes import Mapping

MAX_RULES = 5_000


def merge_rules(files: Sequence[dict[str, Mapping]], faults: Faults) -> list[Mapping]:
    """`files` has each file's rules by id, nearest first. An id may also name a table's row."""
    merged: dict[str, Mapping] = {}
    row_changes: dict[str, Mapping] = {}
    for rules in reversed(files):
        inherited, rows = list(merged), _row_ids([*merged.values(), *rules.values()])
        for key, node in rules.items():
            if key in rows and key not in merged:
                row_changes[key] = _over(row_changes.get(key), node)
                continue
            if key not in merged and "then" not in node.values:
                message = unknown("rule", key, inherited)
                faults.warnings.append(Fault(node.at, f"this changes nothing: {message}"))
                if inherited and "mode" not in node.values:  # it will be refused for want of `then`
                    faults.add(node.at, message)
            merged[key] = _over(merged.get(key), node)
    return _written_out(merged, row_changes, faults)


def _over(inherited: Mapping | None, node: Mapping) -> Mapping:
    """A rule with `then` replaces the inherited one. Without, its keys adjust that rule."""
    if inherited is None or "then" in node.values:
        return node
    merged = inherited.under(node)
    if "examples" not in node.values and node.values.keys() & {"on", "when", "unless"}:
        merged.values.pop("examples", None)  # they were written for other conditions
    return merged


def _row_ids(rules: list[Mapping]) -> set[str]:
    ids: set[str] = set()
    for rule in (rule for rule in rules if "each" in rule.values):
        with suppress(Invalid):  # it is reported when the table is written out
            ids.update(tables.rows_of(rule))
    return ids


def _written_out(
    merged: dict[str, Mapping], row_changes: dict[str, Mapping], faults: Faults
) -> list[Mapping]:
    rules: dict[str, Mapping] = {}
    expansion = tables.Expansion()
    for key, node in merged.items():
        if "each" not in node.values:
            rules[key] = node
            continue
        with faults.collecting():
            for row_id, row in tables.rows_of(node).items():
                if row_id in merged or row_id in rules:
                    raise row["key"].invalid(f"another rule has this entry's id, {row_id!r}")
                changed = _over(node, row_changes[row_id]) if row_id in row_changes else node
                rules[row_id] = expansion.rule(changed, row_id, row)
                if len(rules) > MAX_RULES:
                    return list(rules.values())
    return list(rules.values())
