"""The service as an operator meets it, mostly as a process of its own."""

import base64
import json

import pytest

from benchmarks import chaos
from benchmarks.processes import Server, until
from bot.model import DAY
from bot.sandbox import Fault
from bot.service import timers
from tests.world import HINT, POST_COMMENT


@pytest.mark.parametrize(
    ("variables", "advice"),
    [
        ({"GITHUB_WEBHOOK_SECRET": ""}, "set GITHUB_WEBHOOK_SECRET"),
        ({"GITHUB_APP_ID": ""}, "set GITHUB_APP_ID"),
        ({"GITHUB_PRIVATE_KEY": "nonsense"}, "not an RSA private key"),
        ({"GITHUB_PRIVATE_KEY": "", "GITHUB_PRIVATE_KEY_FILE": "no.pem"}, "cannot be read"),
        ({"FOLLOWUP_RULES": "absent.yaml"}, "followup init"),
        ({"FOLLOWUP_RULES": "broken.yaml"}, "broken.yaml:1:1: unknown key"),
        ({"FOLLOWUP_CONSOLE_TOKEN": "short"}, "at least 16"),
        ({"FOLLOWUP_DRY_RUN": "maybe"}, "on or off"),
        ({"PORT": "http"}, "PORT must be a number"),
        ({"DATABASE_URL": "mysql://u:hunter2@127.0.0.1/x"}, "sqlite:///FILE"),
        ({"DATABASE_URL": "sqlite:///no/such/folder.db"}, "unable to open"),
    ],
)
async def test_it_refuses_to_start_in_a_line_that_says_what_to_fix(world, variables, advice):
    world.rules_file.write_text(HINT)
    (world.folder / "broken.yaml").write_text("rulez: []")
    run = await world.run("serve", **variables)
    [line] = run.err.splitlines()
    assert (run.status, advice in line, "hunter2" in line) == (1, True, False)


async def test_every_bad_variable_is_named_at_once(world):
    run = await world.run("serve", GITHUB_APP_ID="", PORT="http", FOLLOWUP_DRY_RUN="maybe")
    names = ["GITHUB_APP_ID", "PORT", "FOLLOWUP_DRY_RUN"]
    assert all(name in line for name, line in zip(names, run.err.splitlines(), strict=True))


@pytest.mark.parametrize("form", ["escaped", "base64", "one line", "file"])
async def test_a_key_works_in_each_form_that_it_travels_in(world, form):
    pem = world.github.app.private_key
    (world.folder / "key.pem").write_text(pem)
    key = {
        "escaped": '"' + pem.replace("\n", "\\n") + '"',
        "base64": base64.encodebytes(pem.encode()).decode(),
        "one line": " ".join(pem.split()),
        "file": "",
    }[form]
    path = "" if key else str(world.folder / "key.pem")
    await world.start(HINT, GITHUB_PRIVATE_KEY=key, GITHUB_PRIVATE_KEY_FILE=path)
    assert len(world.replies(await world.open("cache"))) == 1


async def get(world, path):
    async with world.http.get(world.service.url + path) as response:
        return response.status, await response.text()


async def test_the_probes_and_metrics(world):
    await world.start(HINT)
    await world.open("cache")
    world.github.faults.add(Fault("secondary", POST_COMMENT, status=429, seconds=600))
    await world.open("cache")
    await world.wait(5)
    assert [(await get(world, p))[0] for p in ("/healthz", "/readyz", "/console/")] == [
        200,
        200,
        404,
    ]
    metrics = (await get(world, "/metrics"))[1]
    for line in (
        'deliveries_total{result="queued"} 2.0',
        'rules_fired_total{mode="live",rule="hint"} 2.0',
        'api_calls_total{method="POST",status="429"} 1.0',
        "queue_depth 1.0",
        "queue_age_seconds 5.0",
        "time_to_reply_seconds_count 1.0",
        "rate_limit_remaining{installation=",
    ):
        assert f"followup_{line}" in metrics


async def test_it_is_not_ready_while_the_database_is_down_and_then_recovers(world, postgres):
    await world.start(HINT, DATABASE_URL=postgres.new_database())
    postgres.stop()
    try:
        assert [(await get(world, path))[0] for path in ("/healthz", "/readyz")] == [200, 503]
    finally:
        postgres.start()
    assert len(world.replies(await world.open("cache"))) == 1


