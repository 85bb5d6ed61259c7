"""The `followup` command. Each subcommand is a module here, with a function `run`."""

import sys
from importlib import import_module

import typer

from bot.github.errors import GitHubError
from bot.rules import RulesError

COMMANDS = (
    "serve",
    "demo",
    "init",
    "check",
    "explain",
    "backtest",
    "setup",
    "doctor",
    "deliveries",
)


class Failure(Exception):
    """Ends the command with this message and exit status 1."""


def main() -> None:
    app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)
    app.callback(help="Read issue comments, and follow up with a reply or labels.")(lambda: None)
    # Only the chosen command is imported, which keeps `serve` small.
    for name in [name for name in sys.argv[1:2] if name in COMMANDS] or COMMANDS:
        app.command(name)(import_module(f"bot.cli.{name}").run)
    try:
        app(prog_name="followup")
    except (Failure, RulesError, GitHubError) as error:
        sys.exit(str(error))
    except OSError as error:
        sys.exit(f"{error.filename}: {error.strerror}" if error.filename else str(error))
