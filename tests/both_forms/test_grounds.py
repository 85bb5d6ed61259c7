"""A write that was delayed, and every close and lock, meets the thread as it is by then."""

import pytest

from bot.model import DAY
from bot.sandbox import Fault
from tests.world import POST_COMMENT

CLOSE, LOCK = r"PATCH .*/issues/\d+$", "PUT .*/lock"
STALE = """
status_labels: [stale]
rules:
  - id: close-stale
    on: {idle: 14d}
    when: {label: stale}
    unless: {label: pinned}
    then: {reply: Closing., label: expired, close: not_planned}
"""
ASKS = """
rules:
  - {id: ask, when: {words: crash}, then: {ask: {for: os, label: needs-info}}}
  - {id: close, on: {label: needs-info}, after: 21d, then: {reply: Closing., close: not_planned}}
"""


@pytest.mark.parametrize("change", [("unlabel", "stale"), ("label", "pinned")], ids=str)
async def test_closes_that_wait_for_pacing_are_dropped_with_their_comments(form, change):
    await form.start(STALE, FOLLOWUP_PACING="on")
    issues = [form.miss("open_issue", form.repo, "ada", "Old", labels=["stale"]) for _ in range(30)]
    waiting = []

    def rescue():
        waiting.extend(issue for issue in issues if issue.state == "open")
        for issue in waiting:
            getattr(form.github, change[0])(issue, change[1], "mae")

    form.during_next_delay(rescue)
    await form.wait(15 * DAY)
    assert 0 < len(waiting) < 30
    for issue in issues:
        expected = ("open", 0, False) if issue in waiting else ("closed", 1, True)
        assert (issue.state, len(issue.comments), "expired" in issue.labels) == expected


async def test_closes_that_wait_for_pacing_are_sent_if_nothing_changes(form):
    await form.start(STALE, FOLLOWUP_PACING="on")
    issues = [form.miss("open_issue", form.repo, "ada", "Old", labels=["stale"]) for _ in range(30)]
    await form.wait(15 * DAY)
    assert {(issue.state, len(issue.comments)) for issue in issues} == {("closed", 1)}


MEANWHILE = {
    "the label is removed": lambda github, issue: github.unlabel(issue, "needs-info", "mae"),
    "the reporter comments": lambda github, issue: github.comment(issue, "ada", "The usual one"),
    "the reporter edits": lambda github, issue: github.edit(issue, "A crash on the usual one"),
    "the reporter mutes": lambda github, issue: github.comment(issue, "ada", "/followup mute"),
    "a maintainer mutes": lambda github, issue: github.comment(issue, "mae", "/followup mute"),
}


@pytest.mark.parametrize("held_up", [POST_COMMENT, CLOSE])
@pytest.mark.parametrize("meanwhile", MEANWHILE)
async def test_a_close_for_want_of_an_answer_yields(form, held_up, meanwhile):
    await form.start(ASKS)
    issue = await form.open("A crash")
    form.hold_up(held_up, lambda: MEANWHILE[meanwhile](form.github, issue))
    await form.wait(22 * DAY)
    assert [entry.event for entry in issue.timeline if entry.event == "closed"] == []
    assert len(form.replies(issue)) == (2 if held_up == CLOSE else 1)


async def test_a_rate_limit_on_a_read_leaves_nothing_outdated(form):
    await form.start(STALE)
    issue = await form.open(labels=["stale"])
    form.hold_up("GET .*/events", lambda: form.github.label(issue, "pinned", "mae"))
    await form.wait(15 * DAY)
    assert (issue.state, issue.comments) == ("open", [])


@pytest.mark.parametrize(("by", "state"), [("ben", "open"), ("other[bot]", "closed")])
async def test_an_idle_close_yields_to_any_person(form, by, state):
    await form.start(STALE)
    issue = await form.open(labels=["stale"])
    form.hold_up(POST_COMMENT, lambda: form.github.comment(issue, by, "Same here"))
    await form.wait(15 * DAY)
    assert issue.state == state


