"""A reason names the condition and its line, in a sentence."""

import pytest

from bot.replay.reasons import reasons
from tests.trying import tried

RULES = r"""conditions:
  solved: {regex: '(?:fixed|solved) (?:it|this)'}
rules:
  - id: crash
    when:
      regex: 'seg(?:mentation )?fault|core dumped'
    unless:
      - {is: solved}
      - {words: wontfix}
    then: {label: crash}
  - id: area
    each: [docs, cli, build, tests, windows]
    when: {words: "{{ key }}"}
    then: {label: "{{ value }}"}
"""


def lines(text, rules=RULES):
    explained = tried(rules, text)
    return {each.rules: each for each in reasons(explained.plan.trace, explained.document)}


@pytest.mark.parametrize(
    ("text", "place", "matched"),
    [
        ("Hello", "(regex, line 6)", []),
        ("A Segfault", "(regex, line 6)", ["Segfault"]),
        ("A segfault, but I fixed it", "(solved, line 2)", ["fixed it"]),
        ("A segfault. Wontfix?", "(words, line 9)", ["Wontfix"]),
    ],
)
def test_it_names_the_deciding_clause_and_its_words_but_no_pattern(text, place, matched):
    reason = lines(text)["crash"]
    assert place in reason.why
    assert reason.matched == matched
    assert "(?:" not in reason.why


def test_entries_of_a_table_that_fail_alike_are_one_line():
    assert list(lines("The CLI hangs")) == ["area.cli", "crash", "4 entries of area"]


def test_a_stored_reason_quotes_no_user():
    trace = tried(RULES, "A Segmentation Fault, but I SOLVED this").plan.trace
    assert not [step for step in trace if "SOLVED" in step.why or "Segmentation" in step.why]


def test_a_release_that_is_not_known_is_named_as_the_cause():
    rules = 'rules: {id: r, when: {fact: {python: "<latest"}}, then: {label: x}}'
    assert "no release is known" in lines("I use Python 3.8", rules)["r"].why
