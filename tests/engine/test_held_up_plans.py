"""A stored plan is taken up after the thread or the rules have changed."""

import pytest
from msgspec.structs import replace

from bot.engine.marker import read_marker
from bot.model import DAY, Comment, Grounds, Person
from bot.model.actions import AddLabels, Close, PostComment, RemoveLabel
from bot.model.entries import Fired
from bot.rules import load_rules
from tests.engine.delays import Delayed

BYE = "then: {reply: Bye., close: yes}"
BOTH = ["comment", "close"]


def held_up(rule, at=PostComment, **thread):
    talk = Delayed(f"rules: {{id: r, {rule}}}", **thread)
    talk.hold_up(at)
    return talk


@pytest.mark.parametrize("mode", ["live", "shadow", "off", ""])
@pytest.mark.parametrize("action", ["close", "lock"])
def test_a_close_or_lock_is_dropped_with_its_comment_if_its_rule_is_not_live(mode, action):
    rule = f"on: comment, then: {{reply: Bye., {action}: yes}}"
    talk = held_up(rule)
    talk.say("ben", "Hello")
    rules = f"rules: {{id: r, mode: {mode}, {rule}}}" if mode else "rules: []"
    talk.simulation.rules = load_rules(rules)
    assert talk.resume() == (["comment", action] if mode == "live" else [])


def test_a_reply_is_still_sent_though_its_rule_has_gone():
    talk = held_up("on: comment, then: {reply: Hi., label: docs}")
    talk.say("ben", "Hello")
    talk.simulation.rules = load_rules("rules: []")
    assert talk.resume() == ["comment", "label"]


def test_a_label_that_a_person_took_off_does_not_take_the_reply_with_it():
    talk = held_up("on: comment, then: {reply: Hi., label: docs}")
    talk.say("ben", "Hello")
    talk.label("docs")
    talk.unlabel("docs")
    assert talk.resume() == ["comment"]


def test_a_plans_own_write_that_the_timeline_does_not_list_yet_does_not_stop_it():
    talk = held_up("on: {label: spam}, then: {unlabel: spam, close: yes}", at=RemoveLabel)
    talk.label("spam")
    talk.hold_up(Close)
    talk.resume()
    talk.memory.changes.pop()
    assert talk.resume() == ["unlabel", "close"]


def test_a_comment_that_was_deleted_closes_nothing():
    talk = held_up(f"on: comment, {BYE}")
    talk.say("ben", "Hello")
    talk.memory.posted.clear()
    assert talk.resume() == []


def test_nothing_is_sent_for_a_clock_whose_thread_has_gone():
    talk = held_up("on: {idle: 1d}, then: {reply: Hello}")
    talk.sweep(2 * DAY)
    talk.memory.current = None
    assert talk.resume() == []
    assert talk.journal.report.comment.note == "the thread was moved or deleted"


@pytest.mark.parametrize(
    ("then", "at", "sent"),
    [("reply: News?", PostComment, []), ("label: old", AddLabels, ["label"])],
)
def test_a_close_during_the_delay_stops_a_reminder_but_not_a_label(then, at, sent):
    talk = held_up(f"on: {{label: waiting}}, after: 1d, then: {{{then}}}", at)
    talk.label("waiting")
    talk.sweep(2 * DAY)
    talk.close()
    assert talk.resume() == sent


def test_a_close_during_the_delay_does_not_stop_the_answer_to_a_comment():
    talk = held_up("on: comment, then: {reply: See the docs.}")
    talk.say("ben", "Hello")
    talk.close()
    assert talk.resume() == ["comment"]


@pytest.mark.parametrize(
    ("comments", "sent"),
    [
        ([("mae", "/followup mute")], []),
        ([("mae", "/followup mute"), ("mae", "/followup unmute")], BOTH),
        ([("ben", "/followup mute")], BOTH),
    ],
    ids=["mute", "mute and unmute", "a bystander's mute"],
)
def test_a_maintainers_mute_stops_the_close_that_a_maintainers_label_led_to(comments, sent):
    talk = held_up(f"on: {{label: waiting}}, after: 1d, {BYE}")
    talk.label("waiting")
    talk.sweep(2 * DAY)
    for comment in comments:
        talk.say(*comment)
    assert talk.resume() == sent


def test_a_mute_from_before_a_maintainers_label_does_not_stop_its_close():
    talk = held_up(f"on: {{label: waiting}}, after: 1d, {BYE}")
    talk.say("mae", "/followup mute")
    talk.label("waiting")
    talk.sweep(2 * DAY)
    assert talk.resume() == BOTH


def test_an_answer_that_github_listed_only_after_the_plan_was_made_stops_the_close():
    talk = held_up(f"on: {{label: waiting}}, after: 1d, {BYE}")
    talk.label("waiting")
    talk.sweep(2 * DAY)
    talk.memory.posted[1] = Comment(1, Person("ada"), "Here", talk.now - 5, talk.now - 5)
    assert talk.resume() == []


