"""The console's Indexes page."""

from playwright.async_api import expect

from tests.web.visiting import visit

RULES = 'rules: [{id: s, when: {command: /similar}, then: {reply: "{{ similar | length }}"}}]'


async def test_an_index_is_listed_with_its_size_and_age_once_a_rule_has_searched(world, page):
    await visit(world, page, "indexes", RULES)
    await expect(page.get_by_text("Nothing is indexed yet")).to_be_visible()
    await world.do("push", world.repo, {"README.md": "# Net\n\n## Proxies\n\n## Limits"})
    await world.open("The proxy hangs")
    await world.say(await world.open("A proxy problem"), "mae", "/similar")
    await world.wait(2 * 3600)
    await page.get_by_role("link", name="Indexes").click()
    cells = await page.get_by_role("row").last.get_by_role("cell").all_inner_texts()
    assert [cell.strip() for cell in cells[:4]] == ["acme/net", "2", "3", "0.1 MB"]
    assert cells[4].startswith("2 h")
