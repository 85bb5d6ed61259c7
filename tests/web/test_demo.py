import pytest
from playwright.async_api import expect

from tests.web.visiting import HOSTILE
from tests.world import HINT

RULES = (
    HINT
    + """\
    unless: {author: [maintainer, regular]}
    examples: {fires: [The cache grows]}
  - {id: thanks, on: {label: confirmed}, then: {reply: We see it too.}}
  - {id: forum, when: {kind: discussion, words: help}, once: event, then: {reply: On it.}}
"""
)


@pytest.fixture
async def demo(world, page):
    world.rules_file.write_text(RULES)
    process = await world.launch("demo", "--web", "--rules", world.rules_file)
    try:
        await page.goto((await process.stdout.readline()).decode().split()[-1])
        yield page
    finally:
        process.terminate()
        await process.communicate()
    assert process.returncode == 0


async def press(page, name):
    async with page.expect_navigation():
        await page.get_by_role("button", name=name, exact=True).press("Enter")


async def test_the_page_shows_the_real_service_answering(demo):
    for role in ("maintainer", "bystander"):
        await demo.get_by_label(role, exact=True).check()
        await demo.get_by_role("textbox", name="Comment").fill(f"cache {HOSTILE}")
        await press(demo, "Comment")
    await expect(demo.locator("article.app")).to_contain_text("@ben see the docs.")
    assert await demo.locator("main img, main script").count() == 0
    await demo.get_by_role("link", name="Why no reply?").last.press("Enter")
    await expect(demo.locator("article")).to_contain_text("maintainer")


async def test_a_suggestion_is_kept_as_a_draft_while_a_label_is_added(demo):
    await demo.get_by_role("button", name="The cache grows").click()
    await demo.get_by_label("Add a label").fill("confirmed")
    await press(demo, "Add")
    await expect(demo.locator("article.app")).to_contain_text("We see it too.")
    await expect(demo.get_by_role("textbox", name="Comment")).to_have_value("The cache grows")


async def test_a_post_can_be_edited(demo):
    await demo.get_by_text("Edit", exact=True).click()
    await demo.get_by_label("New text").fill("Other words")
    await press(demo, "Save")
    await expect(demo.locator("article p").first).to_have_text("Other words")


async def test_a_new_issue_is_not_a_regulars(demo):
    await demo.get_by_role("link", name="New issue").click()
    await demo.get_by_label("Title").fill("It grows")
    await demo.get_by_role("button", name="The cache grows").click()
    await press(demo, "Open issue")
    await expect(demo.locator("article.app")).to_contain_text("see the docs")


async def test_a_discussion_shows_its_sub_threads(demo):
    await demo.get_by_role("link", name="in a discussion").click()
    for text in ("help", "Something else"):
        await demo.get_by_role("textbox", name="Comment").fill(text)
        await press(demo, "Comment")
        await expect(demo.locator("article.app.reply")).to_have_count(1)
    await demo.locator("summary", has_text="Reply").first.click()
    await demo.get_by_label("Your reply").first.fill("More help")
    await press(demo, "Reply")
    await expect(demo.locator("article.reply")).to_contain_text(["On it.", "More help", "On it."])
    await expect(demo.locator("article").last).to_contain_text("Something else")
