"""Rules with `kind: discussion`, in the App and in a workflow."""

import json
import re
from dataclasses import replace

import pytest

from bot.github.transport import Server
from bot.model import DAY, HOUR
from bot.replay.review import review
from bot.rules import RulesFile
from bot.sandbox import Fault
from tests.forms import Form
from tests.trying import matches, rule, tried
from tests.world import HINT, ROOT

RULES = """
status_labels: [needs-info, stale]
conditions: {here: {kind: discussion}}
rules:
  - {id: hint, when: {is: here, words: cache}, once: event, then: {reply: See the docs., react: +1}}
  - {id: tag, when: {is: here, words: gpu}, then: {label: [gpu, Docs]}}
  - {id: ask, when: {is: here, words: crash}, then: {ask: {for: os, label: needs-info}}}
  - {id: shut, when: {is: here, words: obsolete}, then: {close: not_planned}}
  - {id: label, when: {is: here, command: /label}, then: {label: "{{ args }}"}}
  - {id: unlabel, when: {is: here, command: /unlabel}, then: {unlabel: "{{ args }}"}}
  - id: end
    when: {is: here, command: /end}
    then: {reply: Bye., assign: mae, close: yes, lock: too heated}
"""
STALE = """
  - {id: old, on: {idle: 30d}, when: {is: here, answered: no}, then: {reply: Old., label: stale}}
  - {id: alive, on: comment, when: {is: here, label: stale}, then: {unlabel: stale}}
  - {id: gone, on: {idle: 7d}, when: {is: here, label: stale}, then: {close: yes, lock: yes}}
"""
NO_ANSWER = """
  - {id: silent, on: {idle: 7d}, when: {is: here, missing: os}, then: {reply: Bye., close: yes}}
"""
ADD_COMMENT = "/graphql/AddDiscussionComment"


async def discuss(form, body="", **more):
    return await form.open(body, category="Q&A", **more)


def is_app(form):
    return form.world.service is not None


@pytest.mark.parametrize(
    ("when", "covers"),
    [
        ("{words: x}", False),
        ("{unless: {kind: issue}}", False),
        ("[{words: x}, {unless: {kind: discussion}}]", False),
        ("{kind: [issue, discussion]}", True),
        ("{kind: discussion, category: 'q*', answered: no}", True),
        ("{kind: discussion, category: Ideas}", False),
        ("{kind: discussion, answered: yes}", False),
    ],
)
def test_a_rule_acts_there_only_if_its_when_names_the_kind(when, covers):
    assert matches(when, "x", category="Q&A") == covers


def test_the_trace_and_a_warning_say_what_a_rule_lacks():
    assert (
        "does not name discussions"
        in tried(RULES + HINT[8:].replace("hint", "old"), category="Q").plan.trace[-1].why
    )
    [warning] = review([RulesFile(rule("{category: Ideas}"), "rules")]).warnings
    assert "add `kind: discussion`" in warning.message


async def test_an_older_file_does_nothing_there(form):
    await form.start(HINT + "  - {id: old, on: {idle: 1d}, then: {close: yes}}")
    discussion = await discuss(form, "cache")
    await form.say(discussion, "ada", "/followup mute")
    await form.wait(2 * DAY)
    assert not [call for call in form.github.calls if "graphql" in call.path]


async def test_a_reply_goes_into_the_sub_thread_of_what_it_answers(form):
    await form.start(RULES)
    discussion = await discuss(form, "cache")
    top = await form.say(discussion, "ben", "cache")
    await form.do("comment", discussion, "ada", "cache", top)
    await form.forget()
    await form.repeat(form.last)
    own = [comment for comment in discussion.comments if comment.author.endswith("[bot]")]
    assert [comment.parent for comment in own] == [None, top, top]
    assert (discussion.reactions, top.reactions) == (["+1"], ["+1"])


async def test_a_long_discussion_is_read_whole(form):
    await form.start(RULES)
    discussion = await discuss(form)
    tops = [form.miss("comment", discussion, "ben", "Me too") for _ in range(45)]
    for text in ["Yes"] * 145:
        form.miss("comment", discussion, "ben", text, tops[-1])
    await form.do("comment", discussion, "ada", "A crash", tops[-1])
    await form.do("comment", discussion, "ada", "Debian", tops[-1])
    [reply] = form.replies(discussion)
    assert "Debian" in reply


async def test_an_ask_is_ticked_and_its_label_comes_off(form):
    await form.start(RULES)
    discussion = await discuss(form, "A crash")
    assert discussion.labels == ["needs-info"]
    await form.forget()
    await form.do("comment", discussion, "ada", "On Debian", discussion.comments[0])
    [reply] = form.replies(discussion)
    assert ("gave us what we asked for" in reply, discussion.labels) == (True, [])


async def test_removing_an_asks_label_ends_it(form):
    await form.start(RULES)
    discussion = await discuss(form, "A crash")
    await form.do("unlabel", discussion, "needs-info", "mae")
    await form.say(discussion, "ada", "On Debian")
    assert "- [ ]" in form.replies(discussion)[0]


