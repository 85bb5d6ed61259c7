import pytest
from playwright.async_api import expect

from tests.web.visiting import HOSTILE, visit
from tests.world import HINT


async def test_the_playground_answers_as_one_types_and_writes_nothing(world, page):
    await visit(world, page, "playground")
    await page.locator("[name=text]").press_sequentially("The Cache on win10")
    result = page.locator("#result")
    await expect(result.locator("mark")).to_have_text("Cache")
    for part in (
        "@reporter see the docs.",
        "Operating system: Windows 10",
        "“slow” is not found",
        "It matched Cache",
    ):
        await expect(result).to_contain_text(part)
    reply = f"{HOSTILE} ![x](http://other.example/x) [y](javascript:1) {{{{ match.text }}}}"
    await page.locator("[name=rules]").fill(
        f"rules: {{id: r, when: {{regex: '.+', in: raw}}, then: {{reply: '{reply}'}}}}"
    )
    await page.locator("[name=text]").fill(f"mine {HOSTILE}")
    await expect(result.locator(".reply")).to_contain_text(f"mine {HOSTILE}")
    assert await result.locator("img, script, [href^=javascript]").count() == 0
    await page.locator("[name=rules]").fill("rulez: []")
    await expect(result.get_by_role("alert")).to_contain_text("unknown key 'rulez'")
    assert world.writes() == []


async def test_the_work_survives_a_reload_and_can_be_downloaded(world, page):
    await visit(world, page, "playground")
    rules = "rules: {id: mine, when: {words: hello}, then: {reply: Welcome.}}\n"
    await page.locator("[name=rules]").fill(rules)
    await page.locator("[name=text]").fill("hello")
    await expect(page.locator("#result .reply")).to_contain_text("Welcome.")
    other_tab = await page.context.new_page()
    await other_tab.goto(page.url)
    await page.locator("[name=rules]").fill(rules := f"{rules}# changed\n")
    await other_tab.locator("[name=text]").fill("hello again")
    await page.reload()
    await expect(page.locator("#result .reply")).to_contain_text("Welcome.")
    await page.get_by_role("link", name="Activity", exact=True).click()
    await page.go_back()
    await expect(page.locator("#result .reply")).to_contain_text("Welcome.")
    async with page.expect_download() as download:
        await page.get_by_role("button", name="Download").click()
    assert (await (await download.value).path()).read_text() == rules


async def test_a_fault_leads_to_its_line(world, page):
    await visit(world, page, "playground")
    editor = page.locator("[name=rules]")
    await editor.fill("version: 1\n\nrulez: []\n")
    await page.get_by_role("button", name="Line 3").click()
    selected = await editor.evaluate("e => e.value.slice(e.selectionStart, e.selectionEnd)")
    assert selected.strip() == "rulez: []"


async def test_a_blocking_unless_marks_the_words(world, page):
    await visit(world, page, "playground", HINT + "    unless: {regex: 'fix(ed)? it'}\n")
    await page.locator("[name=text]").fill("The cache. I fixed it.")
    await expect(page.locator("#result .text mark.blocked")).to_have_text("fixed it")


@pytest.mark.parametrize(
    ("trigger", "event", "kind"),
    [
        ("on: open, when: {words: hi}", "open", "issue"),
        ("on: {label: waiting}", "label", "issue"),
        ("on: open, when: {kind: pull_request}", "open", "pull_request"),
        ("on: {label: waiting}, after: 7d", "clock", "issue"),
    ],
)
async def test_other_events_can_be_tried(world, page, trigger, event, kind):
    await visit(world, page, "playground", f"rules: {{id: r, {trigger}, then: {{reply: Heard.}}}}")
    await page.locator("[name=text]").fill("hi")
    await expect(page.locator("#result")).to_contain_text("Nothing would be sent")
    await page.locator("[name=on]").select_option(event)
    await page.locator("[name=kind]").select_option(kind)
    if "label" in trigger:
        await page.locator("[name=label]").fill("waiting")
    await expect(page.locator("#result .reply")).to_contain_text("Heard.")


async def test_a_discussion_and_a_type_can_be_tried(world, page):
    await visit(world, page, "playground")
    await page.locator("[name=rules]").fill("""rules:
      - {id: a, when: {kind: discussion, category: Q&A, answered: yes}, then: {reply: Solved.}}
      - {id: b, on: {type: Bug}, then: {reply: Typed.}}""")
    await page.locator("[name=text]").fill("Hello")
    await page.locator("[name=kind]").select_option("discussion")
    await page.get_by_label("Category").fill("Q&A")
    await page.locator("[name=answered]").select_option("yes")
    await expect(page.locator("#result .reply")).to_contain_text("Solved.")
    await page.locator("[name=kind]").select_option("issue")
    await expect(page.get_by_label("Category")).to_be_hidden()
    await page.locator("[name=on]").select_option("type")
    await page.locator("[name=type]").fill("Bug")
    await expect(page.locator("#result .reply")).to_contain_text("Typed.")


async def test_a_clock_that_a_comment_starts_comes_due(world, page):
    rules = "rules: {id: r, on: comment, after: 3d, when: {words: hi}, then: {reply: Heard.}}"
    await visit(world, page, "playground", rules)
    await page.locator("[name=text]").fill("hi")
    await page.locator("[name=on]").select_option("clock")
    await expect(page.locator("#result .reply")).to_contain_text("Heard.")
    await page.locator("[name=after]").fill("2d")
    await expect(page.locator("#result")).to_contain_text("No clock comes due within 2d")
    await page.locator("[name=text]").fill("bye")
    await expect(page.locator("#result")).to_contain_text("r: “hi” is not found")


async def test_the_latest_release_can_be_given(world, page):
    rules = "rules: {id: r, then: {reply: 'Try {{ latest }}.'}}"
    await visit(world, page, "playground", rules)
    await page.locator("[name=text]").fill("hi")
    await page.get_by_label("Latest release").fill("v2.4.1")
    await expect(page.locator("#result .reply")).to_contain_text("Try 2.4.1.")
