"""The commands, with and without a language model."""

import json

import pytest
from aiohttp import web

from benchmarks.model_endpoint import choosing
from bot.llm.easy_questions import EASY_QUESTIONS
from bot.model import DAY
from tests.forms import WorkflowForm

KNOWN = """
rules:
  - {id: known, on: open, when: {answered_in: threads}, then: {reply: "See {{ answer.link }}."}}
"""
AREA = """
rules:
  - id: area
    when: {about: {cli: The command line, net: Proxies}}
    then: {label: "{{ about }}"}
    examples: {fires: [{text: My proxy, choice: net}, My flag]}
"""


def issue(number, title, *answers):
    day = f"2025-01-{number:02}T"
    said = {
        "author": {"login": "mae"},
        "authorAssociation": "MEMBER",
        "createdAt": f"{day}09:00:00Z",
    }
    return {
        "number": number,
        "title": title,
        "body": "",
        "author": {"login": f"user{number}"},
        "createdAt": f"{day}08:00:00Z",
        "url": f"https://github.com/acme/net/issues/{number}",
        "comments": [said | {"body": answer} for answer in answers],
    }


@pytest.fixture
def export(world):
    first = issue(1, "Proxy is not used", "Set HTTPS_PROXY.", "Written later")
    first["comments"][1]["createdAt"] = "2026-01-01T00:00:00Z"
    issues = [
        first,
        issue(2, "Proxy fails", "Same as #1"),
        issue(3, "Proxy again"),
        issue(4, "Proxy"),
    ]
    (world.folder / "issues.json").write_text(json.dumps(issues))
    world.rules_file.write_text(KNOWN)
    return "issues.json"


async def test_a_backtest_scores_its_pointers_and_a_second_run_is_free(world, model, export):
    model.answer = choosing("#1")
    first = await world.run("backtest", export, "--last", 3, "--json", "--html", "page.html")
    scores = json.loads(first.out)["scores"]["known"]
    assert (scores["pointed"], scores["same_target"], len(model.requests)) == (3, 1, 3)
    assert "Written later" not in str(model.requests)
    page = (world.folder / "page.html").read_text()
    assert all(text in page for text in ("It chose #1, and is sure.", "Proxy fails", "Same as #1"))
    second = await world.run("backtest", export, "--last", 3, "--json", "--max-calls", 0)
    assert (second.out, len(model.requests)) == (first.out, 3)


async def test_it_makes_no_call_if_there_would_be_too_many(world, model, export):
    run = await world.run("backtest", export, "--max-calls", 2)
    assert (run.status, "--max-calls" in run.err, model.requests) == (1, True, [])


async def test_it_waits_out_a_429_and_saves_no_failure(world, model, export):
    answers = [web.Response(status=429, headers={"Retry-After": "1"}), web.Response(status=500)]
    model.answer = lambda request: answers.pop(0) if answers else choosing("#1")(request)
    run = await world.run("backtest", export, "--last", 1)
    assert "no answer to 1 question: its endpoint answered 500" in run.err
    run = await world.run("backtest", export, "--last", 1, "--json")
    assert (json.loads(run.out)["rules"], len(model.requests)) == ({"known": 1}, 3)


async def test_explain_shows_the_hits_and_the_choice(world, model, export):
    model.answer = choosing("#2", sure=False)
    run = await world.run("explain", "-", "--on", "open", "--history", export, stdin=b"My proxy")
    assert "#1  Proxy is not used" in run.out
    assert "It chose #2, but is not sure." in run.out


async def test_without_a_model_the_idle_rules_are_named_which_is_no_warning(world, export):
    await world.start()
    for command in (["check", "--strict"], ["backtest", export], ["doctor"], ["demo"]):
        run = await world.run(*command)
        assert (run.status, "Idle for want of a language model" in run.out) == (0, True), command


async def test_check_puts_the_examples_to_the_model_only_on_request(world, model):
    world.rules_file.write_text(AREA)
    assert ((await world.run("check")).status, model.requests) == (0, [])
    model.answer = choosing("cli")
    run = await world.run("check", "--llm")
    assert (run.status, len(model.requests)) == (1, 2)
    assert "the language model chose cli, and not net" in run.out


def knowing_the_answers(request):
    right = next(c for q, c in EASY_QUESTIONS.items() if q.title in str(request))
    return choosing(right.name)(request)


@pytest.mark.parametrize(
    ("answer", "said"),
    [
        (knowing_the_answers, "ok      the language model stand-in got 3 of 3"),
        (choosing("none"), "got 1 of 3 easy questions right, so it is too weak to trust"),
        (lambda _: web.Response(status=404), "FAULT   the language model stand-in gave no answer"),
    ],
)
async def test_doctor_examines_the_model(world, model, answer, said):
    model.answer = answer
    await world.start(KNOWN)
    assert said in (await world.run("doctor")).out


async def test_the_demo_uses_a_model_that_is_set_up(world, model):
    model.answer = lambda request: choosing("#1" if "RAM keeps" in str(request) else "none")(
        request
    )
    assert (await world.run("demo")).out.count("this may already be covered") == 1


async def test_a_workflows_run_makes_ten_calls_at_most(world, model):
    form = WorkflowForm(world)
    await form.start("rules: {id: r, on: {idle: 1d}, when: {about: Spam}, then: {label: Bug}}")
    for _ in range(12):
        form.miss("open_issue", form.repo, "ada", "A report")
    await form.wait(2 * DAY)
    assert len(model.requests) == 10
