"""The Playground page. It only simulates: nothing here can write to GitHub."""

import json
from functools import partial
from time import monotonic
from typing import Any

from aiohttp import web

from bot.console.live_advisers import live_advisers
from bot.console.rendering import SERVICE, asked, known_repositories, render, repository_named
from bot.github.wire import MAX_TEXT
from bot.model import Repository, StoredFile
from bot.model.conversation import KIND_NAMES
from bot.model.errors import GitHubError
from bot.model.questions import NoModel
from bot.model.releases import version_in
from bot.replay import highlights
from bot.replay.advisers import Advisers
from bot.replay.explain import Explanation, explain_any_wait, explain_example, why_no_wait
from bot.replay.reasons import reasons
from bot.replay.review import review
from bot.repositories.inheritance import parse
from bot.rules import Example, RulesError, RuleSet, RulesFile, Trigger
from bot.rules.example_reader import ROLES
from bot.rules.triggers import MOST_IDLE_DAYS, parse_duration
from bot.service.app import Service

routes = web.RouteTableDef()

_SECONDS = 5
_FILE = "followup.yaml"
_EVENTS = {
    "comment": "new comment",
    "open": "newly opened",
    "edit": "edited",
    "label": "label set",
    "unlabel": "label removed",
    "type": "type set",
    "close": "closed",
    "reopen": "reopened",
    "clock": "a clock comes due",
}
_BLANK = {"author": "reporter", "on": "comment", "kind": "issue", "after": "7d"}


@routes.get("/playground")
@routes.post("/playground")
async def show(request: web.Request) -> web.Response:
    service = request.app[SERVICE]
    sources = await _sources(service, asked(request, "repository"))
    content = sources[0].content if sources else service.repository_rules.server.content
    form = _BLANK | {"searched": asked(request, "repository")}
    form |= {"rules": content.decode(json.detect_encoding(content))}
    form |= {name: str(value) for name, value in (await request.post()).items()}
    known = await known_repositories(service)
    try:
        advisers = await _advisers(service, form, known)
    except GitHubError as error:
        result: dict[str, Any] = {"hint": f"That repository cannot be searched: {error}"}
    else:
        # A replay that waits for the model does not hold up those of what is being typed.
        turn = "console, consulting" if "consult" in form else "console"
        trying = partial(_try, service, sources[1:], form, advisers)
        result = await service.context.cpu_pool.run(turn, trying)
    name = "result" if "fragment" in request.query else "playground"
    result |= {"roles": ROLES, "events": _EVENTS, "kinds": KIND_NAMES}
    result["repositories"] = sorted(repository.name for repository in known)
    return render(request, name, form=form, own_file=_FILE, **result)


async def _advisers(service: Service, form: dict[str, str], known: list[Repository]) -> Advisers:
    """Calls cost money and quota, so they are made on request, and not at each keystroke."""
    if "consult" not in form:
        return Advisers(picker=NoModel("here it is asked only when you press “Search and ask”"))
    searched = await repository_named(service, form.get("searched", ""), known)
    return await live_advisers(service, searched)


async def _sources(service: Service, name: str) -> tuple[StoredFile, ...]:
    repository = name and await repository_named(service, name, await known_repositories(service))
    if not repository:
        return ()
    return (await service.repository_rules.stored(repository)).rulebook.sources or ()


def _try(
    service: Service, ancestors: tuple[StoredFile, ...], form: dict[str, str], advisers: Advisers
) -> dict[str, Any]:
    try:
        files = [RulesFile(form["rules"], _FILE)]
        for source in ancestors:
            if files[-1].extends.casefold() == source.repository.casefold():
                files.append(parse(source))
    except RulesError as error:
        return {"faults": error.faults}
    if files[-1].extends == "default":
        files.append(service.repository_rules.server.file())
    deadline = monotonic() + _SECONDS
    found = review(files, lambda: monotonic() > deadline)
    result: dict[str, Any] = {
        "faults": found.faults,
        "warnings": found.warnings,
        "summary": found.summary,
    }
    result["can_consult"] = bool(found.rules and found.rules.can_consult)
    has_input = form.get("text") or form.get("title") or form["on"] not in ("comment", "open")
    return result | (_explained(found.rules, form, advisers) if found.rules and has_input else {})


def _explained(rules: RuleSet, form: dict[str, str], advisers: Advisers) -> dict[str, Any]:
    example, kind = _example(form), form["on"]
    if kind in ("label", "unlabel", "type") and not example.on.label:
        return {"hint": f"Name the {kind.removeprefix('un')}."}
    if example.latest and not version_in(example.latest):
        return {"hint": "Give the latest release as a version, such as 2.4.1."}
    if kind != "clock":
        return _shown(explain_example(rules, example, advisers))
    try:
        wait = parse_duration(form["after"], MOST_IDLE_DAYS)
    except ValueError as error:
        return {"hint": f"After: {error}."}
    label = form.get("label", "").strip()
    if not (found := explain_any_wait(rules, example, label, wait, advisers)):
        causes = reasons(why_no_wait(rules, example, label))
        sentences = [f"No clock comes due within {form['after']}."]
        sentences += [f"{cause.rules}: {cause.why}." for cause in causes]
        if not label and any(on.label for rule in rules.clock_rules for on in rule.on):
            sentences.append("For a wait on a label, name that label.")
        return {"hint": " ".join(sentences)}
    start, explained = found
    return _shown(explained) | {"due": explained.event.at, "started": f", counted from {start}"}


def _example(form: dict[str, str]) -> Example:
    kind: Any = form["on"] if form["on"] in _EVENTS and form["on"] != "clock" else "comment"
    thread_kind: Any = form["kind"] if form["kind"] in KIND_NAMES else "issue"
    label, issue_type = form.get("label", "").strip(), form.get("type", "").strip()
    is_discussion = thread_kind == "discussion"
    return Example(
        text=form.get("text", "")[:MAX_TEXT],
        title=form.get("title", "")[:MAX_TEXT],
        on=Trigger(kind, {"label": label, "unlabel": label, "type": issue_type}.get(kind, "")),
        author=form["author"] if form["author"] in ROLES else "reporter",
        labels=tuple(filter(None, map(str.strip, form.get("labels", "").split(",")))),
        kind=thread_kind,
        type=issue_type if thread_kind == "issue" else "",
        category=form.get("category", "").strip() if is_discussion else "",
        answered=is_discussion and form.get("answered") == "yes",
        latest=form.get("latest", "").strip()[:100],
    )


def _shown(explained: Explanation) -> dict[str, Any]:
    document, trace = explained.document, explained.plan.trace
    return {
        "plan": explained.plan,
        "consultations": explained.consultations,
        "due": None,
        "readings": explained.readings,
        "title": list(highlights.pieces(document, trace, title=True)),
        "body": list(highlights.pieces(document, trace)),
        "lines": reasons(trace, document),
    }
