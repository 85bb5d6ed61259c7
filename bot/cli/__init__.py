"""The `followup` command. Each subcommand is the function `run` in `NAME_command.py`."""

import sys
from importlib import import_module, metadata
from io import TextIOWrapper
from typing import Annotated

import typer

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


def _show_version(asked: bool) -> None:
    if asked:
        typer.echo(f"followup {metadata.version('followup-bot')}")
        raise typer.Exit


def _followup(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Print the version.")
    ] = False,
) -> None:
    """Read issue comments, and follow up with a reply or labels."""


def main() -> None:
    if isinstance(sys.stdout, TextIOWrapper):  # its encoding may lack a user's characters
        sys.stdout.reconfigure(errors="backslashreplace")
    app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)
    app.callback()(_followup)
    # Only the chosen command is imported, which makes the short ones start much faster.
    for name in [name for name in sys.argv[1:2] if name in COMMANDS] or COMMANDS:
        app.command(name)(import_module(f"bot.cli.{name}_command").run)
    try:
        app(prog_name="followup")
    except (Failure, RulesError, GitHubError) as error:
        sys.exit(str(error))
    except OSError as error:
        sys.exit(f"{error.filename}: {error.strerror}" if error.filename else str(error))