@pytest.mark.parametrize("forgets", [False, True])
async def test_a_label_is_created_if_need_be_and_never_put_back(form, forgets):
    await form.start(RULES)
    discussion = await discuss(form, "gpu")
    opened = form.last
    assert discussion.labels == ["gpu", "docs"]
    await form.do("unlabel", discussion, "gpu", "mae")
    if forgets:
        await form.forget()
    await Form.repeat(form, opened)  # without a word from GitHub that it is a repeat
    await form.say(discussion, "ben", "gpu")
    assert discussion.labels == ["docs"]


async def test_after_the_opening_a_workflow_sets_only_labels_that_are_commanded(form):
    await form.start(RULES)
    discussion = await discuss(form)
    for text in ("gpu", "/label bug", "/unlabel bug", "/label bug"):
        await form.say(discussion, "mae", text)
    assert discussion.labels == (["gpu", "docs", "Bug"] if is_app(form) else ["Bug"])


@pytest.mark.parametrize("forgets", [False, True])
async def test_a_persons_reopening_stands(form, forgets):
    await form.start(RULES)
    discussion = await discuss(form)
    await form.say(discussion, "ben", "obsolete")
    said = form.last
    assert discussion.state_reason == "outdated"
    await form.do("reopen", discussion, "mae")
    if forgets:
        await form.forget()
    await form.repeat(said)
    await form.say(discussion, "ben", "obsolete")
    assert discussion.state == "open"


async def test_a_command_closes_and_locks_and_leaves_out_what_discussions_lack(form):
    await form.start(RULES)
    discussion = await discuss(form)
    await form.say(discussion, "mae", "/end")
    assert (discussion.state_reason, discussion.lock_reason) == ("resolved", "TOO_HEATED")
    assert (len(form.replies(discussion)), discussion.assignees) == (1, [])


async def test_a_mute_holds(form):
    await form.start(RULES)
    discussion = await discuss(form)
    mute = await form.say(discussion, "ada", "/followup mute")
    await form.say(discussion, "ben", "cache")
    assert (mute.reactions, form.replies(discussion)) == (["+1"], [])


async def test_a_stale_policy_spares_what_is_answered_or_revived(form):
    await form.start(RULES + STALE)
    quiet, answered, revived, missed = [await discuss(form) for _ in range(4)]
    await form.do("accept_answer", await form.say(answered, "ben", "Like so"), "ada")
    await form.wait(31 * DAY)
    assert [d.labels for d in (quiet, answered, revived)] == [["stale"], [], ["stale"]]
    await form.say(revived, "ada", "Still open")
    form.miss("comment", missed, "ada", "Still open")
    await form.wait(8 * DAY)
    assert (quiet.state, quiet.locked) == ("closed", True)
    assert [(d.state, d.labels) for d in (answered, revived, missed)] == [("open", [])] * 3


async def test_a_reply_reopens_what_the_app_closed_but_not_what_a_person_did(form):
    await form.start(RULES + NO_ANSWER)
    by_app, by_person = await discuss(form), await discuss(form)
    await form.wait(8 * DAY)
    form.world.clock.now += HOUR
    await form.do("reopen", by_person, "mae")
    await form.do("close", by_person, "mae")
    for discussion in (by_app, by_person):
        await form.say(discussion, "ada", "Debian")
    assert (by_app.state, by_person.state) == ("open", "closed")


async def test_a_wait_on_a_label_ends_only_in_the_app(form):
    late = "  - {id: late, on: {label: Bug}, after: 2d, when: {is: here}, then: {close: yes}}"
    await form.start(RULES + late)
    left, reopened = await discuss(form), await discuss(form)
    for discussion in (left, reopened):
        await form.do("label", discussion, "Bug", "mae")
    await form.do("close", reopened, "mae")
    await form.do("reopen", reopened, "mae")
    await form.wait(3 * DAY)
    assert (left.state, reopened.state) == ("closed" if is_app(form) else "open", "open")


async def test_a_wait_on_the_opening_closes_once(form):
    await form.start(
        "rules: [{id: r, on: open, after: 2d, when: {kind: discussion}, then: {close: yes}}]"
    )
    discussion = await discuss(form)
    await form.wait(3 * DAY)
    assert discussion.state == "closed"
    await form.do("reopen", discussion, "mae")
    await form.wait(3 * DAY)
    assert discussion.state == "open"


async def test_labels_that_the_payload_leaves_out_are_read(form):
    await form.start(rule("{kind: discussion}", "{reply: Hi}", unless="{label: Bug}", on="comment"))
    for labels in (["Bug"], []):
        discussion = await discuss(form, labels=labels)
        form.act("comment", discussion, "ben", "x")
        [webhook] = form.github.hooks.take()
        payload = json.loads(webhook.body)
        del payload["discussion"]["labels"]
        await Form.repeat(form, replace(webhook, body=json.dumps(payload).encode()))
        assert len(form.replies(discussion)) == (0 if labels else 1)


