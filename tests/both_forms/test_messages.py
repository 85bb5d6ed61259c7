"""A project's own wording, and rules that are its policy."""

import pytest

from bot.engine.wording import without_footer
from bot.model import DAY, RULES_PATH
from bot.replay.review import review
from bot.rules import RulesFile, compile_rules
from tests.trying import faults, rule, tried

CHINESE = """
messages:
  ask: "@{{ author }} 请补充："
  how_to_answer: 回复即可。
  answered: 谢谢 @{{ author }}。
  moved: 请看下面。
  footer: |
    自动回复 {{ rules }}，
    可用 `/followup mute` 关闭。
"""
ASKING = """
status_labels: [needs-info]
facts: {os: {title: 系统, help: 哪个？}, python: {title: Python 版本, help: 哪个？}}
rules:
  - {id: ask, on: open, then: {ask: {for: [os, python], label: needs-info}}}
  - {id: again, when: {command: /ask}, then: {ask: "{{ args }}"}}
"""
POLICY = """
rules:
  - {id: hint, on: {idle: 7d}, then: {reply: A hint.}}
  - {id: shut, on: {idle: 7d}, ignore_mute: yes, then: {reply: Closing., close: yes}}
"""


async def test_a_checklist_is_wholly_in_the_projects_words(form):
    await form.start(CHINESE + ASKING)
    issue = await form.open("崩溃")
    assert form.replies(issue)[0].partition("\n<!-- followup")[0].splitlines()[1:] == [
        "@ada 请补充：",
        "",
        "- [ ] **系统**. 哪个？",
        "- [ ] **Python 版本**. 哪个？",
        "",
        "回复即可。",
        "<!-- /checklist -->",
        "",
        "<sub>自动回复 `ask`， 可用 `/followup mute` 关闭。</sub>",
    ]
    await form.say(issue, "mae", "/ask os")
    assert "请看下面。" in form.replies(issue)[0]


@pytest.mark.parametrize(
    ("before", "after", "thanks"), [("", CHINESE, "谢谢 @ada。"), (CHINESE, "", "@ada gave us")]
)
async def test_the_wording_can_change_while_an_ask_is_open(form, before, after, thanks):
    await form.start(before + ASKING)
    issue = await form.open("Debian")
    issue.comments[0].body += "\n\nEdit: and the log."
    await form.do("push", form.repo, {RULES_PATH: after + ASKING})
    await form.say(issue, "ada", "3.12.1")
    [reply] = form.replies(issue)
    assert (thanks in reply, reply.count("<sub>"), issue.labels) == (True, 1, [])
    assert ("自动回复" in reply) == bool(after)


def test_messages_are_inherited_by_key():
    child = RulesFile("extends: default\nmessages: {moved: Below.}", "child")
    say = compile_rules([child, RulesFile(CHINESE + ASKING, "default")]).messages.say
    assert (say("moved"), say("how_to_answer")) == ("Below.", "回复即可。")
    assert say("partly_searched").startswith("I have not read")


@pytest.mark.parametrize(
    ("messages", "fault"),
    [
        ("{foter: x}", "did you mean 'footer'"),
        ("{ask: '{{ title }}'}", "use one of: author, reporter"),
        ("{ask: 'a <!-- /checklist -->'}", "cannot hold an HTML comment"),
        ("{footer: ''}", "a value is missing"),
    ],
)
def test_a_wrong_message_is_a_fault(messages, fault):
    assert fault in faults(rule(top=f"messages: {messages}"))[0]


def test_a_replys_own_small_print_is_not_the_footer():
    reply = tried(rule(then="{reply: '<sub>Small.</sub>'}"), "x").plan.reply
    assert without_footer(reply) == "<sub>Small.</sub>"


@pytest.mark.parametrize(
    ("muters", "state"), [(["ada"], "closed"), (["mae"], "open"), (["mae", "ada"], "open")]
)
async def test_only_a_maintainers_mute_stops_a_policy(form, muters, state):
    await form.start(POLICY)
    issue = await form.open()
    for login in muters:
        await form.say(issue, login, "/followup mute")
    await form.wait(8 * DAY)
    said = "".join(form.replies(issue))
    assert (issue.state, "Closing." in said) == (state, state == "closed")
    assert ("hint" in said, "/followup mute" in said) == (False, False)


async def test_a_maintainer_can_mute_a_policy_in_their_own_issue(form):
    await form.start(POLICY)
    issue = await form.do("open_issue", form.repo, "mae", "Mine")
    await form.say(issue, "mae", "/followup mute")
    await form.wait(8 * DAY)
    assert issue.state == "open"


async def test_a_mute_during_a_delay_drops_only_what_is_no_policy(form):
    await form.start(POLICY.replace("{idle: 7d}", "open"))
    issue = form.act("open_issue", form.repo, "ada", "A report")
    form.hold_up("POST .*/comments", lambda: form.act("comment", issue, "ada", "/followup mute"))
    await form.settle()
    [reply] = form.replies(issue)
    assert (reply.startswith("Closing.\n\n<sub>"), issue.state) == (True, "closed")


@pytest.mark.parametrize(
    ("on", "top", "warnings"),
    [("comment", "", 1), ("{label: a}", "", 1), ("{label: a}", "labels_from: tagger", 0)],
)
def test_an_example_by_a_bot_gets_a_warning(on, top, warnings):
    text = rule(top=top, on=on, examples="{fires: {text: x, author: '@tagger[bot]'}}")
    found = review([RulesFile(text, "rules")])
    assert (found.faults, len(found.warnings)) == ([], warnings)