@pytest.mark.parametrize(("replies_again", "sent"), [(False, BOTH), (True, [])])
def test_after_a_wait_only_replies_since_its_start_count(replies_again, sent):
    talk = held_up(f"on: {{label: waiting}}, after: 1d, unless: {{replied: maintainer}}, {BYE}")
    talk.say("mae", "Which version?")
    talk.label("waiting")
    talk.sweep(2 * DAY)
    if replies_again:
        talk.say("mae", "I can reproduce it")
    assert talk.resume() == sent


@pytest.mark.parametrize(
    ("first", "second", "role"),
    [("ben", "ada", "reporter"), ("ada", "ben", "bystander"), ("ben", "mae", "maintainer")],
)
def test_a_reply_yields_to_someone_in_another_role_who_has_replied_since(first, second, role):
    talk = held_up(f"on: comment, unless: {{replied: {role}}}, then: {{reply: Hi.}}")
    talk.say(first, "Hello")
    talk.say(second, "Hello")
    assert talk.resume() == []


def test_a_writers_earlier_comment_still_counts_as_a_reply():
    talk = held_up("on: comment, when: {replied: bystander}, then: {reply: Hi.}")
    talk.say("ben", "Hello")
    talk.say("ben", "Hello again")
    assert talk.resume() == ["comment"]


def test_a_reply_to_an_edit_yields_to_the_writers_next_comment():
    talk = held_up("when: {words: cache}, unless: {replied: bystander}, then: {reply: Hi.}")
    talk.say("ben", "Hello")
    talk.edit_comment("The cache")
    talk.say("ben", "Never mind")
    assert (talk.journal.plan.fired, talk.resume()) == (["r"], [])


def as_stored_by_1_1(talk):
    """That version kept neither a plan's clocks nor the state of its thread."""
    talk.journal.report = replace(talk.journal.report, grounds=Grounds([Fired("r")]))


@pytest.mark.parametrize(("removed", "sent"), [("waiting", []), ("docs", BOTH)])
def test_a_plan_of_1_1_is_dropped_if_the_label_that_it_waited_on_was_removed(removed, sent):
    talk = held_up(f"on: {{label: waiting}}, after: 1d, {BYE}", labels=["bug", "docs"])
    talk.label("waiting")
    talk.sweep(2 * DAY)
    as_stored_by_1_1(talk)
    talk.unlabel(removed)
    assert talk.resume() == sent


@pytest.mark.parametrize(
    "on", ["open, after: 1d", "comment, after: 1d", "[open, {label: x}], after: 1d", "{idle: 1d}"]
)
@pytest.mark.parametrize(("answers", "sent"), [(False, BOTH), (True, [])])
def test_a_plan_of_1_1_with_another_trigger_is_kept_unless_the_reporter_writes(on, answers, sent):
    talk = held_up(f"on: {on}, {BYE}")
    talk.say("ada", "Some more")
    talk.sweep(2 * DAY)
    as_stored_by_1_1(talk)
    if answers:
        talk.say("ada", "Still here")
    assert talk.resume() == sent


def test_correcting_an_old_mute_does_not_mute_again():
    talk = held_up("on: comment, when: {words: cache}, then: {reply: See the docs.}")
    talk.say("ada", "/followup mute\nToo nosy")
    talk.say("ada", "/followup unmute")
    talk.edit_comment("/followup mute\nToo noisy", position=0)
    talk.say("ben", "cache")
    assert talk.resume() == ["comment"]


def test_a_shortened_reply_names_only_the_rules_that_speak_in_it():
    talk = Delayed("""
        rules:
          - {id: gone, on: comment, unless: {label: triaged}, then: {reply: First.}}
          - {id: stays, on: comment, then: {reply: Second.}}
          - {id: silent, on: comment, then: {label: docs}}
    """)
    talk.hold_up(PostComment)
    talk.say("ben", "Hello")
    talk.label("triaged")
    talk.resume()
    assert [read_marker(reply).rules for reply in talk.replies] == [("stays",)]


def test_a_close_sees_what_a_person_did_while_its_comment_was_posted():
    talk = Delayed(f"rules: {{id: r, on: comment, unless: {{label: pinned}}, {BYE}}}")
    talk.after_write = lambda: talk.miss(talk.label, "pinned")
    talk.say("ben", "Hello")
    assert (talk.sent, talk.state) == (["comment"], "open")


def test_a_rule_whose_reply_was_dropped_may_fire_later():
    talk = held_up("on: comment, unless: {label: triaged}, then: {reply: Hi.}")
    talk.say("ben", "Hello")
    talk.label("triaged")
    assert talk.resume() == []
    talk.unlabel("triaged")
    talk.say("ben", "Hello")
    assert len(talk.replies) == 1
