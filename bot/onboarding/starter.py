"""The starter's text, and changes to it that leave the rest as it was written."""

from typing import Any

import yaml

from bot.onboarding.writing import comment, dump, inline

NAME = "[my-package]"
LABEL = "needs-info"

Path = tuple[str, ...]
"""Keys from the top of the file. A rule is named by its id."""


class Starter:
    def __init__(self, text: str, names: list[str], label: str = LABEL) -> None:
        listed = f"[{', '.join(map(inline, names))}]" if names else NAME
        self.text = text.replace(LABEL, inline(label)).replace(NAME, listed, 1)

    def set(self, path: Path, value: Any) -> None:
        """Replace an entry, and the comment beside it."""
        key, lines = self._key(path), self.text.split("\n")
        deeper = " " * (key.start_mark.column + 1)
        below = range(key.start_mark.line + 1, len(lines))
        end = next((n for n in below if lines[n] and not lines[n].startswith(deeper)), len(lines))
        while not lines[end - 1]:
            end -= 1
        lines[key.start_mark.line : end] = [dump({path[-1]: value}, key.start_mark.column)[:-1]]
        self.text = "\n".join(lines)

    def add_before(self, path: Path, text: str) -> None:
        lines = self.text.split("\n")
        lines.insert(self._key(path).start_mark.line, text.removesuffix("\n"))
        self.text = "\n".join(lines)

    def keep_in_shadow(self, rule: str, why: str) -> None:
        """With this reason in place of the starter's own."""
        self.set(("rules", rule, "mode"), "shadow")
        self.add_before(("rules", rule, "mode"), comment(why, 4))

    def _key(self, path: Path) -> yaml.Node:
        node: Any = yaml.compose(self.text, yaml.BaseLoader)
        key: yaml.Node = node
        for step in path:
            if isinstance(node, yaml.SequenceNode):
                node = next(rule for rule in node.value if rule.value[0][1].value == step)
            else:
                key, node = next(entry for entry in node.value if entry[0].value == step)
        return key
