"""The console and the demo page, in headless Chromium."""

import re
import shutil

import pytest
from playwright.async_api import async_playwright, expect

from bot.model import RULES_PATH
from bot.sandbox import Fault
from tests.world import HINT, POST_COMMENT, TOKEN

HOSTILE = '<img src=x onerror="document.title=1"><script>document.title=1</script>'
RULES = HINT + "  - {id: trial, mode: shadow, when: {words: slow}, then: {label: Bug}}\n"


@pytest.fixture
async def page(require):
    """A page that must load nothing from another host and break no policy."""
    chromium = require(shutil.which("chromium") or shutil.which("chromium-browser"), "Chromium")
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=chromium)
        page = await browser.new_page()
        requests, messages = [], []
        page.on("request", lambda request: requests.append(request.url))
        page.on("console", lambda message: messages.append(message.text))
        page.on("pageerror", lambda error: messages.append(f"Script: {error}"))
        yield page
        await browser.close()
    assert all(url.startswith("http://127.0.0.1:") for url in requests)
    assert not [text for text in messages if re.search("Security Policy|Script:", text)]


@pytest.fixture
async def console(world, page):
    await world.start(RULES, FOLLOWUP_CONSOLE_TOKEN=TOKEN)
    await page.goto(f"{world.service.url}/console")
    await page.get_by_label("Console token").fill(TOKEN)
    await page.keyboard.press("Enter")
    await expect(page.get_by_text("No events yet")).to_be_visible()
    return page


async def test_activity_shows_filters_and_retries(world, console):
    await world.open("slow", title=HOSTILE)
    world.github.faults.add(Fault("status", POST_COMMENT, status=422))
    failed = await world.open("cache", title="It failed", repo=world.github.create_repo("acme/b"))
    await console.reload()
    shadow = console.locator("article", has_text=HOSTILE)
    await expect(shadow).to_contain_text("would label Bug")
    await expect(shadow.get_by_role("link")).to_have_attribute("href", re.compile("net/issues/1$"))
    await shadow.get_by_text("Why").press("Enter")
    await expect(shadow.get_by_text("words: found “slow”")).to_be_visible()
    assert await console.locator("main img, main script").count() == 0
    for name, value in [("Rule", "hint"), ("Outcome", "failed"), ("Repository", "acme/b")]:
        await console.goto(f"{world.service.url}/console/")
        await console.get_by_role("combobox", name=name).select_option(value)
        await console.get_by_role("button", name="Filter").press("Enter")
        await console.wait_for_url(re.compile(r"\?"))
        await expect(console.locator("article h2").last).to_have_text("It failed")
    async with console.expect_navigation():
        await console.get_by_role("button", name="Retry").press("Enter")
    await world.settle()
    assert len(world.replies(failed)) == 1


async def test_the_scorecard_puts_the_annoying_rule_first_and_shows_load_faults(world, console):
    await world.do("push", world.repo, {RULES_PATH: "extends: default"})
    await world.do("push", world.repo, {RULES_PATH: "rulez: []"})
    issues = [await world.open("cache") for _ in range(4)]
    await world.do("unlabel", issues[0], "docs", "mae")
    await world.say(issues[1], "ada", "/followup mute")
    await console.get_by_role("link", name="Rules", exact=True).press("Enter")
    await console.get_by_role("link", name="acme/net").press("Enter")
    await expect(console.get_by_role("alert")).to_contain_text("unknown key 'rulez'")
    await expect(console.get_by_text("which extends the server's file")).to_be_visible()
    row = console.locator("tbody tr").first
    await expect(row.locator(".number")).to_have_text(["50%", "4", "–", "1", "1"])
    await expect(row.locator("rect.undone")).to_have_count(1)


async def test_the_playground_answers_as_one_types_and_writes_nothing(world, console):
    await console.get_by_role("link", name="Playground", exact=True).press("Enter")
    await console.locator("[name=text]").press_sequentially("The Cache on win10")
    result = console.locator("#result")
    await expect(result.locator("mark")).to_have_text("Cache")
    for part in ("@reporter see the docs.", "Operating system: Windows 10", "no “slow”"):
        await expect(result).to_contain_text(part)
    reply = f"{HOSTILE} ![x](http://other.example/x) [y](javascript:1) {{{{ match.text }}}}"
    await console.locator("[name=rules]").fill(
        f"rules: {{id: r, when: {{regex: '.+', in: raw}}, then: {{reply: '{reply}'}}}}"
    )
    await console.locator("[name=text]").fill(f"mine {HOSTILE}")
    await expect(result.locator(".reply")).to_contain_text(f"mine {HOSTILE}")
    assert await result.locator("img, script, [href^=javascript]").count() == 0
    await console.locator("[name=rules]").fill("rulez: []")
    await expect(result.get_by_role("alert")).to_contain_text("rules.yaml:1:1")
    assert world.writes() == []


async def test_the_demo_page_shows_the_real_service_answering(world, page):
    world.rules_file.write_text(HINT + "    unless: {author: maintainer}")
    demo = await world.launch("demo", "--web", "--rules", world.rules_file)
    try:
        await page.goto((await demo.stdout.readline()).decode().split()[-1])
        for role in ("maintainer", "bystander"):
            await page.get_by_label(role, exact=True).check()
            await page.get_by_role("textbox").fill(f"cache {HOSTILE}")
            async with page.expect_navigation():
                await page.get_by_role("button", name="Comment").press("Enter")
        await expect(page.locator("article.app")).to_contain_text("@ben see the docs.")
        assert await page.locator("main img, main script").count() == 0
        await page.get_by_role("link", name="Open the console").press("Enter")
        await expect(page.locator(".is-acted")).to_contain_text("hint")
    finally:
        demo.terminate()
        await demo.communicate()
    assert demo.returncode == 0
