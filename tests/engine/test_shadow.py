import pytest

from bot.model import DAY, Event, Thread
from bot.replay.simulation import REPOSITORY
from bot.rules import load_rules
from tests.engine.conversation import Conversation, planned

RULES = """
rules:
  - id: ask
    mode: ASK
    when: {words: crash}
    then: {ask: {for: os, label: waiting}}
  - id: close
    mode: CLOSE
    on: {label: waiting}
    after: 7d
    when: {label: waiting, state: open}
    then: {reply: Closing, close: yes}
"""
MIXES = [("shadow", "shadow"), ("live", "shadow"), ("shadow", "live")]


def conversation(ask, close):
    return Conversation(RULES.replace("ASK", ask).replace("CLOSE", close), "A crash")


def would(plan):
    return list(map(str, plan.shadow_actions))


@pytest.mark.parametrize("modes", MIXES)
def test_a_clock_that_depends_on_a_shadow_rule_comes_due_in_shadow(modes):
    thread = conversation(*modes)
    [plan] = thread.wait(8 * DAY)
    assert (plan.actions, would(plan), thread.state) == ([], ["comment", "close completed"], "open")


@pytest.mark.parametrize("modes", MIXES)
def test_an_answer_stops_a_shadow_clock(modes):
    thread = conversation(*modes)
    thread.say("ada", "On Debian")
    assert thread.wait(8 * DAY) == []


def test_shadow_rules_decide_what_the_same_rules_decide_live():
    def play(mode):
        thread = conversation(mode, mode)
        return [thread.opened, *thread.wait(8 * DAY), thread.say("ada", "On Debian")]

    live = [[str(a) for a in plan.actions if a.name != "revise"] for plan in play("live")]
    assert [would(plan) for plan in play("shadow")] == live
    assert live[-1] == ["unlabel waiting", "reopen"]


def test_a_shadow_firing_is_marked_and_counted_as_such():
    plan = conversation("shadow", "shadow").opened
    assert (plan.fired, plan.shadow_fired, plan.tallies) == ([], ["ask"], [("ask", "shadow")])


def test_a_label_that_a_live_rule_removes_leaves_the_simulated_thread_too():
    thread = Conversation("""
        rules:
          - {id: would-add, mode: shadow, on: open, then: {label: bug}}
          - {id: add, on: open, then: {label: bug}}
          - {id: remove, when: {words: fine}, then: {unlabel: bug}}
          - {id: watch, mode: shadow, when: {words: hello, label: bug}, then: {react: eyes}}
    """)
    thread.say("ben", "fine")
    assert thread.say("ben", "hello").shadow_fired == []


def test_a_shadow_reply_needs_no_lookup():
    rules = load_rules("rules: {id: r, mode: shadow, then: {reply: Hello}}")
    event = Event("k", "open", REPOSITORY, Thread(1))
    assert would(planned(event, rules)) == ["comment"]
