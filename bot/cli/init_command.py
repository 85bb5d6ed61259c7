"""`followup init`"""

from pathlib import Path
from typing import Annotated

import typer

from bot.cli import Failure
from bot.cli.configuration import DATA


def run(
    path: Annotated[Path, typer.Argument()] = Path("rules.yaml"),
    force: Annotated[bool, typer.Option("--force", help="Replace an existing file.")] = False,
) -> None:
    """Write a starter rules file that suits any project."""
    if path.exists() and not force:
        raise Failure(f"{path} exists. Name another file, or replace it with --force.")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes((DATA / "starter.yaml").read_bytes())
    typer.echo(f"Wrote {path}. Put your package's name in it, then run: followup check {path}")
