"""The Indexes page: how large and how old each search index of this replica is."""

from aiohttp import web

from bot.console.rendering import SERVICE, render

routes = web.RouteTableDef()


@routes.get("/indexes")
async def show(request: web.Request) -> web.Response:
    service = request.app[SERVICE]
    indexes = await service.indexes.summaries()
    return render(
        request,
        "indexes",
        indexes=indexes,
        megabytes=_megabytes,
        used=_megabytes(sum(index.size for index in indexes)),
        room=_megabytes(service.context.settings.cache_bytes),
    )


def _megabytes(size: float) -> str:
    return f"{size / 1e6:,.1f} MB"
