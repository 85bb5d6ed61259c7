"""Register an App by GitHub's manifest flow, through a page on loopback."""

import asyncio
import hmac
import json
from collections.abc import AsyncIterator, Awaitable
from contextlib import asynccontextmanager
from html import escape
from secrets import token_urlsafe
from typing import Any

from aiohttp import web
from msgspec import Struct
from yarl import URL

from bot.github.api import Api, convert
from bot.github.auth import (
    DISCUSSION_EVENTS,
    DISCUSSION_PERMISSIONS,
    EVENTS,
    PERMISSIONS,
    REVIEW_EVENT,
)
from bot.github.session import open_session
from bot.github.transport import Server, Token, Transport
from bot.model import HOUR
from bot.model.errors import GitHubError, PermanentError

_PAGE = """<!doctype html><html lang="en"><meta charset="utf-8"><title>Followup setup</title>
<meta name="viewport" content="width=device-width, initial-scale=1">
<style>:root {{ color-scheme: light dark }} button {{ font: inherit; padding: .5em 1.2em }}
body {{ font: 16px/1.5 system-ui, sans-serif; max-width: 36em; margin: 12vh auto; padding: 0 1em }}
</style><h1>{}</h1>{}</html>"""


class Registered(Struct):
    id: int
    slug: str
    html_url: str
    pem: str
    webhook_secret: str | None = None


def manifest(
    name: str, webhook_url: str, *, public: bool, discussions: bool = True
) -> dict[str, Any]:
    return {
        "name": name,
        "url": str(URL(webhook_url).origin()),
        "description": "Reads issue comments and follows up with a reply or labels.",
        "hook_attributes": {"url": webhook_url, "active": True},
        "public": public,
        "default_permissions": PERMISSIONS | (DISCUSSION_PERMISSIONS if discussions else {}),
        "default_events": [*EVENTS, REVIEW_EVENT, *(DISCUSSION_EVENTS if discussions else ())],
    }


def _page(heading: str, html: str, status: int = 200) -> web.Response:
    return web.Response(text=_PAGE.format(heading, html), content_type="text/html", status=status)


class _Flow:
    def __init__(self, wanted: dict[str, Any], form: URL, api: Api) -> None:
        self.origin = ""
        self.done: asyncio.Future[Registered] = asyncio.get_running_loop().create_future()
        self._wanted = wanted
        self._form = form
        self._api = api
        self._state = token_urlsafe(24)

    async def start(self, request: web.Request) -> web.Response:
        # Another site that points its name at this address must not learn `state`.
        if request.url.host not in ("127.0.0.1", "localhost"):
            raise web.HTTPForbidden
        sent = json.dumps(self._wanted | {"redirect_url": f"{self.origin}/callback"})
        permissions = self._wanted["default_permissions"]
        needs = ", ".join(f"{name} ({level})" for name, level in permissions.items())
        return _page(
            "Register Followup",
            f"<p>The App asks for: {needs.replace('_', ' ')}.</p>"
            f"<p>Its webhooks go to {escape(self._wanted['hook_attributes']['url'])}.</p>"
            f'<form method="post" action="{escape(str(self._form.with_query(state=self._state)))}">'
            f'<input type="hidden" name="manifest" value="{escape(sent)}">'
            f"<button autofocus>Continue on {escape(str(self._form.host))}</button></form>",
        )

    async def callback(self, request: web.Request) -> web.Response:
        state, code = (request.query.get(name, "") for name in ("state", "code"))
        ours = state.isascii() and hmac.compare_digest(state, self._state)
        if self.done.done() or not (ours and code.strip(".")):
            return _page("Not this setup", '<p><a href="/">Start again.</a></p>', 400)
        try:
            reply = await self._api.post("/app-manifests/{code}/conversions", code=code)
            app = convert(reply, Registered)
        except GitHubError as error:
            advice = '<p>Reload to try again, or <a href="/">start again</a>.</p>'
            return _page("GitHub gave no credentials", f"<p>{escape(str(error))}</p>{advice}", 502)
        self.done.set_result(app)
        link = f'<a href="{escape(app.html_url)}/installations/new">Install it</a>'
        return _page("The App is registered", f"<p>{link}, then go back to the terminal.</p>")

    async def result(self) -> Registered:
        try:
            return await asyncio.wait_for(self.done, HOUR)
        except TimeoutError:
            raise PermanentError(
                "No App was registered within the hour that GitHub allows."
            ) from None


@asynccontextmanager
async def registering(
    wanted: dict[str, Any], form: URL, api_url: str, port: int
) -> AsyncIterator[tuple[str, Awaitable[Registered]]]:
    """The page to open, and the credentials to wait for."""
    async with open_session(api_url) as session:
        flow = _Flow(wanted, form, Api(Transport(Server(session, api_url), Token())))
        app = web.Application()
        app.add_routes([web.get("/", flow.start), web.get("/callback", flow.callback)])
        runner = web.AppRunner(app, access_log=None, shutdown_timeout=2)
        await runner.setup()
        try:
            await web.TCPSite(runner, "127.0.0.1", port).start()
            flow.origin = f"http://127.0.0.1:{runner.addresses[0][1]}"
            yield f"{flow.origin}/", flow.result()
        finally:
            await runner.cleanup()
