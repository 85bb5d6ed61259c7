"""The label with which a project marks that it is waiting for the reporter, and for how long."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from bot.model import DAY, HOUR, RULES_PATH, Label
from bot.onboarding import foreign_yaml, importing
from bot.onboarding.foreign_yaml import Unusable, as_list, as_mapping, as_names
from bot.onboarding.notes import Notes
from bot.onboarding.starter import LABEL
from bot.onboarding.writing import dump, duration
from bot.rules import load_rules

USUAL_WAIT = 7 * DAY  # before a reminder

_LIKELIEST_FIRST = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"(need|requir|await|wait|pending).*(info|detail|clarif)|info\w*.(needed|requ)|^more.info",
        # With "needs response", it may be the maintainers' turn.
        r"(need|requir|wait|pending).*(author|customer|user|reporter)|wait.*(respons|feedback|reply)",
    )
]
_OTHER_MEANING = re.compile(
    r"repro|mre|resol|closed|maintainer|team|upstream|review|community|design|staff|\bdev",
    re.IGNORECASE,
)
_MAY_CLOSE = re.compile(r"clos(?:e|ing)\b|close[-_A-Z]|stale|no.?response", re.IGNORECASE)
_DEFINED = "defined labels"
_NEW_LABELS = (LABEL, "needs-details", "followup-question")


def waiting_label(root: Path, notes: Notes) -> str:
    """The project's own, unless one of its bots may close an issue for having it."""
    configs = dict(_configs(root, notes))
    named = [
        (name, key, file)
        for file, config in configs.items()
        for key, name in _labels_in(config, is_keyed="label" in file.rpartition("/")[2])
        if not _OTHER_MEANING.search(name)
    ]
    named.sort(key=lambda entry: "exempt" in entry[1])  # a stale bot spares others' turns too
    found = {n: file for p in _LIKELIEST_FIRST for n, _, file in named if p.search(n)}
    for label in [*found, *_NEW_LABELS]:
        if closer := next((file for file in configs if _may_close(label, file, configs[file])), ""):
            why = f"{closer} may close issues that have it; to ask under it anyway, give --label"
            notes.unused.append(f"the label {label}: {why}")
            continue
        where = f", in {found[label]}" if label in found else "; create it, or give --label"
        notes.guessed.append(f"the label {label} for a question{where}")
        break
    return label


def _configs(root: Path, notes: Notes) -> Iterator[tuple[str, dict[str, Any]]]:
    for folder in ("", "workflows", "policies"):
        for path in foreign_yaml.yaml_files(root / ".github" / folder):
            file = path.relative_to(root).as_posix()
            try:
                config = foreign_yaml.parse_any_shape(foreign_yaml.read_bytes(path))
            except Unusable as error:
                notes.unused.append(f"{file}: {error}")
            else:  # a list defines labels, as in labels.yml
                names = [as_mapping(entry).get("name") for entry in as_list(config, texts=False)]
                yield file, {_DEFINED: names} if names else as_mapping(config)


def _may_close(label: str, file: str, config: dict[str, Any]) -> bool:
    """Any tool or script may, so it is enough that its config speaks of both."""
    texts = [] if _DEFINED in config else [text.lower() for text in _texts_in(config)]
    is_named = any(label.lower() in text for text in texts)
    return (
        is_named and not file.endswith(RULES_PATH) and any(map(_MAY_CLOSE.search, [file, *texts]))
    )


def _texts_in(tree: Any) -> Iterator[str]:
    """Its keys and values, but not the labels that it exempts."""
    if isinstance(tree, dict):
        for key in (key for key in tree if "exempt" not in key.lower()):
            yield key
            yield from _texts_in(tree[key])
    elif isinstance(tree, list):
        for child in tree:
            yield from _texts_in(child)
    else:
        yield str(tree)


def reminder_wait(root: Path, label: str, notes: Notes) -> float:
    """Another bot may close what has the label that the user chose. A reminder comes first."""
    drafts = (draft for draft in importing.translate(root).drafts if "after" in draft.rule)
    others = (rule for d in drafts for rule in load_rules(dump({"rules": [d.rule]})).clock_rules)
    waits = [rule.wait for rule in others if rule.closes and rule.listens_to("label", Label(label))]
    if not waits:
        configs = dict(_configs(root, notes))
        notes.advice += [
            f"{file} may close issues that have the label {label}; make `remind` come before that"
            for file in configs
            if _may_close(label, file, configs[file])
        ]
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
