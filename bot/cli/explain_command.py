"""`followup explain`"""

import asyncio
import json
import os
import re
import sys
from collections.abc import Sequence
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import Any

import click
from bs4.dammit import UnicodeDammit
from click.core import ParameterSource

from bot.cli import Failure, explain_output, past_thread
from bot.cli.configuration import load
from bot.cli.export_file import histories_in, warn_of_missing_docs
from bot.cli.model_calls import direct_picker
from bot.cli.options import PATH, docs_option, latest_option, parents_option, rules_option
from bot.cli.past_thread import Address
from bot.cli.terminal import err
from bot.github import webhooks, wire
from bot.model import Access, Repository
from bot.model.questions import NO_MODEL, Picker
from bot.replay.advisers import Advisers
from bot.replay.explain import Explanation, explain_event, explain_example, explain_post
from bot.replay.finders import Archive, archive_of
from bot.rules import Example, RuleSet, Trigger
from bot.rules.conditions.people import HasRole, Replied
from bot.rules.conditions.thread import Kind
from bot.rules.example_reader import ROLES
from bot.rules.triggers import MOST_IDLE_DAYS, NAMED_TRIGGERS, PLAIN_TRIGGERS, parse_duration

_URL = re.compile(
    r"""
    https?:// [^/]+ / (?P<repository> [\w.-]+/[\w.-]+ )
    / (?P<kind> issues | pull | discussions ) / (?P<number> \d+ ) [^\#]*
    (?: \# (?:issue|discussion) comment- (?P<comment> \d+ ) | \#.* )?
    """,
    re.VERBOSE,
)
_PAYLOAD = re.compile(
    r'\s*\{(?=.*"action"\s*:)(?=.*"(?:issue|pull_request|discussion)"\s*:)', re.DOTALL
)
_TRIGGERS = f"{', '.join(PLAIN_TRIGGERS)}, label:NAME, unlabel:NAME, type:NAME or idle:30d"
_LARGEST_INPUT = 1_500_000  # bytes


@click.command()
@click.argument("inputs", metavar="INPUT...", nargs=-1, required=True)
@rules_option
@click.option("--json", "as_json", is_flag=True, help="Print a JSON line for each input.")
@click.option("--on", default="comment", help=f"The event: {_TRIGGERS}.")
@click.option("--author", default="reporter", help=f"Who acts: {', '.join(ROLES)} or @login.")
@click.option("--title", default="", help="The thread's title.")
@click.option("--label", "labels", multiple=True, help="A label that the thread has.")
@click.option(
    "--replied", type=click.Choice(Replied.ROLES), multiple=True, help="Who has commented."
)
@click.option("--role", default="", help=f"The author's: {', '.join(HasRole.ROLES)}.")
@click.option("--assignee", "assignees", multiple=True, help="An assignee of the thread.")
@click.option("--milestone", default="", help="The thread's milestone.")
@click.option("--type", default="", help="The issue's type.")
@click.option("--kind", type=click.Choice(Kind.KINDS), help="The thread's, if not an issue.")
@click.option("--category", default="", help="The category, which makes it a discussion.")
@click.option("--answered", is_flag=True, help="It is a discussion with an accepted answer.")
@latest_option
@click.option("--history", type=PATH, metavar="EXPORT", help="The threads that are searched.")
@docs_option
@parents_option
def run(
    inputs: Sequence[str],
    rules: Path | None,
    as_json: bool,
    history: Path | None,
    docs: Path | None,
    parents: Sequence[Path],
    **setting: Any,
) -> None:
    """Show what would happen, and why.

    An INPUT is a text file, -, a webhook payload or an issue's URL. A text is a new comment by the
    reporter of an empty issue, unless the options say otherwise.
    """
    setting["on"] = _trigger(setting["on"])
    if setting["author"] not in ROLES and not re.fullmatch(r"@\S+", setting["author"]):
        raise click.BadParameter(f"use {', '.join(ROLES)} or @login", param_hint="--author")
    if setting["kind"] not in (None, "discussion") and (setting["category"] or setting["answered"]):
        raise click.UsageError("only a discussion has --category or --answered")
    setting["kind"] = setting["kind"] or "issue"
    if setting["role"] not in ("", *HasRole.ROLES):
        raise click.BadParameter(f"use {', '.join(HasRole.ROLES)}", param_hint="--role")
    loaded = load(rules, parents)
    warn_of_missing_docs(loaded, docs)
    picker = direct_picker() if loaded.model_rules else NO_MODEL
    with histories_in(history) as histories, archive_of(histories, docs) as archive:
        for source in inputs:
            explained, is_bare_text = _explain(loaded, source, setting, archive, picker)
            if not is_bare_text and (flags := _flags_for_texts(setting)):
                err.print(f"Not used for an address or a payload: {', '.join(flags)}.")
            if as_json:
                click.echo(json.dumps({"input": source, **explained.as_json()}))
            else:
                explain_output.show(source, explained, is_bare_text=is_bare_text)
            fired = explained.plan.fired + explained.plan.shadow_fired
            shown = {name for rule in fired for name in loaded.rules[rule].shown_hits}
            if not picker.why_idle and any("answered_in" in s.why for s in explained.plan.trace):
                shown |= {"similar", "similar_docs"}
            if "similar" in shown and not history:
                err.print("No threads were searched; name an export with --history.")
            if "similar_docs" in shown and not docs:
                err.print("No docs were searched; name a checkout with --docs.")


