"""The playground searches, and asks the language model, on request."""

from playwright.async_api import expect

from benchmarks.model_endpoint import choosing
from tests.web.visiting import visit

RULES = 'rules: {id: known, when: {answered_in: threads}, then: {reply: "See {{ answer.link }}."}}'


async def test_it_shows_the_hits_and_the_choice_and_typing_costs_no_call(world, model, page):
    await visit(world, page, "playground", RULES)
    await world.open("It hangs", title="Proxy is not used")
    model.answer = choosing("#1")
    await page.get_by_label("Comment, or opening post").fill("My proxy is ignored")
    await expect(page.get_by_label("Search in")).to_be_visible()
    assert model.requests == []
    await page.get_by_role("button", name="Search and ask").click()
    await expect(page.get_by_text("It chose #1, and is sure.")).to_be_visible()
    await expect(page.locator(".reply")).to_contain_text("See Proxy is not used.")
    await expect(page.locator(".options")).to_contain_text("#1 Proxy is not used chosen")
    assert (len(model.requests), world.writes()) == (1, [])
