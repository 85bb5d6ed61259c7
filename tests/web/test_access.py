import re

import pytest

from bot.model import DAY
from tests.world import HINT, TOKEN


@pytest.fixture
async def console(world):
    await world.start(HINT, FOLLOWUP_CONSOLE_TOKEN=TOKEN)
    await world.open(title="A private title")

    async def request(path, data=None, **headers):
        url = f"{world.service.url}/console/{path}"
        method = "GET" if data is None else "POST"
        options = {"data": data, "headers": headers, "allow_redirects": False}
        async with world.http.request(method, url, **options) as response:
            return response, await response.text()

    return request


async def log_in(console):
    response, _ = await console("login", {"token": TOKEN})
    return response.headers["Set-Cookie"]


@pytest.mark.parametrize("path", ["", "rules", "playground"])
@pytest.mark.parametrize(
    "headers",
    [{}, {"Authorization": "Bearer é"}, {"Cookie": "followup_session=9999999999.a.b"}],
    ids=["nothing", "wrong token", "forged cookie"],
)
async def test_a_page_needs_the_token(console, path, headers):
    response, text = await console(path, **headers)
    assert (response.status, "private title" in text, "hint" in text) == (401, False, False)
    response, _ = await console(path, Authorization=f"Bearer {TOKEN}")
    assert response.status == 200
    assert "default-src 'none'" in response.headers["Content-Security-Policy"]


async def test_the_cookie_is_guarded_holds_no_token_and_expires(world, console):
    assert (await console("login", {"token": "wrong"}))[0].status == 401
    cookie = await log_in(console)
    assert ("HttpOnly" in cookie, "SameSite=Strict" in cookie, TOKEN in cookie) == (
        True,
        True,
        False,
    )
    assert "private title" in (await console("", Cookie=cookie.split(";")[0]))[1]
    await world.wait(DAY)
    assert (await console("", Cookie=cookie.split(";")[0]))[0].status == 401


async def test_a_post_needs_its_own_sessions_csrf_token(console):
    mine, theirs = [(await log_in(console)).split(";")[0] for _ in range(2)]
    csrf = re.search('name="csrf" value="(.*?)"', (await console("", Cookie=mine))[1])[1]
    attempts = [
        await console("retry", {"delivery": "x"}, Cookie=mine),
        await console("retry", {"csrf": csrf}, Cookie=theirs),
        await console("login", {"token": TOKEN}, **{"Sec-Fetch-Site": "cross-site"}),
        await console("retry", {"csrf": csrf}, Cookie=mine),
    ]
    assert [response.status for response, _ in attempts] == [403, 403, 403, 303]


async def test_odd_filters_are_no_error(console):
    query = "?before=99999999999999999999&rule=%00%25&outcome=x&repository=%ff"
    assert (await console(query, Authorization=f"Bearer {TOKEN}"))[0].status == 200
