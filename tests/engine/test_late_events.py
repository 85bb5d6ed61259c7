"""An event is handled after people have gone on, or after the ledger was lost."""

import pytest
from msgspec.structs import replace

from bot.model import MINUTE
from tests.engine.delays import Delayed, Stateless

HINT = "rules: {id: r, when: {words: cache}, unless: {label: triaged}, then: {reply: Hi.}}"


@pytest.mark.parametrize(
    ("age", "queued", "circumstances"),
    [
        (0, 0, {"was_held_up": True}),
        (0, 0, {"is_stateless": True}),
        (2 * MINUTE, 2 * MINUTE, {}),
        (6 * MINUTE, 0, {}),
    ],
    ids=["held up", "in a workflow", "long in the queue", "delivered late"],
)
def test_a_late_event_is_planned_by_the_threads_present_labels(age, queued, circumstances):
    talk = Delayed(HINT)
    event = talk.miss(talk.say, "ben", "cache")
    talk.miss(talk.label, "triaged")
    talk.now += age
    assert talk.handle(event, received=talk.now - queued, **circumstances).actions == []


def test_a_label_that_came_off_while_its_event_waited_does_not_use_up_its_rule():
    talk = Delayed("rules: {id: r, on: {label: bug}, then: {reply: Thanks.}}")
    event = talk.miss(talk.label, "bug")
    talk.miss(talk.unlabel, "bug")
    assert talk.handle(event, was_held_up=True).actions == []
    talk.label("bug")
    assert len(talk.replies) == 1


@pytest.mark.parametrize(
    ("age", "comments", "circumstances"),
    [
        (0, 0, {"running_since": lambda: 2000}),
        (0, 0, {"number": 2}),
        (0, 0, {"was_held_up": True}),
        (2 * MINUTE, 0, {}),
        (0, 1, {}),
    ],
    ids=["from before the start", "retried", "held up", "not new", "with a comment"],
)
def test_an_opening_that_may_have_been_answered_is_not_answered_again(age, comments, circumstances):
    talk = Delayed(HINT, "cache")
    event = replace(talk.work, thread=replace(talk.work.thread, comment_count=comments))
    talk.lose_ledger()
    talk.now += age
    usual = {"running_since": lambda: 0, "received": talk.now}
    assert talk.handle(event, **usual | circumstances).actions == []


@pytest.mark.parametrize("deed", [("say", "ben", "cache"), ("edit", "cache")], ids=str)
def test_a_fresh_event_in_a_thread_without_a_record_respects_what_was_undone_there(deed):
    talk = Delayed("rules: {id: r, when: {words: cache}, then: {label: docs}}", labels=["docs"])
    talk.unlabel("docs")
    talk.lose_ledger()
    talk.handle(talk.miss(getattr(talk, deed[0]), *deed[1:]), running_since=lambda: 0)
    assert talk.labels == []


def test_an_opening_that_was_overtaken_by_a_mute_is_not_answered():
    talk = Delayed("rules: []", "cache")
    opening = talk.work
    talk.say("ada", "/followup mute")
    talk.simulation.rules = Delayed(HINT).simulation.rules
    assert talk.handle(opening, running_since=lambda: 0).actions == []


@pytest.mark.parametrize("mode", ["live", "shadow"])
def test_a_thread_without_a_record_is_recalled_before_a_rule_fires_in_it(mode):
    talk = Delayed(HINT.replace("id: r", f"id: r, mode: {mode}"))
    talk.say("ada", "/followup mute")
    talk.lose_ledger()
    plan = talk.say("ben", "cache")
    assert (plan.actions, plan.shadow_actions, talk.simulation.ledger.muted) == ([], [], True)


def test_a_clock_that_starts_in_a_thread_without_a_record_does_not_hide_an_earlier_one():
    talk = Delayed("""
        rules:
          - {id: first, on: {label: bug}, after: 1d, then: {reply: First.}}
          - {id: second, on: {label: docs}, after: 9d, then: {reply: Second.}}
    """)
    talk.label("bug")
    talk.lose_ledger()
    talk.label("docs")
    assert [clock.rule for clock in talk.simulation.ledger.live.clocks] == ["first", "second"]


@pytest.mark.parametrize("deed", [("say", "ada", "On Debian"), ("edit", "On Debian")], ids=str)
@pytest.mark.parametrize(("form", "label"), [(Stateless, ""), (Delayed, ", label: needs-info")])
def test_an_answer_that_matches_no_rule_ticks_a_checklist_without_a_record(form, label, deed):
    rule = f"{{id: r, when: {{words: crash}}, then: {{ask: {{for: os{label}}}}}}}"
    talk = form(f"rules: {rule}", "A crash")
    talk.lose_ledger()
    getattr(talk, deed[0])(*deed[1:])
    assert "gave us what we asked for" in talk.replies[0]
