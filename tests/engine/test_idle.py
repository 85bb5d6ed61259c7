"""`on: {idle: …}`, and several waits that are over at once."""

import pytest

from bot.model import DAY
from tests.engine.conversation import Conversation
from tests.trying import faults, rule

NUDGE = "rules: [{id: nudge, on: {idle: 30d}, then: {reply: Still there?}}]"


def test_it_fires_once_for_each_quiet_spell():
    talk = Conversation(NUDGE)
    talk.wait(200 * DAY)
    talk.say("other[bot]", "A bot's comment re-arms nothing.")
    talk.wait(200 * DAY)
    assert len(talk.replies) == 1
    talk.say("ben", "Yes.")
    talk.wait(29 * DAY)
    assert len(talk.replies) == 1
    talk.wait(2 * DAY)
    assert len(talk.replies) == 2


@pytest.mark.parametrize(
    ("keys", "fires"),
    [({}, False), ({"when": "{state: closed}"}, True), ({"unless": "{state: open}"}, False)],
)
def test_a_closed_thread_counts_only_for_a_rule_that_says_so(keys, fires):
    talk = Conversation(rule(on="{idle: 1d}", **keys))
    talk.close()
    talk.wait(2 * DAY)
    assert bool(talk.labels) == fires


@pytest.mark.parametrize("warning", ["on: {idle: 10d}", "on: {label: x}, after: 10d"])
@pytest.mark.parametrize("close", ["on: {idle: 30d}", "on: open, after: 30d"])
def test_of_overdue_waits_the_shortest_acts_and_the_next_keeps_its_distance(warning, close):
    talk = Conversation(f"""
        rules:
          - {{id: close, {close}, then: {{close: yes}}}}
          - {{id: warn, {warning}, then: {{reply: Soon closed.}}}}
    """)
    talk.wait(DAY)
    talk.label("x")
    talk.now += 100 * DAY  # downtime
    assert talk.simulation.run(talk.simulation.due_clock(talk.now)).fired == ["warn"]
    talk.wait(20 * DAY - 1)
    assert talk.state == "open"
    talk.wait(11 * DAY)
    assert (talk.state, len(talk.replies)) == ("closed", 1)


def test_idle_takes_a_duration_and_no_after():
    assert "not a duration" in faults(rule(on="{idle: 30}"))[0]
    assert "remove `after`" in faults(rule(on="{idle: 30d}", after="1d"))[0]


def test_no_close_follows_a_warning_that_is_over_the_cap():
    talk = Conversation("""
        rules:
          - {id: echo, on: comment, once: event, then: {reply: Noted.}}
          - {id: warn, on: {idle: 60d}, then: {reply: Soon closed.}}
          - {id: close, on: {idle: 90d}, then: {close: yes}}
    """)
    for _ in range(10):
        talk.say("ben", "Hello")
    talk.wait(200 * DAY)
    assert (talk.state, len(talk.replies)) == ("open", 10)
