"""Turn a console template into a response."""

from pathlib import Path
from typing import Any

from aiohttp import web

from bot.model import DAY, HOUR, MINUTE
from bot.replay.pages import templates
from bot.service.app import Service

SERVICE = web.AppKey("service", Service)
CSRF = web.RequestKey("csrf", str)

_TEMPLATES = templates(Path(__file__).parent / "templates")


def render(request: web.Request, name: str, status: int = 200, **variables: Any) -> web.Response:
    context = request.app[SERVICE].context
    html = _TEMPLATES.render_template(
        f"{name}.html",
        page=name,
        csrf=request.get(CSRF, ""),
        dry_run=context.settings.dry_run,
        ago=lambda moment: _ago(context.now() - moment),
        **variables,
    )
    return web.Response(text=html, status=status, content_type="text/html")


def _ago(seconds: float) -> str:
    for length, unit in ((DAY, "d"), (HOUR, "h"), (MINUTE, "min")):
        if seconds >= length:
            return f"{seconds // length:.0f} {unit} ago"
    return "just now"


def asked(request: web.Request, name: str) -> str:
    """A query parameter, less what a database would refuse."""
    return "".join(filter(str.isprintable, request.query.get(name, "").strip()))
