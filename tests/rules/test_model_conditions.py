"""`about` and `answered_in`: their grammar, and what an unknown answer does to a rule."""

import pytest

from bot.model.errors import Unavailable
from bot.model.questions import Choice, Picker
from bot.replay.advisers import Advisers
from bot.replay.explain import explain_example
from bot.replay.review import review
from bot.rules import Example, RulesFile, load_rules


def reviewed(keys):
    return review([RulesFile(f"rules: [{{id: r, {keys}}}]", "rules.yaml")])


class Told(Picker):
    """A statement says what to answer to it."""

    def __init__(self):
        self.asked = []

    async def pick(self, question):
        self.asked.append(text := question.statements[0].text)
        if text == "down":
            raise Unavailable("it is down")
        return Choice("none" if "none" in text else "yes", "unsure" not in text)


@pytest.mark.parametrize(
    ("keys", "fires", "asked"),
    [
        ("when: {about: sure}", True, ["sure"]),
        ("when: {about: unsure}", False, ["unsure"]),
        ("when: {about: none}", False, ["none"]),
        ("unless: {about: none}", True, ["none"]),
        ("unless: {about: unsure none}", False, ["unsure none"]),
        ("unless: {about: down}", False, ["down"]),
        ("when: [{about: down}, {words: crash}]", True, []),
        ("when: {about: sure, words: hang}", False, []),
        ("when: {about: sure}, unless: {author: reporter}", False, []),
        ("when: {about: sure, author: regular}", False, []),
        ("when: [{about: down}, {about: sure}]", True, ["down", "sure"]),
        ("when: {all: [{about: down}, {about: sure}]}", False, ["down"]),
        ("unless: [{about: down}, {about: none}]", False, ["down"]),
        ("unless: {all: [{about: down}, {about: none}]}", True, ["down", "none"]),
    ],
)
def test_unknown_is_neither_true_nor_false_and_only_a_deciding_question_is_put(keys, fires, asked):
    rules, model = load_rules(f"rules: [{{id: r, {keys}, then: {{label: x}}}}]"), Told()
    plan = explain_example(rules, Example("A crash"), Advisers(picker=model)).plan
    assert (bool(plan.fired), model.asked) == (fires, asked)


@pytest.mark.parametrize(
    ("when", "shown", "is_allowed"),
    [
        ("{about: A}", "about", True),
        ("[{about: A, words: x}, {about: B}]", "about", True),
        ("{about: A, answered_in: docs}", "answer.link", True),
        ("{about: A, unless: {about: B}}", "about", True),
        ("[{about: A}, {words: x}]", "about", False),
        ("{all: [{about: A}, {about: B}]}", "about", False),
        ("{unless: {answered_in: docs}}", "answer.link", False),
        ("{about: A}", "answer.title", False),
    ],
)
def test_a_template_shows_a_pick_only_if_there_is_exactly_one(when, shown, is_allowed):
    faults = reviewed(f"when: {when}, then: {{reply: '{{{{ {shown} }}}}'}}").faults
    assert ["exactly one" in fault.message for fault in faults] == ([] if is_allowed else [True])


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ("when: {about: ''}, then: {label: x}", "empty"),
        ("when: {about: {cli: }}, then: {label: x}", "empty"),
        ("when: {about: {None: Nothing}}, then: {label: x}", "choose another name"),
        ("when: {about: [A, B]}, then: {label: x}", "several by name"),
        ("when: {answered_in: issues}, then: {label: x}", "threads"),
        ("when: {answered_in: docs}, then: {reply: '{{ answer.text }}'}", "answer.title"),
        ("when: {answered_in: docs}, then: {reply: '{{ answer }}'}", "answer.link"),
    ],
)
def test_a_mistake_is_named(keys, cause):
    [fault] = reviewed(keys).faults
    assert cause in fault.message


@pytest.mark.parametrize(
    ("then", "warns"), [("close: yes", 1), ("lock: spam", 1), ("close: no", 0), ("label: x", 0)]
)
def test_a_drastic_action_on_the_models_word_is_a_warning(then, warns):
    found = reviewed(f"unless: {{about: A report}}, then: {{{then}}}")
    assert (found.faults, len(found.warnings)) == ([], warns)


def test_a_rule_is_idle_only_if_it_can_never_fire_without_a_model():
    rules = load_rules("""
        rules:
          - {id: a, when: {about: A, words: x}, then: {label: x}}
          - {id: b, when: [{about: A}, {words: x}], then: {label: x}}
          - {id: c, unless: {about: A}, then: {label: x}}
          - {id: d, unless: {about: A, words: x}, then: {label: x}}
    """)
    assert rules.idle_without_model == ["a", "c"]


def test_examples_state_the_choice_and_those_that_do_not_are_counted_apart():
    found = reviewed("""
        when: {about: {cli: A, docs: B}}, then: {label: "{{ about }}"}, examples: {
          fires: [{choice: cli}, Unstated, {choice: none}],
          quiet: [{choice: none}, {choice: cli, sure: no}, {choice: cil}]}
    """)
    results = found.examples
    assert (results.passed, results.undecided, len(results.failed)) == (3, 1, 2)
