"""Waits that are read from the thread end as the stored ones would have."""

from unittest.mock import AsyncMock

import pytest

from bot.model import DAY
from bot.rules import load_rules
from tests.engine.delays import Delayed, Stateless

ASKS = """
rules:
  - {id: ask, once: author, when: {words: crash}, then: {ask: {for: os, label: needs-info}}}
  - {id: close, on: {label: needs-info}, after: 7d, then: {close: not_planned}}
"""
UNLESS_PINNED = (
    "rules: [{id: r, on: open, after: 1d, unless: {label: pinned}, then: {reply: Hello}},"
    " {id: hint, on: comment, then: {label: seen}}]"
)


@pytest.mark.parametrize(
    ("on", "is_closed", "days", "replies"),
    [
        ("open", False, 2, 1),
        ("open", False, 40, 0),
        ("{label: bug}", False, 40, 1),
        ("{label: bug}", True, 2, 1),
        ("{label: bug}", True, 40, 0),
    ],
)
def test_a_long_overdue_wait_counts_only_for_an_open_threads_label(on, is_closed, days, replies):
    talk = Stateless(f"rules: {{id: r, on: {on}, after: 1d, then: {{reply: Hello}}}}")
    talk.label("bug")
    if is_closed:
        talk.close()
    talk.sweep(days * DAY)
    assert len(talk.replies) == replies


def test_a_wait_that_ended_with_nothing_to_do_is_not_taken_up_later():
    talk = Stateless(UNLESS_PINNED)
    talk.label("pinned")
    talk.now += 2 * DAY
    talk.unlabel("pinned")
    assert talk.sweep(DAY).actions == []


def test_a_wait_that_was_over_before_an_event_is_not_stored_with_it():
    talk = Delayed(UNLESS_PINNED)
    talk.label("pinned")
    talk.now += 2 * DAY
    talk.lose_ledger()
    event = talk.miss(talk.say, "ben", "Hello")
    talk.memory.posted.clear()  # GitHub does not list the comment yet
    talk.handle(event)
    assert (talk.labels, talk.simulation.ledger.live.clocks) == (["pinned", "seen"], [])


def test_a_wait_that_no_sweep_has_got_to_outlasts_a_passing_change():
    talk = Stateless(UNLESS_PINNED)
    talk.now += 2 * DAY
    talk.label("pinned")
    talk.unlabel("pinned")
    assert talk.sweep(DAY).fired == ["r"]


@pytest.mark.parametrize("reminder", ["reply: Any news?", "label: reminded"])
def test_a_late_reminder_is_followed_by_its_full_notice(reminder):
    talk = Stateless(f"""
        rules:
          - {{id: remind, on: {{label: waiting}}, after: 7d, then: {{{reminder}}}}}
          - {{id: close, on: {{label: waiting}}, after: 10d, then: {{close: yes}}}}
    """)
    talk.label("waiting")
    assert [talk.sweep(days * DAY).fired for days in (20, 2, 2)] == [["remind"], [], ["close"]]


@pytest.mark.parametrize("then", ["label: old", "reply: Hello"])
def test_a_wait_ends_once_even_for_a_rule_that_may_repeat(then):
    talk = Stateless(f"rules: {{id: r, on: close, once: event, after: 1d, then: {{{then}}}}}")
    talk.close()
    assert talk.sweep(2 * DAY).fired == ["r"]
    talk.unlabel("old", by="other[bot]")
    assert talk.sweep(2 * DAY).actions == []


def test_a_rule_that_still_waits_is_not_taken_for_the_one_that_set_its_label():
    talk = Stateless("""
        rules:
          - {id: now, on: comment, then: {label: seen}}
          - {id: later, on: comment, after: 1d, then: {label: seen, close: yes}}
    """)
    talk.say("ben", "Hello")
    talk.sweep(2 * DAY)
    assert talk.state == "closed"


@pytest.mark.parametrize(("editor", "state"), [("ada", "open"), ("ben", "closed")])
def test_only_an_edit_by_the_person_asked_counts_as_their_reply(editor, state):
    talk = Stateless(ASKS)
    talk.say(editor, "Hello")
    talk.say("ada", "A crash")
    talk.edit_comment("Hello there", position=0)
    talk.sweep(8 * DAY)
    assert talk.state == state


