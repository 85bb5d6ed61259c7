"""The web pages at `/console/`: what the App did and why, its rules, and a playground."""

from pathlib import Path

from aiohttp import web

from bot.console import access, activity_page, indexes_page, playground_page, rules_page
from bot.console.rendering import SERVICE
from bot.replay.pages import STYLE
from bot.rules.parsing import MAX_BYTES
from bot.service.app import Service

_STATIC = Path(__file__).parent / "static"


def mount(service: Service, *, secret_door: str = "") -> None:
    """With a `secret_door`, a visit to `/console/login/SECRET` logs in. Only the demo has one."""
    console = web.Application(middlewares=[access.guard], client_max_size=4 * MAX_BYTES)
    console[SERVICE] = service
    for part in (access, activity_page, rules_page, indexes_page, playground_page):
        console.add_routes(part.routes)
    console.router.add_get("/static/console.css", _style)
    console.router.add_get("/static/playground.js", _script)
    if secret_door:
        console.router.add_get(f"/login/{secret_door}", _enter)
    service.web.router.add_get("/console", _to_activity)
    service.web.add_subapp("/console/", console)


async def _enter(request: web.Request) -> web.Response:
    return await access.admit(request, request.query.get("next", ""))


async def _style(request: web.Request) -> web.Response:
    own = (_STATIC / "console.css").read_text(encoding="utf-8")
    return web.Response(text=STYLE + own, content_type="text/css")


async def _script(request: web.Request) -> web.FileResponse:
    return web.FileResponse(_STATIC / "playground.js")


async def _to_activity(request: web.Request) -> web.Response:
    raise web.HTTPFound("/console/")
