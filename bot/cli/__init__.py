"""The `followup` command. Each subcommand is `run` in `NAME_command.py`."""

import signal
import sys
from importlib import import_module
from io import TextIOWrapper
from typing import Any

import click

from bot.model.errors import GitHubError
from bot.rules import RulesError

COMMANDS = (
    "serve",
    "run",
    "demo",
    "init",
    "import",
    "check",
    "explain",
    "backtest",
    "setup",
    "doctor",
    "deliveries",
)


class Failure(Exception):
    """Ends the command with this message and exit status 1."""


class _Commands(click.Group):
    """Only the chosen command is imported, which makes the short ones start much faster."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(f"bot.cli.{cmd_name}_command").run if cmd_name in COMMANDS else None

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:
            sys.exit(128 + signal.SIGINT)  # as shells expect; click would exit with 1


@click.group(cls=_Commands, context_settings={"max_content_width": 100})
@click.version_option(package_name="followup-bot", message="followup %(version)s")
def _followup() -> None:
    """Read issue comments, and follow up with a reply or labels."""


def main() -> None:
    if isinstance(sys.stdout, TextIOWrapper):  # its encoding may lack a user's characters
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        _followup(prog_name="followup")
    except (Failure, RulesError, GitHubError) as error:
        sys.exit(str(error))
    except OSError as error:
        sys.exit(f"{error.filename}: {error.strerror}" if error.filename else str(error))
