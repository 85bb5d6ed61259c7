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
