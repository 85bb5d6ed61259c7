"""Turn a console template into a response."""

from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl

from aiohttp import web
from msgspec.structs import replace
from yarl import URL

from bot.model import DAY, HOUR, MINUTE, Repository
from bot.replay.pages import templates
from bot.replay.reasons import reasons
from bot.runner.remedies import remedy
from bot.service.app import Service
from bot.store import activity, rulebooks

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
        reasons=reasons,
        remedy=remedy,
        **variables,
    )
    return web.Response(text=html, status=status, content_type="text/html")


async def known_repositories(service: Service) -> list[Repository]:
    """Those whose rules have been fetched, under their latest names."""
    database = service.context.database
    names = await database.run(activity.repository_names)
    stored = await database.run(rulebooks.repositories)
    return [replace(each, name=names.get(each.id, each.name)) for each in stored]


async def repository_named(
    service: Service, name: str, known: list[Repository]
) -> Repository | None:
    """The one of these that has this name, or else had it last."""
    if present := next((each for each in known if each.name == name), None):
        return present
    former_id = await service.context.database.run(activity.repository_id, name)
    return next((each for each in known if each.id == former_id), None)


def own_page(address: str) -> URL:
    """The console's page at this address, or else its first. It never leads elsewhere."""
    path, _, query = address.partition("?")
    is_page = path in ("/console/rules", "/console/indexes", "/console/playground")
    return URL(path if is_page else "/console/").with_query(parse_qsl(query))


def _ago(seconds: float) -> str:
    for length, unit in ((DAY, "d"), (HOUR, "h"), (MINUTE, "min")):
        if seconds >= length:
            return f"{seconds // length:.0f} {unit} ago"
    return "just now"


def asked(request: web.Request, name: str) -> str:
    """A query parameter, less what a database would refuse."""
    return "".join(filter(str.isprintable, request.query.get(name, "").strip()))
