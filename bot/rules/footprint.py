"""How much memory compiled rules take.

RE2 does not tell, so this is an estimate. `python -m benchmarks.memory` compares it with the
growth of a process.
"""

from collections.abc import Sequence

from bot.rules.ruleset import Rule

_PER_RULE_SET = 10_000  # bytes
_PER_RULE = 3_500
_PER_PATTERN = 300
_PER_INDEX_ENTRY = 4_500
_PER_INSTRUCTION = 90


def footprint(rules: Sequence[Rule]) -> int:
    """In bytes, with their index but without their texts."""
    patterns = [pattern for rule in rules for pattern in rule.patterns]
    instructions = {p.expression: max(p.size, len(p.expression)) for p in patterns}
    return (
        _PER_RULE_SET
        + _PER_RULE * len(rules)
        + _PER_PATTERN * len(patterns)
        + _PER_INDEX_ENTRY * len(instructions)
        + _PER_INSTRUCTION * sum(instructions.values())
    )
