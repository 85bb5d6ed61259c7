from playwright.async_api import expect

from bot.model import RULES_PATH
from bot.sandbox import Fault
from tests.web.visiting import visit
from tests.world import SHIPPED


async def test_the_scorecard_puts_the_annoying_rule_first_and_shows_load_faults(world, page):
    await visit(world, page)
    await world.do("push", world.repo, {RULES_PATH: "extends: default"})
    await world.do("push", world.repo, {RULES_PATH: "rulez: []"})
    issues = [await world.open("cache") for _ in range(4)]
    await world.do("unlabel", issues[0], "docs", "mae")
    await world.say(issues[1], "ada", "/followup mute")
    await page.get_by_role("link", name="Rules", exact=True).press("Enter")
    await page.get_by_role("link", name="acme/net").press("Enter")
    await expect(page.get_by_role("alert")).to_contain_text("unknown key 'rulez'")
    await expect(page.get_by_text("which extends the server's file")).to_be_visible()
    row = page.locator("tbody tr").first
    await expect(row.locator(".number")).to_have_text(["50% 2 of 4", "4", "–", "1", "1", "0"])
    await expect(row.locator("rect.undone")).to_have_count(1)


async def undone(page):
    await page.reload()
    rules = await page.locator("tbody td:first-child a").all_inner_texts()
    shares = await page.locator("tbody td:nth-child(2)").all_inner_texts()
    return dict(zip(rules, shares, strict=True))


async def test_only_delivered_live_actions_count_and_each_thread_once(world, page):
    await visit(world, page, "rules")
    issue = await world.open("cache, and slow")
    await world.do("unlabel", issue, "docs", "mae")
    await world.say(issue, "ada", "/followup mute")
    world.github.faults.add(Fault("status", "POST /repos/.*", status=422, times=9))
    await world.open("cache")
    assert await undone(page) == {"hint": "100% 1 of 1", "trial": "–"}


async def test_a_removal_by_command_blames_every_rule_of_a_repositorys_own_file(world, page):
    own = """
        rules:
          - {id: one, when: {words: slow}, then: {label: perf}}
          - {id: two, when: {words: lag}, then: {label: perf}}
          - {id: remove, when: {command: /remove}, then: {unlabel: "{{ args }}"}}
    """
    await visit(world, page, "rules")
    await world.do("push", world.repo, {RULES_PATH: own})
    await world.say(await world.open("slow, with lag"), "mae", "/remove perf")
    scores = await undone(page)
    assert (scores["one"], scores["two"]) == ("100% 1 of 1", "100% 1 of 1")


async def test_a_link_with_a_repositorys_former_name_leads_to_it(world, page):
    await visit(world, page, "rules")
    await world.open("cache")
    world.github.rename(world.repo, "acme/web")
    await world.open("cache")
    await page.goto(f"{world.service.url}/console/rules?repository=acme/net")
    await expect(page.get_by_label("Repository")).to_have_value("acme/web")


async def test_the_undone_count_leads_to_its_threads_and_says_what_was_undone(world, page):
    await visit(world, page, "rules")
    await world.open("cache", title="Left alone")
    await world.do("unlabel", await world.open("cache", title="Overruled"), "docs", "mae")
    await page.reload()
    await page.get_by_role("link", name="1 of 2").click()
    await expect(page.locator("main")).to_contain_text("This undid the label docs of hint")
    assert set(await page.locator("article h2").all_inner_texts()) == {"Overruled"}


async def test_every_column_is_in_view_on_a_laptop(world, page):
    await page.set_viewport_size({"width": 1280, "height": 720})
    await visit(world, page, "rules", SHIPPED)
    await world.open("A segmentation fault")
    await page.reload()
    await expect(page.locator("thead th").last).to_be_in_viewport(ratio=1)
