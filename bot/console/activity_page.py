"""The Activity page."""

from aiohttp import web

from bot.console.rendering import SERVICE, asked, render
from bot.store import activity, queue, rulebooks

routes = web.RouteTableDef()

PAGE = 50

_OUTCOMES = {
    "acted": "Acted",
    "shadow": "Shadow only",
    "quiet": "Quiet",
    "idle": "No match",
    "queued": "Queued",
    "failed": "Failed",
}


@routes.get("/")
async def show(request: web.Request) -> web.Response:
    service = request.app[SERVICE]
    database = service.context.database
    chosen = {name: asked(request, name) for name in ("repository", "rule", "outcome")}
    before = asked(request, "before")
    entries = await database.run(
        activity.recent,
        repository=chosen["repository"],
        rule=chosen["rule"],
        outcome=chosen["outcome"],
        before=int(before) if before.isdecimal() and len(before) < 19 else 0,
        limit=PAGE + 1,
    )
    older = request.rel_url.update_query(before=entries[PAGE - 1].id) if entries[PAGE:] else ""
    fired = await database.run(activity.rules_fired)
    return render(
        request,
        "activity",
        entries=entries[:PAGE],
        older=str(older),
        chosen=chosen,
        outcomes=_OUTCOMES,
        repositories=[repo.name for repo in await database.run(rulebooks.repositories)],
        rules=sorted({*service.repository_rules.server.rules.rules, *fired}),
    )


@routes.post("/retry")
async def retry(request: web.Request) -> web.Response:
    context = request.app[SERVICE].context
    delivery = "".join(filter(str.isprintable, str((await request.post()).get("delivery", ""))))
    await context.database.run(queue.retry, context.now(), [delivery])
    context.work_waiting.set()
    raise web.HTTPSeeOther("/console/")
