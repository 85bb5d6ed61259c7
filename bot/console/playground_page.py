"""The Playground page. It only simulates: nothing here can reach GitHub."""

import json
from functools import partial
from time import monotonic
from typing import Any

from aiohttp import web

from bot.console.rendering import SERVICE, asked, render
from bot.github.wire import MAX_TEXT
from bot.model import StoredFile
from bot.replay.explain import explain_example
from bot.replay.review import review
from bot.repositories.inheritance import parse
from bot.rules import Example, RulesError, RulesFile, Trigger
from bot.rules.example_reader import ROLES
from bot.service.app import Service
from bot.store import rulebooks

routes = web.RouteTableDef()

_SECONDS = 5


@routes.get("/playground")
@routes.post("/playground")
async def show(request: web.Request) -> web.Response:
    service = request.app[SERVICE]
    sources = await _sources(service, asked(request, "repository"))
    content = sources[0].content if sources else service.repository_rules.server.content
    form = {
        "rules": content.decode(json.detect_encoding(content)),
        "author": "reporter",
        "on": "comment",
    }
    form |= {name: str(value) for name, value in (await request.post()).items()}
    result = await service.context.cpu_pool.run(
        "console", partial(_try, service, sources[1:], form)
    )
    name = "result" if "fragment" in request.query else "playground"
    return render(request, name, form=form, roles=ROLES, **result)


async def _sources(service: Service, name: str) -> tuple[StoredFile, ...]:
    for repository in await service.context.database.run(rulebooks.repositories) if name else ():
        if repository.name == name:
            return (await service.repository_rules.stored(repository)).rulebook.sources or ()
    return ()


def _try(
    service: Service, ancestors: tuple[StoredFile, ...], form: dict[str, str]
) -> dict[str, Any]:
    try:
        files = [RulesFile(form["rules"], "rules.yaml")]
        for source in ancestors:
            if files[-1].extends.casefold() == source.repository.casefold():
                files.append(parse(source))
    except RulesError as error:
        return {"faults": list(map(str, error.faults))}
    if files[-1].extends == "default":
        files.append(service.repository_rules.server.file())
    deadline = monotonic() + _SECONDS
    found = review(files, lambda: monotonic() > deadline)
    result: dict[str, Any] = {"faults": list(map(str, found.faults)), "summary": found.summary}
    if found.rules and (form.get("text") or form.get("title")):
        example = Example(
            text=form.get("text", "")[:MAX_TEXT],
            title=form.get("title", "")[:MAX_TEXT],
            on=Trigger("open" if form["on"] == "open" else "comment"),
            author=form["author"] if form["author"] in ROLES else "reporter",
            labels=tuple(filter(None, map(str.strip, form.get("labels", "").split(",")))),
        )
        explained = explain_example(found.rules, example)
        result |= {
            "plan": explained.plan,
            "readings": explained.readings,
            "title": list(explained.pieces(title=True)),
            "body": list(explained.pieces()),
        }
    return result
