import html
import json
import re
import stat
import time

import pytest
from yarl import URL

from benchmarks.processes import Server, until
from bot.model import RULES_PATH
from bot.sandbox.hooks import Webhook
from tests.world import HINT


async def first_page(setup):
    return re.search(r"http://\S+", (await setup.stdout.readline()).decode())[0]


async def manifest_form(world, page):
    async with world.http.get(page) as response:
        return map(html.unescape, re.findall('(?:action|value)="(.*?)"', await response.text()))


@pytest.mark.parametrize(
    ("options", "form"),
    [((), "/settings/apps/new"), (("--org", "acme"), "/organizations/acme/settings/apps/new")],
)
async def test_setup_leads_to_a_first_reply(world, options, form):
    github = world.github
    arguments = (
        "--no-browser",
        "--webhook-url",
        "https://bot.example",
        "--github-url",
        github.site,
    )
    setup = await world.launch("setup", *arguments, *options)
    page = await first_page(setup)
    action, manifest = await manifest_form(world, page)
    assert URL(action).path == form
    async with world.http.get(f"{page}callback?code=x&state=forged") as response:
        assert (response.status, github.calls) == (400, [])
    async with world.http.post(action, data={"manifest": manifest}) as response:
        assert "registered" in await response.text()
    out = (await setup.communicate())[0].decode()
    assert f"{github.site}/apps/followup/installations/new" in out
    assert "followup serve --rules my-rules.yaml" in out
    assert github.app.webhook_url == "https://bot.example/webhook"
    assert json.loads(manifest)["default_permissions"]["contents"] == "read"

    saved = world.folder / ".env"
    assert stat.S_IMODE(saved.stat().st_mode) == 0o600
    assert re.fullmatch(r"(?:[A-Z_]+=[^\s\"'$#\\]+\n)+", saved.read_text())
    world.rules_file.write_text(HINT)
    async with Server({}, world.folder / "log") as server:
        github.app.webhook_url = f"{server.url}/webhook"
        issue = github.open_issue(world.repo, "ada", "cache")
        await until(lambda: issue.labels, "the label is set")


@pytest.mark.parametrize(("options", "asks"), [((), True), (("--no-discussions",), False)])
async def test_setup_offers_discussions(world, options, asks):
    arguments = ("--webhook-url", "https://bot.example", "--github-url", world.github.site)
    setup = await world.launch("setup", "--no-browser", *arguments, *options)
    action, manifest = await manifest_form(world, await first_page(setup))
    async with world.http.post(action, data={"manifest": manifest}):
        await setup.communicate()
    assert ('"discussions": "write"' in manifest, "discussion_comment" in manifest) == (asks, asks)


async def test_setup_does_not_overwrite_unasked(world):
    (world.folder / ".env").write_text("KEEP=me\n")
    run = await world.run("setup", "--no-browser", "--webhook-url", "https://bot.example")
    assert (run.status, "--force" in run.err) == (1, True)
    assert [path.read_text() for path in world.folder.glob(".env*")] == ["KEEP=me\n"]


async def test_setup_with_force_keeps_the_other_variables(world):
    saved = world.folder / ".env"
    saved.write_text("# mine\nKEEP=me\nGITHUB_APP_ID=999\n")
    arguments = ("--webhook-url", "https://bot.example", "--github-url", world.github.site)
    setup = await world.launch("setup", "--force", "--no-browser", *arguments)
    action, manifest = await manifest_form(world, await first_page(setup))
    assert list(world.folder.glob(".env*")) == [saved]  # a hangup now would leave nothing
    async with world.http.post(action, data={"manifest": manifest}):
        await setup.communicate()
    assert "# mine\nKEEP=me\n" in saved.read_text()
    assert re.findall("GITHUB_APP_ID=(.*)", saved.read_text()) == [str(world.github.app.id)]


@pytest.fixture
def healthy(world):
    world.rules_file.write_text(HINT)
    world.github.hooks.held = True
    world.github.app.webhook_url = "https://bot.example/webhook"
    return world.github


async def test_doctor_passes_a_good_configuration(world, healthy):
    run = await world.run("doctor")
    assert (run.status, {line.split()[0] for line in run.out.splitlines()}) == (0, {"ok"})
    assert world.writes() == []


async def test_doctor_says_whose_rules_a_repository_uses(world, healthy):
    assert "uses the server's rules.yaml" in (await world.run("doctor")).out
    healthy.push(world.repo, {RULES_PATH: HINT})
    assert f"uses {RULES_PATH} of acme/net" in (await world.run("doctor")).out


@pytest.mark.parametrize(
    ("harm", "status", "advice"),
    [
        (lambda w, g: w.variables.update(GITHUB_APP_ID="99"), 1, "check GITHUB_APP_ID"),
        (lambda w, g: setattr(g, "now", lambda: time.time() + 3600), 1, "NTP"),
        (lambda w, g: g.app.permissions.update(issues="read"), 1, "issues: write"),
        (lambda w, g: g.app.permissions.pop("checks"), 0, "is not checked"),
        (lambda w, g: g.app.permissions.pop("discussions"), 0, "do not act in discussions"),
        (lambda w, g: g.app.events.remove("discussion_comment"), 0, "comments in discussions"),
        (lambda w, g: g.app.events.remove("issue_comment"), 1, "the event issue_comment"),
        (lambda w, g: setattr(g.app, "webhook_url", ""), 1, "no webhook address"),
        (lambda w, g: g.hooks.record(Webhook("issues", "", b""), 401), 1, "GITHUB_WEBHOOK_SECRET"),
        (lambda w, g: w.repo.labels.remove("docs"), 0, "lacks labels that the rules name: docs"),
        (lambda w, g: g.installations.clear(), 1, "/installations/new"),
        (lambda w, g: g.push(w.repo, {RULES_PATH: "rulez: 1"}), 1, "followup.yaml:1:1"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
async def test_doctor_says_how_to_fix_each_fault(world, healthy, harm, status, advice):
    harm(world, healthy)
    run = await world.run("doctor")
    assert (run.status, advice in run.out, "Fix: " in run.out) == (status, True, True)
