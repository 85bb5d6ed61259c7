"""`followup check`"""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from bot.cli.configuration import Parents, environment, rules_files
from bot.replay.review import Review, review
from bot.rules import Fault, RulesError


class Format(StrEnum):
    TEXT = "text"
    GITHUB = "github"


def run(
    rules: Annotated[Path | None, typer.Argument(show_default="rules.yaml")] = None,
    form: Annotated[
        Format, typer.Option("--format", help="github prints annotations for a workflow.")
    ] = Format.TEXT,
    strict: Annotated[bool, typer.Option("--strict", help="Fail on warnings too.")] = False,
    parents: Parents = None,
) -> None:
    """Validate a rules file and run its examples. Exits with 1 on any fault."""
    lacks_parent = False
    try:
        files = rules_files(rules, parents)
        found, lacks_parent = review(files), files[-1].is_detached
    except RulesError as error:
        found = Review(error.faults, None)
    for level, problems in (("error", found.faults), ("warning", found.warnings)):
        for problem in problems:
            typer.echo(
                _annotation(problem, level) if form is Format.GITHUB else _line(problem, level)
            )
    typer.echo(f"{rules or environment().rules}: {found.summary}")
    has_warned = found.warnings or lacks_parent
    raise typer.Exit(1 if found.faults or (strict and has_warned) else 0)


def _line(fault: Fault, level: str) -> str:
    prefix = "warning: " if level == "warning" else ""
    return f"{fault.at}: {prefix}{fault.message}".replace("\n", " ")


def _annotation(fault: Fault, level: str) -> str:
    def escaped(text: str, special: str = "") -> str:
        return "".join(f"%{ord(c):02X}" if c in "%\r\n" + special else c for c in text)

    place = f"file={escaped(fault.at.file, ':,')},line={fault.at.line},col={fault.at.column}"
    return f"::{level} {place}::{escaped(fault.message)}"
