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
    parents: Parents = None,
) -> None:
    """Validate a rules file and run its examples. Exits with 1 on any fault."""
    try:
        found = review(rules_files(rules, parents))
    except RulesError as error:
        found = Review(error.faults, None)
    for fault in found.faults:
        typer.echo(
            _annotation(fault) if form is Format.GITHUB else " ".join(str(fault).split("\n"))
        )
    typer.echo(f"{rules or environment().rules}: {found.summary}")
    raise typer.Exit(1 if found.faults else 0)


def _annotation(fault: Fault) -> str:
    def escaped(text: str, special: str = "") -> str:
        return "".join(f"%{ord(c):02X}" if c in "%\r\n" + special else c for c in text)

    place = f"file={escaped(fault.at.file, ':,')},line={fault.at.line},col={fault.at.column}"
    return f"::error {place}::{escaped(fault.message)}"
