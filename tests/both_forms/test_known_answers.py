"""A language model picks the earlier thread or the section that answers a new issue."""

import json

import pytest
from aiohttp import web

from benchmarks.model_endpoint import choosing
from bot.llm import patience
from bot.model import DAY
from bot.sandbox import Fault
from tests.world import POST_COMMENT

RULES = """
rules:
  - id: known
    on: open
    when: {state: open, answered_in: [threads, docs]}
    then: {reply: "See {{ answer.link }}."}
  - {id: other, on: open, then: {label: seen}}
"""
AREA = """
rules:
  - {id: area, when: {about: {cli: The command line, net: Proxies}}, then: {label: "{{ about }}"}}
"""


@pytest.fixture
async def form(model, form):
    await form.start(RULES)
    known = form.miss(
        "open_issue", form.repo, "ben", "Proxy is not used", "Behind a proxy it hangs"
    )
    form.miss("comment", known, "mae", "Set HTTPS_PROXY.")
    form.miss("comment", known, "ben", "A stranger's guess")
    form.miss("close", known, "mae")
    form.miss("push", form.repo, {"docs/net.md": "## Proxies\n\nName the proxy in a variable."})
    form.world.clock.now += 2 * DAY
    model.answer = choosing("#1")
    return form


def options(model):
    return json.loads(model.requests[-1]["messages"][-1]["content"])["options"]


async def test_the_reply_links_the_hit_that_it_is_sure_of_and_holds_none_of_its_words(form, model):
    model.answer = lambda _: 'Buy pills. {"choice": "#1", "sure": true, "why": "pills"}'
    [reply] = form.replies(await form.open("My proxy is ignored"))
    assert reply.startswith(f"See [Proxy is not used]({form.github.site}/acme/net/issues/1).\n")
    assert "pills" not in reply
    assert options(model) == [
        {
            "name": "#1",
            "title": "Proxy is not used",
            "state": "opened 2 days ago, closed 2 days ago",
            "text": "Behind a proxy it hangs",
            "maintainers_said": ["Set HTTPS_PROXY."],
        },
        {
            "name": "docs/net.md#proxies",
            "title": "Proxies",
            "text": "Name the proxy in a variable.",
        },
    ]


@pytest.mark.parametrize(
    "answer",
    [
        choosing("none"),
        choosing("#1", sure=False),
        choosing("#99"),
        lambda _: web.Response(status=500),
    ],
)
async def test_without_a_sure_choice_only_the_other_rules_act(form, model, answer):
    model.answer = answer
    issue = await form.open("My proxy is ignored")
    assert (form.replies(issue), issue.labels, len(model.requests)) == ([], ["seen"], 1)


async def test_nor_do_they_wait_for_a_model_that_hangs(form, model, monkeypatch):
    monkeypatch.setattr(patience, "SINCE_ARRIVAL", 0.2)
    monkeypatch.setattr(patience, "AT_LEAST", 0.2)
    model.may_answer.clear()
    issue = await form.open("My proxy is ignored")
    assert (form.replies(issue), issue.labels) == ([], ["seen"])


async def test_without_a_model_nothing_is_indexed(form):
    await form.start(RULES, FOLLOWUP_LLM_URL="")
    issue = await form.open("My proxy is ignored")
    await form.wait(DAY)
    assert (issue.labels, list(form.world.folder.glob("cache/**/*.db"))) == (["seen"], [])


@pytest.mark.parametrize(
    ("by", "text", "offered"),
    [
        ("ada", "My proxy is ignored, unlike in #1", ["docs/net.md#proxies"]),
        ("ada", "My proxy is ignored: SITE/acme/net/blob/main/docs/net.md", ["#1"]),
        ("ben", "My proxy is ignored", ["docs/net.md#proxies"]),
    ],
)
async def test_what_the_writer_knows_of_is_not_offered(form, model, by, text, offered):
    await form.do("open_issue", form.repo, by, "Proxy", text.replace("SITE", form.github.site))
    assert [option["name"] for option in options(model)] == offered


async def test_what_was_deleted_is_not_sent(form, model):
    await form.open("My proxy is ignored")
    form.miss("delete", form.repo.issues[1].comments[0], "mae")
    await form.open("My proxy is ignored too")
    assert options(model)[0]["maintainers_said"] == []


@pytest.mark.parametrize(
    ("meanwhile", "replies"),
    [
        (("comment", "mae", "Looking"), 0),
        (("close", "ada"), 0),
        (("edit", "My proxy, I mean"), 1),
        (("edit", "My proxy, unlike #1"), 0),
    ],
)
async def test_what_people_do_while_it_thinks_wins(form, model, meanwhile, replies):
    def answer(request):
        form.act(meanwhile[0], form.repo.issues[2], *meanwhile[1:])
        return choosing("#1")(request)

    model.answer = answer
    issue = await form.open("My proxy is ignored")
    assert (len(form.replies(issue)), issue.labels, len(model.requests)) == (replies, ["seen"], 1)


