"""`followup demo`"""

import asyncio
import tempfile
from functools import partial
from pathlib import Path
from secrets import token_hex

import click
import structlog
from rich.padding import Padding
from rich.panel import Panel

from bot.cli.configuration import environment, explaining_setup_faults, mxnet_rules
from bot.cli.demo_stories import Story, mxnet_stories, stories_from_examples, suggestions
from bot.cli.options import PATH, port_option
from bot.cli.serve_command import stop_signal
from bot.cli.terminal import line, out, plain, visible
from bot.console import mount
from bot.environment import Environment
from bot.model import Label
from bot.replay.review import counted, idle_notice
from bot.rules import RuleSet
from bot.sandbox import GitHub, Issue, Repo, serving
from bot.sandbox.site import PEOPLE
from bot.service.app import Service, running
from bot.service.settings import Settings

_MOST_EXAMPLES = 10
_MODEL_VARIABLES = [f"FOLLOWUP_LLM_{name}" for name in ("URL", "MODEL", "KEY", "KEY_FILE")]


@click.command()
@click.option("--web", is_flag=True, help="Keep running, with a page to write in.")
@click.option("--rules", type=PATH, help="Play these rules' examples, instead of MXNet's.")
@port_option
def run(web: bool, rules: Path | None, port: int) -> None:
    """Watch the real service talk to a stand-in for GitHub."""
    structlog.configure(wrapper_class=structlog.make_filtering_bound_logger("warning"))
    with tempfile.TemporaryDirectory() as folder, explaining_setup_faults():
        asyncio.run(_demo(Path(folder), rules, web, port))


async def _demo(folder: Path, rules: Path | None, web: bool, port: int) -> None:
    async with serving(GitHub(), port) as github:
        variables = github.environment() | {
            "FOLLOWUP_RULES": str(rules or mxnet_rules()),
            "DATABASE_URL": f"sqlite:///{folder / 'demo.db'}",
            "FOLLOWUP_CACHE": str(folder / "cache"),
            "PORT": "0",
            "FOLLOWUP_PACING": "off",
            "FOLLOWUP_CONSOLE_TOKEN": token_hex(16),
        }
        variables |= {name: environment().get(name) for name in _MODEL_VARIABLES}
        settings, door = Settings.read(Environment(variables)), token_hex(16)
        async with running(settings, extend=partial(mount, secret_door=door)) as service:
            github.app.webhook_url = f"{service.url}/webhook"
            loaded = service.repository_rules.server.rules
            labels = [name for name, _ in loaded.named_labels()]
            labels = list(dict.fromkeys([*labels, Label("Bug"), Label("Question")]))
            repo = github.create_repo("sandbox/project", labels, {PEOPLE["maintainer"]: "maintain"})
            if web and rules:
                github.open_issue(repo, PEOPLE["reporter"], "Try your rules", "Write below.")
                about = "Try them in a discussion", "Only rules with `kind: discussion` act here."
                github.open_issue(repo, PEOPLE["reporter"], *about, category="Q&A")
            elif rules:
                await _play_examples(github, service, repo, loaded)
            else:
                out.quiet = web
                for story in mxnet_stories():
                    if settings.llm or not story.needs_model:
                        await _play(github, service, repo, story, story.reporter)
                out.quiet = False
            if loaded.idle_without_model and not settings.llm:
                line(idle_notice(loaded.idle_without_model))
            if web:
                stop = stop_signal()
                github.suggestions = suggestions(loaded)
                github.console_url = f"{service.url}/console/login/{door}"
                line(f"Issue page: {github.site}/{repo.name}/issues/1")
                line(f"Console:    {service.url}/console/")
                line(f"Token:      {settings.console_token}")
                line("The rules file reloads when you save it. Ctrl-C stops.")
                await stop.wait()


async def _play(github: GitHub, service: Service, repo: Repo, story: Story, reporter: str) -> None:
    async def show_response(issue: Issue, reactions: list[str]) -> None:
        replies, labels = github.replies(issue), list(issue.labels)
        for _ in range(2):  # the App's own writes come back as webhooks
            await github.hooks.flush()
            await service.catch_up()
        _show_changes(github, issue, replies, labels, reactions)

    out.rule(plain(story.title, "bold"), align="left")
    line(story.shows, "dim")
    if story.files:
        github.push(repo, story.files)
    people = PEOPLE | {"reporter": reporter}
    issue: Issue | None = None
    for post in story.posts:
        ((role, text),) = post.items()
        out.print(Panel(plain(text.strip()), title=f"{people[role]} ({role})", title_align="left"))
        if issue:
            await show_response(issue, github.comment(issue, people[role], text).reactions)
        else:
            if story.labels:
                line(f"    It has the labels: {', '.join(story.labels)}", "dim")
            issue = github.open_issue(
                repo, people[role], story.title, text, labels=story.labels, category=story.category
            )
            await show_response(issue, issue.reactions)
    if issue and story.label_at_the_end:
        line(f"{people['maintainer']} (maintainer) adds the label {story.label_at_the_end}")
        github.label(issue, story.label_at_the_end, people["maintainer"])
        await show_response(issue, [])
    line()


async def _play_examples(github: GitHub, service: Service, repo: Repo, rules: RuleSet) -> None:
    stories = stories_from_examples(rules, has_model=bool(service.context.settings.llm))[
        :_MOST_EXAMPLES
    ]
    for number, story in enumerate(stories, 1):
        await _play(github, service, repo, story, f"newcomer{number}")  # so nobody is a regular
    if left_out := len(rules.rules) - len(stories):
        line(
            f"Not shown: {counted(left_out, 'rule')}. The demo plays up to {_MOST_EXAMPLES} that "
            "are live, act at once and have examples. To try the others, add --web."
        )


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
