"""Pages are tested in headless Chromium."""

import re
import shutil

import pytest
from playwright.async_api import async_playwright


@pytest.fixture
async def page(require):
    """A page that must load nothing from another host and break no policy."""
    chromium = require(shutil.which("chromium") or shutil.which("chromium-browser"), "Chromium")
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=chromium)
        page = await (await browser.new_context()).new_page()
        requests, messages = [], []
        page.on("request", lambda request: requests.append(request.url))
        page.on("console", lambda message: messages.append(message.text))
        page.on("pageerror", lambda error: messages.append(f"Script: {error}"))
        yield page
        await browser.close()
    assert all(url.startswith(("http://127.0.0.1:", "file:")) for url in requests)
    assert not [text for text in messages if re.search("Security Policy|Script:", text)]
