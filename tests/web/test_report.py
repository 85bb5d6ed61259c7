import json

from playwright.async_api import expect

from tests.cli.test_backtest import RULES, post, thread
from tests.web.visiting import HOSTILE


async def test_a_rules_replies_are_stepped_through_with_the_match_in_view(world, page):
    long = (
        "A crash.\n"
        + "A line of a log.\n" * 900
        + f"The cache is full. {HOSTILE}\n"
        + "More.\n" * 200
    )
    threads = [
        thread(1, post("ada", "cache", 1)),
        thread(2, post("ada", long, 1), post("mae", "Try a smaller batch", 2)),
        thread(3, post("ada", "A crash", 1)) | {"state": "OPEN"},
    ]
    world.rules_file.write_text(RULES)
    (world.folder / "export.json").write_text(json.dumps(threads))
    await world.run("backtest", "export.json", "--html", "report.html")
    await page.goto((world.folder / "report.html").as_uri())

    card = page.locator("article:visible")
    await page.get_by_role("link", name="hint").click()
    await page.get_by_role("button", name="Next").click()
    await expect(page.locator("#position")).to_have_text("2 of 2")
    await expect(card.locator("mark:not(.other)")).to_be_in_viewport()
    for part in (HOSTILE, "see the docs", "Try a smaller batch"):
        await expect(card).to_contain_text(part)

    await page.get_by_role("link", name="remind").click()
    for part in ("Before it, on", "Operating system", "Any news"):
        await expect(card).to_contain_text(part)


async def show_report(world, page, threads, *flags):
    (world.folder / "export.json").write_text(json.dumps(threads))
    await world.run("backtest", "export.json", "--html", "report.html", *flags)
    await page.goto((world.folder / "report.html").as_uri())
    return page.locator("article:visible")


async def test_a_wait_shows_the_comment_that_started_it_and_the_late_answer(world, page):
    world.rules_file.write_text(
        "rules: {id: r, on: comment, after: 2d, when: {words: ping}, then: {reply: Anyone}}"
    )
    chatter = [post("ben", f"Me too, number {n}", 10 + n) for n in range(6)]
    answer = post("mae", "Set a smaller batch", 20) | {"authorAssociation": "MEMBER"}
    record = thread(1, post("ada", "It hangs", 1), post("ada", "A ping", 2), *chatter, answer)
    card = await show_report(world, page, [record])
    for part in ("A ping", "which started the wait", "Set a smaller batch"):
        await expect(card.get_by_text(part)).to_be_visible()
    await card.get_by_text("3 more").click()
    await expect(card.get_by_text("Me too, number 5")).to_be_visible()


async def test_with_one_rule_no_link_leads_to_nothing(world, page):
    world.rules_file.write_text(RULES)
    threads = [thread(1, post("ada", "cache", 1)), thread(2, post("ada", "A crash", 1))]
    await show_report(world, page, threads, "--rule", "ask")
    await expect(page.locator("nav a b")).to_have_text(["ask"])
    await expect(page.locator("#position")).to_have_text("1 of 1")


async def test_differences_are_filtered_by_kind_and_show_their_post(world, page):
    (world.folder / "old.yaml").write_text(RULES)
    world.rules_file.write_text(
        RULES
        + "  - {id: a, when: {words: slow}, then: {label: perf}}\n"
        + "  - {id: b, when: {words: hangs}, then: {reply: Sorry.}}\n"
    )
    threads = [thread(1, post("ada", "It hangs", 1)), thread(2, post("ada", "It is slow", 1))]
    card = await show_report(world, page, threads, "--against", "old.yaml")
    await expect(page.locator("#position")).to_have_text("1 of 2")
    await page.get_by_role("link", name="Labels or acts differently: 1").click()
    await expect(page.locator("#position")).to_have_text("1 of 1")
    await expect(card).to_contain_text("It is slow")