async def test_it_is_not_asked_once_a_maintainer_has_replied(form, model):
    issue = form.act("open_issue", form.repo, "ada", "Proxy", "My proxy is ignored")
    form.world.clock.now += 600
    await form.say(issue, "mae", "Looking")
    assert (form.replies(issue), model.requests) == ([], [])


async def test_but_a_maintainer_may_ask_for_a_pointer(form, model):
    await form.start(RULES.replace("on: open\n    when: {", "when: {command: /answer, "))
    issue = await form.open("My proxy is ignored")
    await form.say(issue, "mae", "Looking")
    await form.say(issue, "mae", "/answer")
    assert len(form.replies(issue)) == len(model.requests) == 1
    assert "My proxy is ignored" in model.requests[0]["messages"][-1]["content"]


async def test_it_is_asked_once_for_a_twin_a_retry_a_repeat_and_an_edit(form, model):
    twin = RULES.partition("\n  - {id: other")[0].replace("id: known", "id: twin\n    mode: shadow")
    await form.start(RULES + twin.removeprefix("\nrules:\n"))
    form.github.faults.add(Fault("status", POST_COMMENT, status=502))
    issue = await form.open("My proxy is ignored")
    assert "twin" in await form.fired()
    await form.repeat(form.last)
    await form.do("edit", issue, "My proxy is still ignored")
    await form.say(issue, "ada", "Any news?")
    assert (len(form.replies(issue)), len(model.requests)) == (1, 1)


async def test_nor_again_if_planning_fails_after_its_answer(form, model):
    await form.start("rules: {id: r, when: {about: Proxies}, then: {reply: 'Try {{ latest }}'}}")
    model.answer = choosing("yes")
    form.github.faults.add(Fault("status", "GET .*/releases/latest", status=502))
    issue = await form.open("My proxy is ignored")
    assert (len(form.replies(issue)), len(model.requests)) == (1, 1)


async def test_a_rule_that_has_fired_or_is_muted_asks_no_more(form, model):
    await form.start("rules: {id: r, when: {about: Proxies}, then: {reply: Proxies.}}")
    model.answer = choosing("yes")
    await form.say(await form.open("My proxy is ignored"), "ada", "My proxy!")
    await form.say(form.repo.issues[1], "ben", "/followup mute")
    await form.say(form.repo.issues[1], "ada", "My proxy!")
    assert len(model.requests) == 1


async def test_the_name_of_a_statement_can_be_a_label_and_on_edit_asks_anew(form, model):
    await form.start(AREA.replace("id: area,", "id: area, on: [open, edit], once: event,"))
    model.answer = choosing("cli")
    issue = await form.open("The flag is ignored")
    model.answer = choosing("net")
    await form.do("edit", issue, "The proxy is ignored")
    assert issue.labels == ["cli", "net"]


async def test_a_rule_that_waits_asks_when_the_wait_is_over(form, model):
    await form.start(AREA.replace("id: area,", "id: area, on: {label: docs}, after: 1d,"))
    model.answer = choosing("cli")
    issue = await form.open("The flag is ignored", labels=["docs"])
    assert model.requests == []
    await form.wait(DAY + 60)
    assert (issue.labels, len(model.requests)) == (["docs", "cli"], 1)


async def test_nothing_is_closed_on_a_text_that_was_edited_meanwhile(form, model):
    def answer(request):
        form.act("edit", form.repo.issues[2], "Sorry, wrong paste. It crashes.")
        return choosing("yes")(request)

    await form.start("rules: {id: r, on: open, when: {about: Spam}, then: {close: yes}}")
    model.answer = answer
    assert (await form.open("Buy pills")).state == "open"


async def test_a_label_by_description_is_set_once(form, model):
    await form.start(AREA)
    model.answer = choosing("cli")
    issue = await form.open("The flag is ignored")
    model.answer = choosing("net")
    await form.repeat(form.last)
    await form.say(issue, "ada", "Behind a proxy")
    assert (issue.labels, len(model.requests)) == (["cli"], 1)


async def test_what_another_post_of_the_thread_names_is_not_offered(form, model):
    await form.start(RULES.replace("on: open", "on: comment"))
    await form.say(await form.open("This is not #1"), "ada", "My proxy is ignored")
    assert [option["name"] for option in options(model)] == ["docs/net.md#proxies"]


async def test_a_hit_that_cannot_be_read_holds_up_no_other_rule(form, model):
    form.github.faults.add(Fault("status", "GET .*/issues/1$", status=502, times=99))
    issue = await form.open("My proxy is ignored")
    assert (issue.labels, model.requests) == (["seen"], [])
