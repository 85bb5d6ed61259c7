"""dessant/label-actions: when a label is set or removed, it comments, labels, closes or locks."""

from pathlib import Path
from typing import Any

from bot.onboarding import foreign_yaml
from bot.onboarding.foreign_yaml import Unusable, as_list, as_mapping, as_text, is_true
from bot.onboarding.translation import Translation, exact, only, scope_of
from bot.onboarding.workflows import EVENTS_OF, Step
from bot.onboarding.writing import Yaml, distinct, literal, one_or_many, slug, without_empty

USES = "dessant/label-actions"
CONFIG = ".github/label-actions.yml"

_BLOCKS = {"issue": "issues", "pull_request": "prs", "discussion": "discussions"}
_ACTIONS = ("comment", "label", "unlabel", "close", "reopen", "lock", "unlock")
_KEYS = {*_ACTIONS, "close-reason", "lock-reason"}


def translate(step: Step, result: Translation) -> str:
    """Returns the config's name."""
    path = step.config(result.root, step.inputs.text("config-path", default=CONFIG))
    translate_config(path, result, step)
    return result.name(path)


def translate_config(path: Path, result: Translation, step: Step | None = None) -> None:
    """Without a step, it is the App's config, and covers issues and pull requests."""
    file = result.name(path)
    with result.trying(file, "the file", "issue"):
        for key, entry in foreign_yaml.load(path).items():
            with result.trying(file, f"`{key}`", "issue"):
                _translate_entry(file, key, entry, step, result)


def _translate_entry(
    file: str, key: str, entry: Any, step: Step | None, result: Translation
) -> None:
    if not isinstance(entry, dict) or entry.keys() - _KEYS - set(_BLOCKS.values()):
        raise Unusable("label-actions itself would reject this entry")
    trigger, label = ("unlabel", key[1:]) if key.startswith("-") else ("label", key)
    by_kind = {
        kind: _for_kind(entry, kind) for kind in _BLOCKS if _covers(step, kind, trigger, label)
    }
    if not by_kind:
        result.skip(file, f"`{key}`", "its workflow never runs for this label", "unknown")
    for actions in distinct(list(by_kind.values())):
        kinds = [kind for kind in by_kind if by_kind[kind] == actions]
        with result.trying(file, f"`{key}`", scope_of(kinds)):
            if then := _then(actions, result):
                rule = {
                    "id": f"{'removed-' if trigger == 'unlabel' else 'on-'}{slug(label)}",
                    "on": {trigger: exact(label)},
                    "once": "event",
                    "when": only(kinds),
                    "then": then,
                }
                result.add(file, "label-actions", rule)


def _covers(step: Step | None, kind: str, trigger: str, label: str) -> bool:
    if step is None:
        return kind != "discussion"
    if kind == "discussion" and step.major is not None and step.major < 4:
        return False
    processed = [name.rstrip("s") for name in step.inputs.names("process-only")]
    if processed and _BLOCKS[kind].rstrip("s") not in processed:
        return False
    known: Any = {"github.event.label.name": label}
    return any(step.runs_on(event, f"{trigger}ed", known) for event in EVENTS_OF[kind])


def _for_kind(entry: Yaml, kind: str) -> Yaml:
    return {key: entry[key] for key in entry if key in _KEYS} | as_mapping(entry.get(_BLOCKS[kind]))


def _texts(value: Any) -> list[str]:
    texts = [as_text(item) for item in as_list(value)]
    if "true" in texts or not all(isinstance(item, str) for item in as_list(value)):
        raise Unusable("a comment or a label is not a text")
    return [text for text in texts if text and text != "false"]


def _then(actions: Yaml, result: Translation) -> Yaml:
    if is_true(actions.get("unlock")):
        raise Unusable("Followup cannot unlock, and does nothing in a locked thread")
    replies = [
        literal(text).replace("{issue-author}", "{{ reporter }}")
        for text in _texts(actions.get("comment"))
    ]
    added, removed = _texts(actions.get("label")), _texts(actions.get("unlabel"))
    added = [label for label in added if label not in removed]  # there, removing comes last
    result.statuses(*added)
    reason = (
        as_text(actions.get("close-reason"))
        .lower()
        .replace(" ", "_")
        .replace("outdated", "not_planned")
    )
    closes = is_true(actions.get("close")) and not is_true(actions.get("reopen"))
    then = {
        "reply": one_or_many(replies),
        "label": one_or_many([literal(label) for label in added]),
        "unlabel": one_or_many([literal(exact(label)) for label in removed]),
        "close": closes and (reason if reason in ("not_planned", "duplicate") else "completed"),
        "reopen": is_true(actions.get("reopen")) and "yes",
        "lock": is_true(actions.get("lock")) and (as_text(actions.get("lock-reason")) or "yes"),
    }
    return without_empty(then)
