"""The Activity page."""

import asyncio
import re
from contextlib import suppress
from functools import partial

from aiohttp import web

from bot.console.rendering import SERVICE, asked, own_page, render
from bot.model.errors import GitHubError
from bot.service.service_context import ServiceContext
from bot.store import activity, queue

routes = web.RouteTableDef()

PAGE = 50

_RETRY_SECONDS = 3  # for which Retry waits, in order to say how it went
_FILTERS = ("q", "repository", "rule", "outcome", "own", "undone")
_OUTCOMES = {
    "acted": "Acted",
    "shadow": "Shadow only",
    "quiet": "Quiet",
    "idle": "Passed over",
    "queued": "Queued",
    "failed": "Failed",
    "dismissed": "Dismissed",
}


@routes.get("/")
async def show(request: web.Request) -> web.Response:
    service = request.app[SERVICE]
    database = service.context.database
    chosen = {name: asked(request, name) for name in _FILTERS}
    before, handled = asked(request, "before"), asked(request, "handled")
    find = partial(
        activity.recent,
        repository=chosen["repository"],
        rule=chosen["rule"],
        outcome=chosen["outcome"],
        undone=chosen["undone"],
        not_by="" if chosen["own"] else await _own_login(service.context),
        before=int(before) if before.isdecimal() and len(before) < 19 else 0,
        limit=PAGE + 1,
    )
    entries = await database.run(find, search=chosen["q"])
    thread, *comment = re.split("#(?:issue|discussion)comment-", chosen["q"], maxsplit=1)
    unfiltered = partial(find, rule="", outcome="", undone="")
    is_kept = entries or await database.run(unfiltered, search=chosen["q"])
    if is_whole_thread := bool(comment) and not is_kept:  # a reply's cause is in its thread
        entries = await database.run(find, search=thread)
    here = request.rel_url.without_query_params("handled")
    fired = await database.run(activity.rules_fired)
    return render(
        request,
        "activity",
        entries=entries[:PAGE],
        handled=await database.run(activity.recent, delivery=handled) if handled else [],
        is_whole_thread=is_whole_thread and bool(entries),
        here=str(here),
        older=str(here.update_query(before=entries[PAGE - 1].id)) if entries[PAGE:] else "",
        chosen=chosen,
        outcomes=_OUTCOMES,
        repositories=sorted(set((await database.run(activity.repository_names)).values())),
        rules=sorted({*service.repository_rules.server.rules.rules, *fired}),
    )


async def _own_login(context: ServiceContext) -> str:
    """While GitHub cannot be reached, the App's own events are shown."""
    with suppress(GitHubError, TimeoutError):
        return await asyncio.wait_for(context.app.login(), 2)
    return ""


@routes.post("/{action:retry|dismiss}")
async def handle_failure(request: web.Request) -> web.Response:
    context, form = request.app[SERVICE].context, await request.post()
    delivery = "".join(filter(str.isprintable, str(form.get("delivery", ""))))
    if request.match_info["action"] == "dismiss":
        await context.database.run(queue.dismiss, [delivery])
    elif await context.database.run(queue.retry, context.now(), [delivery]):
        context.work_waiting.set()
        for _ in range(_RETRY_SECONDS * 10):
            await asyncio.sleep(0.1)
            if not await context.database.run(activity.recent, delivery=delivery, outcome="queued"):
                break
    raise web.HTTPSeeOther(own_page(str(form.get("back", ""))).update_query(handled=delivery))