@pytest.mark.parametrize(
    "rule",
    [
        "on: close, then: {lock: yes}",
        "on: close, after: 1d, then: {lock: yes}",
        "on: {idle: 1d}, when: {state: closed}, then: {lock: yes}",
        "on: {label: spam}, then: {close: yes, lock: yes}",
    ],
)
async def test_a_late_lock_leaves_a_reopened_thread_alone(form, rule):
    await form.start(f"rules: {{id: r, {rule}}}")
    issue = await form.open()
    form.hold_up(LOCK, lambda: form.act("reopen", issue, "mae"))
    await (
        form.do("label", issue, "spam", "mae") if "spam" in rule else form.do("close", issue, "mae")
    )
    await form.wait(2 * DAY)
    assert (issue.state, issue.locked) == ("open", False)


@pytest.mark.parametrize(
    ("on", "undo"), [("close", "reopen"), ("reopen", "close"), ("{unlabel: docs}", "label")]
)
async def test_a_clock_ends_when_what_started_it_is_taken_back(form, on, undo):
    await form.start(f"rules: {{id: r, on: {on}, after: 1d, then: {{reply: Hello}}}}")
    issue = await form.open(labels=["docs"])
    for step in [["close"], ["reopen"], ["unlabel", "docs"]]:
        await form.do(step[0], issue, *step[1:], "mae")
    if undo != "reopen":
        await form.do(undo, issue, *(["docs"] if undo == "label" else []), "mae")
    await form.wait(2 * DAY)
    assert form.replies(issue) == []


@pytest.mark.parametrize("held_up", ["nothing", "DELETE ", CLOSE, LOCK])
async def test_a_plans_own_writes_do_not_count_against_it(form, held_up):
    await form.start("""
        rules:
          id: r
          on: {label: spam}
          when: {label: spam, state: open}
          unless: [{label: done}, {assignee: "*"}]
          then: {reply: Bye., unlabel: spam, label: done, assign: mae, close: yes, lock: spam}
    """)
    issue = await form.open()
    form.hold_up(held_up, lambda: None)
    await form.do("label", issue, "spam", "mae")
    assert (issue.labels, issue.state, issue.locked) == (["done"], "closed", True)


async def test_nor_does_one_that_was_made_without_an_answer(form):
    await form.start("rules: {id: r, on: {label: spam}, then: {unlabel: spam, close: yes}}")
    issue = await form.open()
    form.github.faults.add(Fault("status", "DELETE ", lands=True))
    await form.do("label", issue, "spam", "mae")
    assert (issue.labels, issue.state) == ([], "closed")


async def test_a_close_is_checked_even_if_nothing_has_delayed_it(form):
    await form.start("rules: {id: r, on: comment, unless: {label: pinned}, then: {close: yes}}")
    issue = await form.open()
    form.act("comment", issue, "ben", "Hello")
    await form.do("label", issue, "pinned", "mae")
    assert issue.state == "open"


async def test_only_the_rule_whose_grounds_have_gone_is_dropped_and_it_may_fire_later(form):
    await form.start("""
        rules:
          - {id: first, on: comment, when: {label: Bug}, then: {reply: First., label: [one, both]}}
          - {id: second, on: comment, then: {reply: Second., ask: os, label: [two, both]}}
    """)
    issue = await form.open(labels=["Bug"])
    form.hold_up(POST_COMMENT, lambda: form.github.unlabel(issue, "Bug", "mae"))
    await form.say(issue, "ada", "Hello")
    [reply] = form.replies(issue)
    assert ("irst" in reply, reply[:7], "- [ ]" in reply) == (False, "Second.", True)
    assert sorted(issue.labels) == ["both", "two"]
    await form.do("label", issue, "Bug", "mae")
    await form.say(issue, "ben", "Hello")
    assert form.replies(issue)[1].startswith("First.")


@pytest.mark.parametrize(("text", "state"), [("It is spam", "closed"), ("Never mind", "open")])
async def test_a_chain_of_rules_stands_or_falls_with_its_first(form, text, state):
    await form.start("""
        labels_from: self
        rules:
          - {id: mark, on: comment, when: {words: spam}, then: {label: close-me}}
          - id: shut
            on: {label: close-me}
            when: {label: close-me}
            then: {reply: Bye., close: yes}
    """)
    issue = await form.open()
    form.hold_up(POST_COMMENT, lambda: form.act("edit", issue.comments[0], text))
    await form.say(issue, "ben", "spam")
    assert (issue.state, len(issue.labels)) == (state, int(state == "closed"))


