"""`followup demo`"""

import asyncio
import tempfile
from functools import partial
from itertools import islice
from pathlib import Path
from secrets import token_hex
from typing import Annotated

import structlog
import typer
import yaml
from rich.padding import Padding
from rich.panel import Panel

from bot.cli.configuration import DATA, explaining_setup_faults, mxnet_rules
from bot.cli.serve_command import stop_signal
from bot.cli.terminal import line, out, plain, visible
from bot.console import mount
from bot.environment import Environment
from bot.model import Label
from bot.rules import RuleSet
from bot.sandbox import GitHub, Issue, Repo, serving
from bot.sandbox.site import PEOPLE
from bot.service.app import Service, running
from bot.service.settings import Settings


def run(
    web: Annotated[
        bool, typer.Option("--web", help="Keep running, with a page to write in.")
    ] = False,
    rules: Annotated[Path | None, typer.Option(help="Your own rules, instead of MXNet's.")] = None,
    port: Annotated[int, typer.Option(help="The page's port on loopback; 0 picks one.")] = 0,
) -> None:
    """Run the real service against a stand-in for GitHub, and show the conversations."""
    structlog.configure(wrapper_class=structlog.make_filtering_bound_logger("warning"))
    with tempfile.TemporaryDirectory() as folder, explaining_setup_faults():
        asyncio.run(_demo(Path(folder), rules, web, port))


async def _demo(folder: Path, rules: Path | None, web: bool, port: int) -> None:
    async with serving(GitHub(), port) as github:
        variables = github.environment() | {
            "FOLLOWUP_RULES": str(rules or mxnet_rules()),
            "DATABASE_URL": f"sqlite:///{folder / 'demo.db'}",
            "PORT": "0",
            "FOLLOWUP_PACING": "off",
            "FOLLOWUP_CONSOLE_TOKEN": token_hex(16),
        }
        settings, door = Settings.read(Environment(variables)), token_hex(16)
        async with running(settings, extend=partial(mount, secret_door=door)) as service:
            github.app.webhook_url = f"{service.url}/webhook"
            labels = [name for name, _ in service.repository_rules.server.rules.named_labels()]
            labels = list(dict.fromkeys([*labels, Label("Bug"), Label("Question")]))
            repo = github.create_repo("sandbox/project", labels, {PEOPLE["maintainer"]: "maintain"})
            if web and rules:
                github.open_issue(repo, PEOPLE["reporter"], "Try your rules", "Write below.")
            else:
                out.quiet = web
                await _play(github, service, repo, captions=not rules)
                out.quiet = False
            if web:
                stop = stop_signal()
                github.suggestions = _suggestions(service.repository_rules.server.rules)
                github.console_url = f"{service.url}/console/login/{door}"
                line(f"Issue page: {github.site}/{repo.name}/issues/1")
                line(f"Console:    {service.url}/console/")
                line(f"Token:      {settings.console_token}")
                line("The rules file reloads when you save it. Ctrl-C stops.")
                await stop.wait()


def _suggestions(rules: RuleSet) -> list[tuple[str, str]]:
    """Texts from the rules' own examples, each with who writes it."""
    found: list[tuple[str, str]] = []
    for rule in (rule for rule in rules.rules.values() if rule.mode == "live" and not rule.wait):
        plain_comments = (
            (example.author, example.text)
            for example in rule.examples
            if example.fires and example.on.kind == "comment" and example.author in PEOPLE
            if not (example.title or example.labels)
        )
        found += islice(plain_comments, 1)
    return [*found[:6], ("reporter", "/followup mute")]


async def _play(github: GitHub, service: Service, repo: Repo, *, captions: bool) -> None:
    for story in yaml.safe_load((DATA / "demo.yaml").read_text(encoding="utf-8")):
        out.rule(plain(story["title"], "bold"), align="left")
        if captions:  # they tell what MXNet's rules do
            line(story["shows"], "dim")
        issue: Issue | None = None
        for post in story["posts"]:
            ((role, text),) = post.items()
            replies = github.replies(issue) if issue else []
            labels = list(issue.labels) if issue else []
            if issue:
                reactions = github.comment(issue, PEOPLE[role], text).reactions
            else:
                issue = github.open_issue(repo, PEOPLE[role], story["title"], text)
                reactions = issue.reactions
            out.print(
                Panel(plain(text.strip()), title=f"{PEOPLE[role]} ({role})", title_align="left")
            )
            for _ in range(2):  # the App's own writes come back as webhooks
                await github.hooks.flush()
                await service.catch_up()
            _show_changes(github, issue, replies, labels, reactions)
        line()


def _show_changes(
    github: GitHub, issue: Issue, replies: list[str], labels: list[str], reactions: list[str]
) -> None:
    name = github.app.login
    for position, reply in enumerate(github.replies(issue)):
        if reply not in replies:
            title = plain(f"{name} {'edits its comment' if position < len(replies) else 'replies'}")
            panel = Panel(visible(reply), title=title, title_align="left", border_style="green")
            out.print(Padding(panel, (0, 0, 0, 4)))
    for label in dict.fromkeys(labels + issue.labels):
        if (label in labels) != (label in issue.labels):
            line(
                f"    {name} {'removes' if label in labels else 'adds'} the label {label}", "green"
            )
    if reactions:
        line(f"    {name} reacts with {', '.join(reactions)}", "green")
    elif (replies, labels) == (github.replies(issue), issue.labels):
        line(f"    {name} stays quiet", "dim")