@pytest.mark.parametrize(
    "fault",
    [
        Fault("primary", ADD_COMMENT, seconds=30),
        Fault("secondary", ADD_COMMENT),
        Fault("secondary", "/graphql/Discussion", seconds=20),
        Fault("too quickly", ADD_COMMENT),
        Fault("unresolved", ADD_COMMENT),
        Fault("timeout", ADD_COMMENT),
        Fault("timeout", ADD_COMMENT, lands=True),
        Fault("drop", ADD_COMMENT, lands=True),
        Fault("html", ADD_COMMENT, status=200, lands=True),
        Fault("status", "/graphql/Discussion", status=502, times=2),
    ],
    ids=lambda fault: f"{fault.kind}-{fault.lands}",
)
async def test_a_failure_with_any_status_ends_in_exactly_one_reply(form, fault):
    await form.start(RULES)
    form.github.faults.add(armed := replace(fault))
    discussion = await discuss(form, "cache")
    assert (armed.times, len(form.replies(discussion))) == (0, 1)


async def test_graphqls_spent_quota_does_not_hold_up_issues(world):
    await world.start(RULES + HINT[8:].replace("id: hint", "id: old"))
    world.github.faults.add(Fault("primary", ADD_COMMENT, seconds=HOUR / 2))
    discussion, issue = await world.open("cache", category="Q&A"), await world.open("cache")
    assert (len(world.replies(discussion)), len(world.replies(issue))) == (0, 1)
    await world.wait(HOUR)
    assert len(world.replies(discussion)) == 1


async def test_a_refusal_is_a_visible_failure(world):
    world.github.app.permissions["discussions"] = "read"
    await world.start(RULES)
    await world.open("cache", category="Q&A")
    [failed] = await world.events(outcome="failed")
    assert "not accessible by integration" in failed.report.error


async def test_without_the_permission_issues_are_still_swept(form):
    del form.github.app.permissions["discussions"]
    await form.start(rule("{kind: [issue, discussion]}", on="{idle: 1d}"))
    issue = await form.open()
    await form.wait(2 * DAY)
    assert issue.labels == ["x"]


async def test_a_discussion_can_be_the_original_of_a_duplicate(form):
    then = "{reply: '{{ args | thread }}', close: duplicate, duplicate_of: '{{ args }}'}"
    await form.start(rule("{kind: [issue, discussion], command: /duplicate}", then))
    _, *duplicates = await discuss(form), await discuss(form), await form.open()
    for thread in duplicates:
        await form.say(thread, "mae", "/duplicate 1")
        assert (thread.state_reason, form.replies(thread)[0][:3]) == ("duplicate", "#1\n")


@pytest.mark.parametrize(
    ("rest", "graphql"),
    [
        ("https://api.github.com", "https://api.github.com/graphql"),
        ("https://api.acme.ghe.com", "https://api.acme.ghe.com/graphql"),
        ("https://git.acme.test/api/v3", "https://git.acme.test/api/graphql"),
    ],
)
def test_graphqls_address_follows_from_rests(rest, graphql):
    assert Server(None, rest).graphql_url == graphql


async def test_the_manuals_stale_policy_lets_people_take_it_back(form):
    await form.start(
        re.search("```yaml\n(.*?)```", (ROOT / "docs/discussions.md").read_text(), re.DOTALL)[1]
    )
    edited, reopened, answered, quiet = [await discuss(form) for _ in range(4)]
    await form.wait(31 * DAY)
    await form.do("edit", edited, "More details")
    await form.wait(8 * DAY)
    form.world.clock.now += HOUR
    form.miss("reopen", reopened, "mae")
    await form.say(answered, "ada", "Still open")
    await form.wait(8 * DAY)
    assert [(thread.state, thread.labels) for thread in (edited, reopened, answered)] == [
        ("open", [])
    ] * 3
    assert quiet.state == "closed"


async def test_labels_that_a_maintainer_sets_in_a_row_all_count(form):
    await form.start("""rules:
      - {id: new, on: open, when: {kind: discussion}, then: {label: triage}}
      - {id: a, on: {label: Bug}, when: {kind: discussion}, then: {label: waiting, unlabel: triage}}
      - {id: b, on: {label: docs}, when: {kind: discussion}, then: {close: yes}}""")
    discussion = form.act("open_issue", form.repo, "ada", "A question", category="Q&A")
    for label in ("Bug", "docs"):
        form.act("label", discussion, label, "mae")
    await form.settle()
    assert (discussion.labels, discussion.state) == (["Bug", "docs", "waiting"], "closed")


async def test_a_restart_is_no_lost_database(world):
    await world.start(RULES)
    await world.stop()
    world.github.hooks.held = True
    discussion = world.github.open_issue(world.repo, "ada", "A question", "gpu", category="Q&A")
    world.clock.now += 100
    world.github.comment(discussion, "ben", "Hello")
    await world.start()
    world.github.hooks.held = False
    await world.settle()
    assert discussion.labels == ["gpu", "docs"]