def _trigger(text: str) -> Trigger:
    kind: Any
    kind, _, label = (part.strip() for part in text.strip("{}").partition(":"))
    if kind == "idle":
        with suppress(ValueError):
            return Trigger(kind, seconds=parse_duration(label, MOST_IDLE_DAYS))
    elif kind in (NAMED_TRIGGERS if label else PLAIN_TRIGGERS):
        return Trigger(kind, label)
    raise click.BadParameter(f"use {_TRIGGERS}", param_hint="--on")


def _explain(
    rules: RuleSet, source: str, setting: dict[str, Any], archive: Archive, picker: Picker
) -> tuple[Explanation, bool]:
    """It also returns whether the source is a bare text, and not an address or a payload."""
    if url := _URL.fullmatch(source):
        return _explain_address(rules, url, setting, archive, picker), False
    text = _read(source)
    if _PAYLOAD.match(text):
        return _explain_payload(rules, source, text, setting, archive, picker), False
    if len(text) > wire.MAX_TEXT:
        raise Failure(f"{source}: a post on GitHub has at most {wire.MAX_TEXT:,} characters")
    advisers = Advisers(archive.finder_for_new_thread(), picker)
    return explain_example(rules, Example(text=text, **setting), advisers), True


def _read(source: str) -> str:
    if source.startswith(("https://", "http://")):
        raise Failure(f"{source}: not the address of a thread or of a comment")
    if " " in source and not os.path.exists(source):  # noqa: PTH110 (Path raises on a long name)
        raise Failure(f"{source}: no such file; to explain a text, pipe it in and give -")
    with nullcontext(sys.stdin.buffer) if source == "-" else Path(source).open("rb") as file:
        content = file.read(_LARGEST_INPUT + 1)
    if len(content) > _LARGEST_INPUT:
        raise Failure(f"{source}: this is over the limit of 1.5 MB")
    return UnicodeDammit(content, [json.detect_encoding(content), "cp1252"]).unicode_markup or ""


def _explain_address(
    rules: RuleSet, url: re.Match[str], setting: dict[str, Any], archive: Archive, picker: Picker
) -> Explanation:
    name, comment_id = url["repository"], int(url["comment"] or 0)
    address = Address(name, int(url["number"]), url["kind"] == "discussions", comment_id)
    past = asyncio.run(past_thread.fetch(address, rules))
    if setting["role"]:
        past.roles[past.writer.login] = Access[setting["role"].upper()]
    advisers = Advisers(archive.finder(past.history.repository_url), picker)
    if explained := explain_post(
        rules, past, Repository(0, name), comment_id, setting["latest"], advisers
    ):
        return explained
    raise Failure(f"{url[0]}: the thread has no such comment")


def _explain_payload(
    rules: RuleSet,
    source: str,
    text: str,
    setting: dict[str, Any],
    archive: Archive,
    picker: Picker,
) -> Explanation:
    try:
        event, by_maintainer = webhooks.parse_saved(text.encode())
    except webhooks.Malformed as error:
        raise Failure(f"{source}: this webhook payload cannot be explained: {error}") from None
    role = setting["role"] or ("write" if by_maintainer else "read")
    advisers = Advisers(archive.finder(wire.repository_url(event.thread.url)), picker)
    return explain_event(rules, event, Access[role.upper()], setting["latest"], advisers)


def _flags_for_texts(setting: dict[str, Any]) -> list[str]:
    """Those that were given, and that an address or a payload has no use for."""
    context = click.get_current_context()
    return [
        option.opts[0]
        for option in context.command.params
        if option.name in setting.keys() - {"role", "latest"}
        if context.get_parameter_source(option.name) is ParameterSource.COMMANDLINE
    ]
