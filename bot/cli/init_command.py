"""`followup init`"""

from pathlib import Path
from typing import Annotated

import typer

from bot.cli.configuration import DATA
from bot.cli.new_file import Force, check_folder, refuse_to_overwrite, write
from bot.cli.terminal import line
from bot.onboarding.fitting import fit


def run(
    path: Annotated[Path, typer.Argument()] = Path("rules.yaml"),
    checkout: Annotated[
        Path | None,
        typer.Option("--from", metavar="DIR", help="Fit the rules to this checkout's issue forms."),
    ] = None,
    force: Force = False,
) -> None:
    """Write a rules file: one that suits any project, or one fitted to yours."""
    refuse_to_overwrite(path, force)
    starter = (DATA / "starter.yaml").read_text(encoding="utf-8")
    if checkout is None:
        write(path, starter)
        typer.echo(f"Wrote {path}. Put your package's name in it, then run: followup check {path}")
        return
    text, notes = fit(check_folder(checkout), starter)
    write(path, text)
    for heading, items in (
        ("Found", notes.found),
        ("Guessed", notes.guessed),
        ("Not used", notes.unused),
    ):
        if items:
            line(heading, "bold")
            line("\n".join(f"  {item}" for item in items))
    line(f"Wrote {path}. Check the guesses, then try: followup backtest OWNER/REPO --rules {path}")
