"""The label with which a project marks that it is waiting for the reporter, and for how long."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from bot.model import DAY, HOUR, Label
from bot.onboarding import foreign_yaml, importing
from bot.onboarding.foreign_yaml import Unusable, as_list, as_names
from bot.onboarding.formats import no_response
from bot.onboarding.notes import Notes
from bot.onboarding.writing import dump, duration
from bot.rules import load_rules

DEFAULT = "needs-info"
USUAL_WAIT = 7 * DAY  # before a reminder

_LIKELIEST_FIRST = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"(need|requir|await|wait|pending).*(info|detail|clarif)|info\w*.(needed|requ)|more.info",
        r"(need|requir|await|wait|pending).*(author|respons|feedback|reply|customer|user|reporter)",
        r"(need|requir|await|wait).*repro|repro\w*.(needed|requ)",
    )
]
_OTHER_MEANING = re.compile(
    r"resol|closed|maintainer|team|upstream|review|community|design|staff|\bdev", re.IGNORECASE
)


def waiting_label(root: Path, notes: Notes) -> str:
    named: list[tuple[str, str, str]] = []  # each with its key and its file
    for folder in ("", "workflows", "policies"):
        for path in foreign_yaml.yaml_files(root / ".github" / folder):
            file = path.relative_to(root).as_posix()
            try:
                config = foreign_yaml.load(path)
            except Unusable as error:
                notes.unused.append(f"{file}: {error}")
                continue
            named += [
                (name, key, file) for key, name in _labels_in(config, is_keyed="label" in path.name)
            ]
            if file == no_response.CONFIG or no_response.USES in str(config):
                named.append((no_response.DEFAULT_LABEL, "responserequiredlabel", file))
    named = [entry for entry in named if not _OTHER_MEANING.search(entry[0])]
    named.sort(key=lambda entry: "exempt" in entry[1])  # a stale bot spares others' turns too
    found = [entry for entry in named if entry[1] == "responserequiredlabel"]
    found += [entry for pattern in _LIKELIEST_FIRST for entry in named if pattern.search(entry[0])]
    if not found:
        notes.guessed.append(f"the label {DEFAULT} for a question; create it, or name your own")
        return DEFAULT
    label, key, file = found[0]
    is_certain = key == "responserequiredlabel"
    (notes.found if is_certain else notes.guessed).append(
        f"the label {label} for a question, in {file}"
    )
    return label


def reminder_wait(root: Path, label: str, notes: Notes) -> float:
    """Another bot may close what has this label. A reminder must come well before that."""
    drafts = (draft for draft in importing.translate(root).drafts if "after" in draft.rule)
    others = (rule for d in drafts for rule in load_rules(dump({"rules": [d.rule]})).clock_rules)
    waits = [rule.wait for rule in others if rule.closes and rule.listens_to("label", Label(label))]
    if not waits:
        return USUAL_WAIT
    notes.found.append(
        f"a bot that closes an issue {duration(min(waits))} after the label {label}, "
        "which each of Followup's questions will set"
    )
    return min(USUAL_WAIT, max(min(waits) // 2 // DAY * DAY, HOUR))


def _labels_in(tree: Any, key: str = "", *, is_keyed: bool = False) -> Iterator[tuple[str, str]]:
    """The values under keys that mention labels. With `is_keyed`, the outermost keys too."""
    if isinstance(tree, dict):
        for name, child in tree.items():
            if is_keyed and not name.startswith("-"):
                yield from _labels_in(name, "label")
            yield from _labels_in(child, name.lower())
    elif isinstance(tree, list):
        for child in as_list(tree):
            yield from _labels_in(child, key)
    elif "label" in key:
        yield from (
            (key, name) for name in as_names(tree) if len(name) <= 50 and not set(name) & set("*{")
        )
