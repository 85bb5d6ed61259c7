from playwright.async_api import expect

from tests.world import HINT, TOKEN

HOSTILE = '<img src=x onerror="document.title=1"><script>document.title=1</script>'
RULES = (
    HINT + "  - {id: trial, mode: shadow, when: {words: slow}, then: {label: Bug, reply: Sorry.}}\n"
)


async def visit(world, page, path="", rules=RULES):
    """Start the service, and log in at a page of its console."""
    await world.start(rules, FOLLOWUP_CONSOLE_TOKEN=TOKEN)
    await page.goto(f"{world.service.url}/console/{path}")
    await page.get_by_label("Console token").fill(TOKEN)
    await page.keyboard.press("Enter")
    await expect(page.get_by_role("button", name="Log out")).to_be_visible()
