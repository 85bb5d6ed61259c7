"""`followup explain`"""

import asyncio
import json
import os
import re
import sys
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import Annotated, Any

import typer
from bs4.dammit import UnicodeDammit

from bot.cli import Failure, explain_output
from bot.cli.configuration import Parents, RulesOption, load
from bot.cli.remote import reading
from bot.github import webhooks, wire
from bot.model import Repository, Thread
from bot.model.queries import REGULAR_AFTER
from bot.model.releases import version_in
from bot.replay.explain import Explanation, explain_event, explain_example, explain_post
from bot.replay.history import History
from bot.replay.regulars import Regulars
from bot.rules import Example, RuleSet, Trigger
from bot.rules.conditions.people import HasRole, Replied
from bot.rules.example_reader import ROLES
from bot.rules.triggers import MOST_IDLE_DAYS, PLAIN_TRIGGERS, parse_duration

_URL = re.compile(
    r"https?://[^/]+/([\w.-]+/[\w.-]+)/(?:issues|pull)/(\d+)[^#]*(?:#issuecomment-(\d+)|#.*)?"
)
_LARGEST_INPUT = 1_500_000  # bytes


def run(
    inputs: Annotated[
        list[str],
        typer.Argument(
            metavar="INPUT...", help="A text file, -, a webhook payload or an issue URL."
        ),
    ],
    rules: RulesOption = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print a JSON line per input.")] = False,
    on: Annotated[
        str,
        typer.Option(
            help="comment, open, edit, close, reopen, label:NAME, unlabel:NAME or idle:30d."
        ),
    ] = "comment",
    author: Annotated[
        str, typer.Option(help="reporter, maintainer, regular, bystander or @login.")
    ] = "reporter",
    title: Annotated[str, typer.Option(help="The thread's title.")] = "",
    label: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A label that the thread has.")
    ] = None,
    replied: Annotated[
        list[str] | None,
        typer.Option(metavar="WHO", help="reporter, maintainer or bystander has commented."),
    ] = None,
    role: Annotated[str, typer.Option(help="The author's: triage, write, maintain or admin.")] = "",
    assignee: Annotated[
        list[str] | None, typer.Option(metavar="LOGIN", help="An assignee of the thread.")
    ] = None,
    milestone: Annotated[str, typer.Option(help="The thread's milestone.")] = "",
    latest: Annotated[str, typer.Option(metavar="VERSION", help="The latest release.")] = "",
    parents: Parents = None,
) -> None:
    """Show what would happen and why. A text is a new comment by the reporter of an empty issue."""
    if author not in ROLES and not re.fullmatch(r"@\S+", author):
        raise typer.BadParameter(f"use {', '.join(ROLES)} or @login", param_hint="--author")
    setting = {"on": _trigger(on), "author": author, "title": title, "labels": tuple(label or ())}
    if not set(replied or ()) <= set(Replied.ROLES):
        raise typer.BadParameter(f"use {', '.join(Replied.ROLES)}", param_hint="--replied")
    if role and role not in HasRole.ROLES:
        raise typer.BadParameter(f"use {', '.join(HasRole.ROLES)}", param_hint="--role")
    if latest and not version_in(latest):
        raise typer.BadParameter("give a version, such as 2.4.1", param_hint="--latest")
    setting |= {"replied": tuple(replied or ()), "assignees": tuple(assignee or ())}
    setting |= {"role": role, "milestone": milestone, "latest": latest}
    loaded = load(rules, parents)
    for source in inputs:
        explained = _explain(loaded, source, setting)
        if as_json:
            typer.echo(json.dumps({"input": source, **explained.as_json()}))
        else:
            explain_output.show(source, explained)


def _trigger(text: str) -> Trigger:
    kind: Any
    kind, _, label = (part.strip() for part in text.strip("{}").partition(":"))
    if kind == "idle":
        with suppress(ValueError):
            return Trigger(kind, seconds=parse_duration(label, MOST_IDLE_DAYS))
    elif kind in (("label", "unlabel") if label else PLAIN_TRIGGERS):
        return Trigger(kind, label)
    choices = ", ".join(PLAIN_TRIGGERS)
    raise typer.BadParameter(
        f"use {choices}, label:NAME, unlabel:NAME or idle:30d", param_hint="--on"
    )


def _explain(rules: RuleSet, source: str, setting: dict[str, Any]) -> Explanation:
    if url := _URL.fullmatch(source):
        comment_id = int(url[3] or 0)
        history, regulars = asyncio.run(_fetch(rules, url[1], int(url[2]), comment_id))
        if explained := explain_post(
            rules, history, Repository(0, url[1]), comment_id, regulars, setting["latest"]
        ):
            return explained
        raise Failure(f"{source}: the thread has no such comment")
    if source.startswith(("https://", "http://")):
        raise Failure(f"{source}: not the address of an issue, a pull request or a comment")
    if " " in source and not os.path.exists(source):  # noqa: PTH110 (Path raises on a long name)
        raise Failure(f"{source}: no such file; to explain a text, pipe it in and give -")
    with nullcontext(sys.stdin.buffer) if source == "-" else Path(source).open("rb") as file:
        content = file.read(_LARGEST_INPUT + 1)
    if len(content) > _LARGEST_INPUT:
        raise Failure(f"{source}: this is over the limit of 1.5 MB")
    text = UnicodeDammit(content, [json.detect_encoding(content), "cp1252"]).unicode_markup or ""
    if not re.match(r'\s*\{(?=.*"action"\s*:)(?=.*"(?:issue|pull_request)"\s*:)', text, re.DOTALL):
        if len(text) > wire.MAX_TEXT:
            raise Failure(f"{source}: a post on GitHub has at most {wire.MAX_TEXT:,} characters")
        return explain_example(rules, Example(text=text, **setting))
    try:
        event, by_maintainer = webhooks.parse_saved(text.encode())
    except webhooks.Malformed as error:
        raise Failure(f"{source}: this webhook payload cannot be explained: {error}") from None
    return explain_event(rules, event, by_maintainer=by_maintainer, latest=setting["latest"])


async def _fetch(
    rules: RuleSet, repository: str, number: int, comment_id: int
) -> tuple[History, Regulars]:
    async with reading(repository) as reads:
        issue = await reads.issue(number)
        history = History.of(issue, [comment async for comment in reads.comments(number)])
        commenters = [comment.author for comment in history.comments if comment.id == comment_id]
        regulars = Regulars()
        for person in (*commenters, history.thread.reporter):
            if rules.reads_regulars and person.login:
                for earlier in await reads.first_threads_by(person.login, REGULAR_AFTER):
                    regulars.add(Thread(earlier, reporter=person))
        return history, regulars
