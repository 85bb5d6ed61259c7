"""Files that were written for 1.1, and extend the starter or the MXNet rules."""

from pathlib import Path

import pytest

from bot.cli.configuration import DATA, mxnet_rules
from bot.replay.review import review
from bot.rules import RulesFile

NOW = {"starter": DATA / "starter.yaml", "mxnet": mxnet_rules()}
CHANGES = [
    "rules: [{id: remind, after: 14d}, {id: no-answer, mode: live}]",
    "rules: [{id: missing-environment, mode: off}]",
    "rules: [{id: missing-environment, once: author}]",
    "rules: [{id: ask-command, when: {command: [/ask, /info], author: maintainer}}]",
    "rules: [{id: missing-environment, when: {words: boom}, examples: {fires: Boom, quiet: Hi}}]",
    "rules: [{id: remind, unless: {label: pinned}, examples: {fires: It crashes.}}]",
    "rules: [{id: own, when: {words: boom}, then: {ask: os}, examples: {fires: Boom}}]",
    "status_labels: [stale]\nignore: [Describe the bug]",
]
OWN_CHANGES = [
    ("starter", "facts: {version: {version_of: [gizmo], title: Gizmo version}}"),
    ("starter", "rules: [{id: bug-without-version, on: [open, {label: defect}]}]"),
    ("mxnet", "rules: [{id: variable-docs.mxnet_home, mode: off}, {id: replay-seed, mode: live}]"),
]


def shipped(name):
    """As it was in 1.1, and as it is now."""
    paths = Path(__file__).parent / f"release_1_1/{name}.yaml", NOW[name]
    return [RulesFile(path.read_bytes(), name) for path in paths]


@pytest.mark.parametrize(("name", "text"), [(n, c) for n in NOW for c in CHANGES] + OWN_CHANGES)
def test_it_still_passes_check(name, text):
    for parent in shipped(name):
        found = review([RulesFile(f"extends: default\n{text}", "own.yaml"), parent])
        assert (found.faults, [w for w in found.warnings if w.at.file == "own.yaml"]) == ([], [])


@pytest.mark.parametrize("name", NOW)
def test_it_keeps_every_id_and_gains_only_commands_and_rules_that_need_a_model(name):
    old, new = (review([file]).rules.rules for file in shipped(name))
    assert old.keys() <= new.keys()
    assert all(new[key].mode != "live" for key in old if old[key].mode != "live")
    for rule in (new[key] for key in new.keys() - old.keys()):
        assert rule.needs_model or rule.condition.has_command