async def test_a_comments_text_is_gone_from_the_file_once_its_event_is_done(world):
    await world.start(HINT.replace("see the docs", "{{ match.text }}").replace("words", "regex"))
    issue = await world.open("my-private-words")
    await world.say(issue, "ben", "cache, my-private-words " * 500)
    await world.stop()
    stored = b"".join(path.read_bytes() for path in world.folder.glob("followup.db*"))
    assert b"A report" in stored
    assert b"my-private-words" not in stored


async def test_a_redelivered_removal_spares_what_came_after_it(world, database_url):
    await world.start(HINT, DATABASE_URL=database_url)
    await world.do("announce_removal", world.repo)
    _, removal = world.github.hooks.log[-1]
    await world.open("cache")
    before = await world.events()
    world.github.hooks.queue(removal)
    await world.settle()
    assert await world.events() == before != []
    await world.do("announce_removal", world.repo)
    assert await world.events() == []


async def test_old_events_are_pruned_and_an_uninstall_removes_the_rest(world):
    await world.start(HINT)
    await world.open("cache")
    await world.wait(31 * DAY)
    await world.open("cache", repo=world.github.create_repo("other/x"))
    await timers.prune(world.service.context)
    assert {event.repository for event in await world.events()} == {"other/x"}
    await world.do("uninstall", "other")
    await world.stop()
    assert b"other/x" not in (world.folder / "followup.db").read_bytes()


@pytest.fixture
async def server(world):
    world.rules_file.write_text(HINT)
    variables = world.environment | {"FOLLOWUP_SETTLE_SECONDS": "1"}
    async with Server(variables, world.folder / "log") as server:
        world.github.app.webhook_url = f"{server.url}/webhook"
        yield server


async def test_sigterm_drains_and_the_log_is_json_without_secrets_or_text(world, server):
    world.github.faults.latency = 0.1
    issue = world.github.open_issue(world.repo, "ada", "x", "cache, my-private-words")
    await world.github.hooks.flush()
    assert (await server.stop(), issue.labels) == (0, ["docs"])
    log = server.log.read_text()
    [acted] = [line for line in map(json.loads, log.splitlines()) if line["event"] == "acted"]
    assert (acted["repository"], acted["thread"], acted["rules"]) == ("acme/net", 1, ["hint"])
    assert acted["delivery"] == world.github.hooks.log[0][1].guid
    assert not any(secret in log for secret in ("my-private-words", "sandbox-secret", "ghs_"))


async def test_work_resumes_after_a_kill_in_the_middle_of_a_post(world, server):
    world.github.faults.add(Fault("hang", POST_COMMENT, lands=True, seconds=5))
    issue = world.github.open_issue(world.repo, "ada", "x", "cache")
    await until(lambda: issue.comments, "the comment lands")
    server.kill()
    await server.start()
    await until(lambda: issue.labels, "the label is set")
    assert len(world.replies(issue)) == 1


async def test_chaos_loses_nothing_and_doubles_nothing(database_url, tmp_path):
    replicas = 1 if database_url.startswith("sqlite") else 3
    result = await chaos.run(tmp_path, database_url, events=200, kills=2, replicas=replicas)
    assert (result.lost, result.doubled) == (0, 0)
    assert result.replies > 20


async def test_chaos_doubles_comments_without_the_marker_check(tmp_path):
    url = f"sqlite:///{tmp_path / 'chaos.db'}"
    assert (await chaos.run(tmp_path, url, events=200, kills=0, markers=False)).doubled > 0


async def test_calls_to_github_go_through_the_proxy_unless_it_is_excepted(world):
    """The sandbox is its own proxy: it serves a request for another address like any other."""
    world.rules_file.write_text(HINT)
    unreachable = {"GITHUB_API_URL": "http://127.0.0.1:1/api/v3", "HTTP_PROXY": world.github.site}
    assert "the key belongs to the App" in (await world.run("doctor", **unreachable)).out
    direct = await world.run("doctor", **unreachable, NO_PROXY="127.0.0.1")
    assert "cannot connect" in direct.out
