import re

import pytest
from playwright.async_api import expect

from bot.model import RULES_PATH
from bot.sandbox import Fault
from tests.web.visiting import HOSTILE, visit
from tests.world import POST_COMMENT, TOKEN


async def test_activity_shows_filters_and_retries(world, page):
    await visit(world, page)
    await world.open("slow", title=HOSTILE)
    world.github.faults.add(Fault("status", POST_COMMENT, status=422))
    failed = await world.open("cache", title="It failed", repo=world.github.create_repo("acme/b"))
    await page.reload()
    shadow = page.locator("article", has_text=HOSTILE)
    await expect(shadow).to_contain_text("would label Bug")
    await expect(shadow.get_by_role("link")).to_have_attribute("href", re.compile("net/issues/1$"))
    await expect(shadow.locator(".shadow-reply")).to_contain_text("Sorry.")
    await shadow.get_by_text("Why").press("Enter")
    await expect(
        shadow.get_by_text("“slow” is found in the writer’s words (words, line 6)")
    ).to_be_visible()
    assert await page.locator("main img, main script").count() == 0
    for name, value in [("Rule", "hint"), ("Outcome", "failed"), ("Repository", "acme/b")]:
        await page.goto(f"{world.service.url}/console/")
        await page.get_by_role("combobox", name=name).select_option(value)
        await page.get_by_role("button", name="Filter").press("Enter")
        await page.wait_for_url(re.compile(r"\?"))
        await expect(page.locator("article h2").last).to_have_text("It failed")
    async with page.expect_navigation():
        await page.get_by_role("button", name="Retry").press("Enter")
    await expect(page.get_by_role("status")).to_contain_text("comment: done")
    assert "repository=acme" in page.url
    assert len(world.replies(failed)) == 1


async def search(page, words):
    await page.get_by_role("searchbox").fill(words)
    async with page.expect_navigation():
        await page.keyboard.press("Enter")
    return page.locator("article")


async def test_a_comment_is_found_by_number_title_author_or_link(world, page):
    await visit(world, page)
    answered = await world.open("cache", title="Über 404")
    issue = await world.open(title="100% of the GPU", by="eve")
    comment = await world.say(issue, "ben", "Hello")
    link = f"{world.github.site}/acme/net/issues/2#issuecomment-{comment.id}"
    own_reply = f"github.example/acme/net/issues/1#issuecomment-{answered.comments[0].id}"
    counts = {"#2": 2, "0% OF the": 2, "%": 2, "": 3, "über": 1, "404": 1, "#2 @Ben": 1}
    for words, count in (counts | {own_reply: 1, "acme/net/issues/2#issue-7": 1, link: 1}).items():
        rows = await search(page, words)
        await expect(rows).to_have_count(count)
    await expect(rows).to_contain_text("comment by ben")
    await expect(rows.get_by_role("link")).to_have_attribute("href", link)
    await expect(rows.locator("time")).to_contain_text(re.compile(r"\d\d:\d\d:\d\d"))


@pytest.mark.parametrize(
    ("author", "text", "reason"),
    [("ben", "> cache\n\nHello", "quote"), ("other[bot]", "cache", "bot")],
)
async def test_a_silence_has_its_true_reason(world, page, author, text, reason):
    await visit(world, page)
    await world.say(await world.open(), author, text)
    await page.reload()
    await expect(page.locator("article .reason").first).to_contain_text(reason)


async def test_a_broken_rules_file_is_named_as_the_reason(world, page):
    await visit(world, page)
    await world.do("push", world.repo, {RULES_PATH: "rulez: []"})
    await world.open("cache")
    await page.reload()
    await expect(page.locator("article").first).to_contain_text("does not load")


async def test_a_failure_is_dismissed_here_or_at_the_command_line(world, page):
    await visit(world, page)
    for _ in range(2):
        world.github.faults.add(Fault("status", POST_COMMENT, status=422))
        await world.open("cache")
    await page.reload()
    await page.get_by_text("Dismiss", exact=True).first.click()
    assert len(await world.events(outcome="failed")) == 2
    await page.get_by_role("button", name="Dismiss for good").click()
    await expect(page.get_by_role("status")).to_contain_text("dismissed")
    [left] = await world.events(outcome="failed")
    assert (await world.run("deliveries", "--dismiss", left.delivery)).status == 0
    assert await world.events(outcome="failed") == []


async def test_a_login_returns_to_its_page_and_a_logout_ends_a_copied_cookie(world, page):
    await visit(world, page, "rules?repository=acme/net")
    await expect(page.get_by_role("heading", name="Rules", exact=True)).to_be_visible()
    copied = await page.context.cookies()
    await page.get_by_role("button", name="Log out").click()
    await expect(page.get_by_label("Console token")).to_be_visible()
    await page.context.add_cookies(copied)
    assert (await page.goto(f"{world.service.url}/console/")).status == 401


async def test_a_rule_that_was_never_tried_is_not_said_to_lack_its_words(world, page):
    rules = """rules:
      - {id: parked, mode: off, when: {words: cache}, then: {label: x}}
      - {id: greeting, on: open, when: {words: cache}, then: {label: x}}"""
    await visit(world, page, rules=rules)
    await world.say(await world.open("Hello"), "ben", "cache")
    await page.reload()
    reason = page.locator("article .reason").first
    for part in ("Switched off: parked", "Waiting for another event: greeting"):
        await expect(reason).to_contain_text(part)
    await expect(reason).not_to_contain_text("words")


async def test_a_link_to_a_comment_without_an_event_says_what_is_shown_instead(world, page):
    await visit(world, page)
    issue = await world.open("cache")
    comment = await world.say(issue, "ben", "Hello")
    link = f"{world.github.site}/acme/net/issues/1#issuecomment-"
    await search(page, f"{link}{comment.id}")
    await expect(page.get_by_role("status")).to_have_count(0)
    await search(page, f"{link}987654")
    await expect(page.get_by_role("status")).to_contain_text("No event is kept for that comment")


async def test_a_failure_comes_with_a_remedy(world, page):
    await visit(world, page)
    world.github.faults.add(Fault("status", POST_COMMENT, status=422))
    await world.open("cache")
    await page.reload()
    await expect(page.locator("article.is-failed")).to_contain_text("Correct the rule")
    assert "Correct the rule" in " ".join((await world.run("deliveries")).out.split())


async def test_after_a_second_login_the_first_tab_logs_both_out(world, page):
    await visit(world, page)
    first_cookie = await page.context.cookies()
    second = await page.context.new_page()
    await second.goto(f"{world.service.url}/console/login")
    await second.get_by_label("Console token").fill(TOKEN)
    await second.keyboard.press("Enter")
    await expect(second.get_by_role("button", name="Log out")).to_be_visible()
    await page.get_by_role("button", name="Log out").click()
    await expect(page.get_by_label("Console token")).to_be_visible()
    assert (await second.reload()).status == 401
    await page.context.add_cookies(first_cookie)
    assert (await second.reload()).status == 401


async def test_a_comment_that_a_filter_hides_is_not_said_to_have_no_event(world, page):
    await visit(world, page)
    comment = await world.say(await world.open("cache"), "ben", "Hello")
    link = f"acme/net/issues/1%23issuecomment-{comment.id}"
    await page.goto(f"{world.service.url}/console/?q={link}&rule=hint")
    await expect(page.locator("main")).to_contain_text("No event fits these filters")
