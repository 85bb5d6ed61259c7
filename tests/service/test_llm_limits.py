"""What bounds the App's calls to the language model, and who does not wait for them."""

import json

import pytest
from aiohttp import web
from structlog.testing import capture_logs

from benchmarks.model_endpoint import choosing
from benchmarks.processes import until
from bot.model import DAY, HOUR, RULES_PATH
from bot.service import worker
from bot.store import llm_calls

RULES = """
rules:
  - {id: area, on: open, when: {about: Proxies}, then: {label: docs}}
  - {id: hint, on: comment, when: {words: cache}, then: {reply: See the docs.}}
"""


async def test_the_days_limit_holds_across_restarts(world, model, database_url):
    await world.start(RULES, FOLLOWUP_LLM_LIMIT="3", DATABASE_URL=database_url)
    world.clock.now += DAY - world.clock.now % DAY
    for number in range(5):
        world.github.open_issue(world.repo, f"user{number}", "At once")
    await world.settle()
    await world.start()
    await world.open()
    assert len(model.requests) == 3
    assert any("today's 3 calls are used up" in why for why in await world.reasons())
    await world.wait(DAY)
    await world.open()
    assert len(model.requests) == 4


async def test_one_person_cannot_use_them_all(world, model):
    await world.start(RULES)
    world.clock.now += DAY - world.clock.now % DAY
    for _ in range(llm_calls.PER_PERSON + 2):
        await world.open()
    await world.open(by="ben")
    assert len(model.requests) == llm_calls.PER_PERSON + 1


async def test_a_429_is_obeyed_across_restarts(world, model):
    await world.start(RULES)
    model.answer = lambda _: web.Response(status=429, headers={"Retry-After": "600"})
    await world.open()
    await world.start()
    model.answer = choosing("yes")
    assert (await world.open()).labels == []
    await world.wait(600)
    assert ((await world.open()).labels, len(model.requests)) == (["docs"], 2)


@pytest.mark.parametrize(("switch", "calls"), [("", 0), ("on", 2)])
async def test_a_private_repositorys_text_is_sent_only_if_allowed(world, model, switch, calls):
    waits = "  - {id: late, on: open, after: 1d, when: {about: Flags}, then: {label: Bug}}"
    await world.start(RULES + waits, FOLLOWUP_LLM_PRIVATE=switch)
    world.repo.private = True
    await world.open()
    await world.wait(DAY + 60)
    assert len(model.requests) == calls


async def test_other_threads_do_not_wait_for_it(world, model):
    await world.start(RULES)
    other = await world.open()
    model.may_answer.clear()
    for number in range(worker.SLOTS_PER_INSTALLATION + 4):
        world.github.open_issue(world.repo, f"user{number}", "A report")
    await until(lambda: len(model.requests) > worker.SLOTS_PER_INSTALLATION, "the model is asked")
    world.github.comment(other, "ada", "The cache")
    await until(lambda: world.replies(other), "the comment is answered", seconds=15)
    model.may_answer.set()
    await world.settle()
    assert len(model.requests) == worker.SLOTS_PER_INSTALLATION + 5


async def test_a_sweep_does_not_ask_about_the_same_idle_thread_again(world, model):
    await world.start("rules: {id: r, on: {idle: 1d}, when: {about: Spam}, then: {label: Bug}}")
    await world.open("Fine")
    spam = await world.open("Pills")
    model.answer = lambda request: choosing("yes")(request) if "Pills" in str(request) else "Hm."
    await world.wait(DAY + HOUR)
    await world.wait(4 * HOUR, step=HOUR)
    assert (len(model.requests), spam.labels) == (2, ["Bug"])


async def test_a_check_on_a_pull_request_never_asks(world, model):
    await world.start("rules: []")
    await world.open("My proxy")
    proposed = RULES.replace("{label: docs}", "{label: docs}, examples: {fires: My proxy}")
    await world.open(files={RULES_PATH: proposed})
    assert (world.repo.check_runs[0]["conclusion"], model.requests) == ("success", [])


async def test_metrics_count_calls_tokens_and_failures_and_the_key_shows_nowhere(world, model):
    await world.start(RULES)
    await world.open()
    key, model.key = model.key, "another"
    with capture_logs() as logs:
        await world.open()
    metrics = await (await world.http.get(f"{world.service.url}/metrics")).text()
    assert "followup_llm_calls_total 2.0" in metrics
    assert 'followup_llm_failures_total{cause="refused"} 1.0' in metrics
    assert 'followup_llm_tokens_total{kind="completion"} 8.0' in metrics
    told = json.dumps([logs, await world.reasons()], default=str)
    assert ("answered 401" in told, key in told + metrics) == (True, False)
