"""Values in a rules file that load, but are probably not what was meant."""

import re
from collections.abc import Iterator

from bot.reading.regions import Region, classify
from bot.reading.vocabulary import VOCABULARY
from bot.rules.faults import Fault, unknown
from bot.rules.nodes import Node, Scalar

_PLACEHOLDER_PACKAGE = "my-package"
_SINGLE_BRACES = re.compile(r"(?<![{\\]) \{ \ ?[A-Za-z][\w.-]*\ ? \} (?!\})", re.VERBOSE)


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