def test_an_edit_from_before_the_ask_is_no_reply():
    talk = Stateless(ASKS)
    talk.say("ada", "Hello")
    talk.edit_comment("Hello there")
    talk.say("ada", "A crash")
    talk.sweep(8 * DAY)
    assert talk.state == "closed"


def test_an_edit_of_the_opening_post_counts_as_the_reporters_reply():
    talk = Stateless(ASKS, "A crash")
    talk.edit("A crash on the usual one")
    talk.sweep(8 * DAY)
    assert (talk.state, talk.labels) == ("open", [])


def test_a_label_that_no_rule_explains_is_not_taken_for_the_reporters_edit():
    talk = Stateless(ASKS + "  - {id: seen, on: comment, then: {label: seen}}", "A crash")
    talk.say("ben", "Hello")
    talk.simulation.rules = load_rules(ASKS)
    talk.sweep(8 * DAY)
    assert talk.state == "closed"


def test_a_label_that_is_not_listed_yet_is_not_mistaken_for_the_one_before_it():
    talk = Delayed("""
        rules:
          - {id: first, on: {label: bug}, after: 1d, then: {reply: First.}}
          - {id: second, on: {label: docs}, after: 1d, then: {reply: Second.}}
    """)
    talk.label("bug")
    talk.now -= 9
    talk.lose_ledger()
    event = talk.miss(talk.label, "docs")
    talk.memory.changes.pop()
    talk.handle(event)
    assert talk.sweep(2 * DAY).fired == ["first", "second"]


def test_the_wait_that_an_asks_label_began_ends_with_its_deleted_checklist():
    talk = Stateless(ASKS, "A crash")
    talk.memory.posted.clear()
    talk.say("ada", "The crash again")
    talk.sweep(8 * DAY)
    assert (talk.state, talk.replies) == ("open", [])


def test_an_edit_in_a_thread_without_a_record_keeps_the_wait_that_its_opening_began():
    talk = Delayed("""
        rules:
          - {id: later, on: open, after: 1d, then: {reply: Hello}}
          - {id: now, on: edit, then: {label: edited}}
    """)
    talk.lose_ledger()
    talk.edit("More")
    assert talk.sweep(2 * DAY).fired == ["later"]


def test_a_thread_without_a_record_keeps_the_wait_that_a_comment_began():
    talk = Delayed("""
        rules:
          - {id: later, on: comment, after: 1d, then: {reply: Hello}}
          - {id: now, on: {label: bug}, then: {label: triage}}
    """)
    talk.say("ben", "Hello")
    talk.lose_ledger()
    talk.label("bug")
    assert talk.sweep(2 * DAY).fired == ["later"]


@pytest.mark.parametrize(("days", "fired"), [(0, ["r"]), (2, [])], ids=["in time", "too late"])
@pytest.mark.parametrize(
    ("when", "deed"),
    [
        ("replied: maintainer", ("say", "mae", "Hello")),
        ("label: bug", ("label", "bug", "mae")),
        ("label: bug", ("label", "bug", "ada")),
    ],
    ids=str,
)
def test_a_past_wait_is_judged_by_the_thread_as_it_was_then(when, deed, days, fired):
    talk = Stateless(
        f"rules: {{id: r, on: open, after: 1d, when: {{{when}}}, then: {{reply: Hi}}}}"
    )
    talk.now += days * DAY
    getattr(talk, deed[0])(*deed[1:])
    assert talk.sweep(2 * DAY).fired == fired


def test_a_wait_is_not_ended_for_want_of_a_lookup_that_is_not_made_for_the_past(monkeypatch):
    rule = "{id: r, on: open, after: 1d, when: {author: regular}, then: {reply: Hi}}"
    talk = Stateless(f"rules: {rule}")
    monkeypatch.setattr(talk.memory, "is_regular", AsyncMock(return_value=True))
    talk.now += 2 * DAY
    talk.say("ben", "Hello")
    assert talk.sweep(DAY).fired == ["r"]
