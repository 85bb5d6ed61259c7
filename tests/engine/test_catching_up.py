"""Before a wait on a label ends, only a rule that would have taken that label off stops it."""

import pytest

from bot.model import DAY
from tests.engine.delays import Delayed

RULES = """
rules:
  - {{id: close, on: {{label: waiting}}, after: 7d, then: {{close: yes}}}}
  - {{id: other, {}}}
"""


@pytest.mark.parametrize(
    ("other", "state", "labels"),
    [
        ("on: comment, then: {unlabel: waiting}", "open", ["docs"]),
        ("on: comment, then: {unlabel: docs}", "closed", ["docs", "waiting"]),
        ("on: comment, mode: off, then: {unlabel: waiting}", "closed", ["docs", "waiting"]),
        ("on: comment, mode: shadow, then: {unlabel: waiting}", "closed", ["docs", "waiting"]),
        ("on: comment, after: 30d, then: {unlabel: waiting}", "closed", ["docs", "waiting"]),
    ],
    ids=["live", "another label", "off", "shadow", "after a wait"],
)
def test_a_missed_comment_counts_only_if_it_would_have_taken_the_label_off(other, state, labels):
    talk = Delayed(RULES.format(other), labels=["docs"])
    talk.label("waiting")
    talk.miss(talk.say, "ada", "Here it is")
    talk.sweep(8 * DAY)
    assert (talk.state, talk.labels) == (state, labels)


@pytest.mark.parametrize(("by", "state"), [("mae", "open"), ("other[bot]", "closed")])
def test_a_missed_label_counts_only_if_a_person_set_it(by, state):
    talk = Delayed(RULES.format("on: {label: confirmed}, then: {unlabel: waiting}"))
    talk.label("waiting")
    talk.miss(talk.label, "confirmed", by=by)
    talk.sweep(8 * DAY)
    assert talk.state == state
