"""Things in a rules file that load, but are probably not what was meant."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from bot.reading.regions import Region, classify
from bot.reading.vocabulary import VOCABULARY
from bot.rules.faults import Fault, unknown
from bot.rules.nodes import Node, Scalar

if TYPE_CHECKING:
    from bot.rules.ruleset import RuleSet

_PLACEHOLDER_PACKAGE = "my-package"
_SINGLE_BRACES = re.compile(r"(?<![{\\]) \{ \ ?[A-Za-z][\w.-]*\ ? \} (?!\})", re.VERBOSE)
_STATUS_WORDS = re.compile(
    r"""
    \b (?: needs? | a?waiting | pending | stale | inactive | blocked | unconfirmed | on.hold
         | no.(?:response|activity|recent) | more.info\w* | info\w*.(?:needed|requested|required)
         | in.progress | triage ) \b
    """,
    re.IGNORECASE | re.VERBOSE,
)


def of_package_name(node: Node) -> Iterator[Fault]:
    if isinstance(node, Scalar) and node.value.strip().removesuffix("-*") == _PLACEHOLDER_PACKAGE:
        yield Fault(node.at, f"replace `{_PLACEHOLDER_PACKAGE}` with your package's name")


def of_reply(node: Node) -> Iterator[Fault]:
    """Other bots write placeholders such as {issue-author}. Here those stay as they are."""
    text = node.value if isinstance(node, Scalar) else ""
    if found := list(_SINGLE_BRACES.finditer(text)):
        regions = classify(text)
        for stray in found:
            if regions[stray.start()] == Region.PROSE:
                fix = "a variable is written as in {{ reporter }}"
                yield Fault(node.at, f"{stray[0]} would be posted as it stands; {fix}")


def of_system_name(node: Node) -> Iterator[Fault]:
    wanted = re.sub(r"[\d.* ]+$", "", node.text().strip().lower())
    names = [name.lower() for system in VOCABULARY.systems for name in system[:2]]
    known = list(dict.fromkeys([*names, "colab", "kaggle"]))
    if "*" not in wanted and "?" not in wanted and not any(wanted in name for name in known):
        meant = [name for name, _, aliases in VOCABULARY.systems if re.fullmatch(aliases, wanted)]
        message = unknown("system", wanted, known)
        if meant:
            message = f"unknown system {wanted!r}; did you mean {meant[0].lower()!r}?"
        yield Fault(node.at, message)


def of_statuses(rules: "RuleSet") -> Iterator[Fault]:
    for rule in rules.rules.values():
        if rule.mode == "off" or rule.once == rule.once_as_command or rule.condition.has_command:
            continue  # its `once` was chosen, or it is a command
        if all(trigger.kind == "idle" for trigger in rule.on):
            continue
        for label in rule.watched_labels:
            if _STATUS_WORDS.search(label.replace("_", " ")) and not rules.is_status(label):
                yield Fault(
                    rule.at,
                    f"{rule.id} acts only once in a thread, but the label {str(label)!r} looks "
                    "like one that comes and goes; list it under `status_labels`, or set `once`",
                )
                break