async def test_a_delayed_reply_yields_to_a_maintainer_who_has_replied_since(form):
    await form.start("rules: {id: r, on: open, unless: {replied: maintainer}, then: {reply: Hi}}")
    form.hold_up(POST_COMMENT, lambda: form.act("comment", form.repo.issues[1], "mae", "On it."))
    assert form.replies(await form.open()) == []


async def test_a_checklist_that_was_left_out_of_its_comment_is_not_waited_on(form):
    await form.start("""
        rules:
          - {id: hi, on: open, then: {reply: Thanks.}}
          - {id: ask, on: open, unless: {label: triaged}, then: {ask: {for: os, label: needs-info}}}
          - {id: again, on: {label: bug}, then: {ask: {for: os, label: needs-info}}}
    """)
    form.hold_up(POST_COMMENT, lambda: form.act("label", form.repo.issues[1], "triaged", "mae"))
    issue = await form.open()
    await form.do("label", issue, "bug", "mae")
    assert ["- [ ]" in reply for reply in form.replies(issue)] == [False, True]


async def test_an_answer_reopens_a_close_that_arrived_without_being_confirmed(form):
    await form.start(ASKS)
    issue = await form.open("A crash")
    form.github.faults.add(Fault("status", CLOSE, lands=True))
    form.during_next_delay(lambda: form.act("comment", issue, "ada", "I am on Ubuntu 22.04"))
    await form.wait(22 * DAY)
    assert [entry.event for entry in issue.timeline].count("closed") == 1
    assert issue.state == "open"


async def test_a_label_that_github_dates_a_second_late_is_no_activity(form):
    await form.start(STALE)
    issue = await form.open()
    await form.do("label", issue, "stale", "mae")
    issue.timeline[-1].at += 1
    await form.wait(15 * DAY)
    assert issue.state == "closed"


async def test_a_comment_that_github_dates_a_second_late_is_no_new_answer(form):
    await form.start("rules: {id: lock, on: close, after: 1d, then: {lock: yes}}")
    issue = await form.open()
    await form.do("close", issue, "mae")
    comment = await form.say(issue, "ada", "Thanks")
    comment.created = comment.updated = comment.created + 1
    await form.wait(2 * DAY)
    assert issue.locked


@pytest.mark.parametrize(
    ("first", "second", "role"),
    [("mae", "mae", "maintainer"), ("ada", "ada", "reporter"), ("ben", "cal", "bystander")],
)
async def test_a_first_reply_stays_the_first_though_a_second_follows(form, first, second, role):
    await form.start(
        f"rules: {{id: r, on: comment, unless: {{replied: {role}}}, then: {{label: seen}}}}"
    )
    issue = await form.open()
    form.hold_up("POST .*/labels", lambda: form.act("comment", issue, second, "And also"))
    await form.say(issue, first, "Hello")
    assert issue.labels == ["seen"]


@pytest.mark.parametrize(
    ("trigger", "steps"),
    [
        ("on: {label: waiting}", [("unlabel", "waiting", "mae"), ("label", "waiting", "mae")]),
        ("on: comment, when: {author: maintainer}", [("comment", "mae", "And this?")]),
    ],
    ids=["label", "comment"],
)
async def test_a_trigger_that_is_repeated_during_a_delay_gets_its_whole_wait(form, trigger, steps):
    await form.start(f"rules: {{id: r, {trigger}, after: 7d, then: {{reply: Bye, close: yes}}}}")
    issue = await form.open()
    await form.say(issue, "mae", "Which version?")
    await form.do("label", issue, "waiting", "mae")
    form.hold_up(POST_COMMENT, lambda: [form.act(name, issue, *rest) for name, *rest in steps])
    for days, state in [(8, "open"), (6, "open"), (2, "closed")]:
        await form.wait(days * DAY)
        assert (issue.state, len(form.replies(issue))) == (state, state == "closed")
