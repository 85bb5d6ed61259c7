"""`conditions` and `is`."""

import pytest

from bot.replay.explain import explain_example
from bot.replay.review import review
from bot.rules import Example, RulesFile, compile_rules
from tests.trying import rule

PARENT = r"""
conditions:
  crash: [{words: segfault}, {is: panic}]
  panic: {regex: 'panicked at (?P<place>\S+)'}
  wish: {label: enhancement}
rules:
  - {id: r, when: {is: [crash]}, unless: {is: wish}, then: {reply: "At {{ match.place }}"}}
"""


def planned(text, *sources, **setting):
    rules = compile_rules([RulesFile(source, "rules.yaml") for source in (*sources, PARENT)])
    return explain_example(rules, Example(text, **setting)).plan


def test_a_named_condition_works_as_if_it_stood_there_and_the_reason_names_it():
    plan = planned("It panicked at main.rs")
    assert plan.reply.startswith("At main.rs")
    assert "(panic in crash, line 4)" in plan.trace[0].why
    plan = planned("A segfault", labels=("enhancement",))
    assert (plan.fired, "wish" in plan.trace[0].why) == ([], True)


def test_a_file_overrides_an_inherited_one_by_name():
    child = "extends: default\nconditions: {crash: [{words: boom}, {is: panic}]}"
    assert (planned("Boom", child).fired, planned("A segfault", child).fired) == (["r"], [])


def doubling(levels):
    names = (f"c{n}: {{is: [{', '.join([f'c{n + 1}'] * 9)}]}}" for n in range(levels))
    return f"{{{', '.join(names)}, c{levels}: {{label: x}}}}"


@pytest.mark.parametrize(
    ("conditions", "cause"),
    [
        ("{c0: {is: c1}, c1: {is: c0}}", "in a circle: c0 → c1 → c0"),
        ("{c00: {words: x}}", "did you mean 'c00'"),
        ("{c0: {words: x}, unused: {wrods: x}}", "did you mean 'words'"),
        ("[c0]", "expected `key: value`"),
        (doubling(9), "too large"),
    ],
    ids=["circle", "typo", "unused", "list", "large"],
)
def test_a_mistake_is_named(conditions, cause):
    text = f"conditions: {conditions}\nrules: {{id: r, when: {{is: c0}}, then: {{label: x}}}}"
    assert any(cause in fault.message for fault in review([RulesFile(text, "rules.yaml")]).faults)


def test_an_override_drops_the_parents_examples_and_a_misspelt_one_gets_a_warning():
    parent = rule("{is: bug}", top="conditions: {bug: {words: a}}", examples="{fires: a}")
    child = "extends: default\nconditions: {bug: {words: b}, bugg: {words: b}}"
    found = review([RulesFile(child, "child"), RulesFile(parent, "default")])
    assert (found.faults, [w.message for w in found.warnings]) == (
        [],
        ["no rule uses the condition 'bugg'"],
    )
