from bot.model import DAY, HOUR
from tests.engine.conversation import Conversation

RULES = """
rules:
  - {id: ask, when: {words: crash}, then: {ask: {for: os, label: waiting}}}
  - {id: add, when: {command: /add}, then: {label: "{{ args }}"}}
  - {id: remind, on: {label: waiting}, after: 7d, when: {state: open}, then: {reply: Any news}}
  - {id: close, on: {label: waiting}, after: 21d, then: {close: yes}}
  - {id: pong, after: 2h, when: {words: ping}, then: {reply: Pong}}
"""


def fired(plans):
    return [rule for plan in plans for rule in plan.fired]


def test_clocks_fire_in_the_order_of_their_waits():
    thread = Conversation(RULES, "A crash")
    assert [fired(thread.wait(days * DAY)) for days in (6, 2, 14)] == [[], ["remind"], ["close"]]


def test_a_repeated_trigger_restarts_the_clock():
    thread = Conversation(RULES, "ping")
    thread.wait(HOUR)
    thread.say("ben", "ping")
    assert [fired(thread.wait(1.5 * HOUR)), fired(thread.wait(HOUR))] == [[], ["pong"]]


def test_the_conditions_are_checked_when_the_clock_is_due():
    thread = Conversation(RULES, "A crash")
    thread.close()
    assert fired(thread.wait(8 * DAY)) == []


def test_a_persons_label_starts_a_clock_and_its_removal_stops_it():
    kept, removed = Conversation(RULES), Conversation(RULES)
    for thread in (kept, removed):
        thread.label("Waiting")
    removed.unlabel("waiting")
    assert (fired(kept.wait(8 * DAY)), removed.wait(8 * DAY)) == (["remind"], [])


def test_an_asks_label_that_a_command_set_starts_no_clock():
    thread = Conversation(RULES, "/add waiting")
    assert (thread.labels, thread.wait(30 * DAY)) == (["waiting"], [])


def test_after_downtime_a_reminder_keeps_its_full_notice():
    simulation = Conversation(RULES, "A crash").simulation
    late = simulation.run(simulation.due_clock(60 * DAY))
    assert (late.fired, simulation.ledger.next_due) == (["remind"], 74 * DAY)
