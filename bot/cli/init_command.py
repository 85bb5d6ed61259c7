"""`followup init`"""

import re
import shlex
from pathlib import Path
from typing import Annotated

import typer

from bot.cli.configuration import DATA
from bot.cli.new_file import Force, check_folder, refuse_to_overwrite, write
from bot.cli.terminal import line
from bot.onboarding.fitting import fit, starter_for


def run(
    path: Annotated[Path, typer.Argument()] = Path("rules.yaml"),
    checkout: Annotated[
        Path | None,
        typer.Option("--from", metavar="DIR", help="Fit the rules to this checkout's issue forms."),
    ] = None,
    names: Annotated[
        list[str] | None,
        typer.Option("--name", help="What your package is called. Repeat it for other spellings."),
    ] = None,
    force: Force = False,
) -> None:
    """Write a rules file: one that suits any project, or one fitted to yours."""
    refuse_to_overwrite(path, force)
    starter = (DATA / "starter.yaml").read_text(encoding="utf-8")
    names = [name.strip() for name in names or ()]
    if not all(re.fullmatch(r"[^*\n]{1,99}\*?", name) for name in names):
        raise typer.BadParameter("give a short name, with `*` only at its end", param_hint="--name")
    if checkout is None and names:
        write(path, starter_for(starter, names))
        typer.echo(f"Wrote {path}. Next, run: followup check {path}")
        return
    if checkout is None:
        write(path, starter)
        typer.echo(f"Wrote {path}. Put your package's name in it, then run: followup check {path}")
        return
    text, notes = fit(check_folder(checkout), starter, names)
    write(path, text)
    for heading, items in (
        ("Found", notes.found),
        ("Guessed", notes.guessed),
        ("Not used", notes.unused),
    ):
        if items:
            line(heading, "bold")
            line("\n".join(f"  {item}" for item in items))
    rules = f"--rules {shlex.quote(str(path))}"
    line(f"Wrote {path}. Check the guesses, then see what it would say:")
    line(f"  followup demo {rules}")
    line(f"  GITHUB_TOKEN=… followup backtest {rules} --labels OWNER/REPO")
