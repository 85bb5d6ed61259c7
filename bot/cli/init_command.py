"""`followup init`"""

import re
import shlex
from collections.abc import Sequence
from pathlib import Path

import click

from bot.cli.configuration import DATA
from bot.cli.new_file import check_folder, refuse_to_overwrite, write
from bot.cli.options import PATH, force_option
from bot.cli.terminal import line
from bot.onboarding.fitting import fit, starter_for


@click.command()
@click.argument("path", metavar="[FILE]", type=PATH, default="rules.yaml")
@click.option(
    "--from", "checkout", metavar="DIR", type=PATH, help="Fit the rules to this checkout."
)
@click.option("--name", "names", multiple=True, help="Your package's name. Repeat it for others.")
@force_option
def run(path: Path, checkout: Path | None, names: Sequence[str], force: bool) -> None:
    """Write a rules file for any project, or fitted to yours."""
    refuse_to_overwrite(path, force)
    starter = (DATA / "starter.yaml").read_text(encoding="utf-8")
    names = [name.strip() for name in names]
    if not all(re.fullmatch(r"[^*\n]{1,99}\*?", name) for name in names):
        raise click.BadParameter("give a short name, with `*` only at its end", param_hint="--name")
    if checkout is None and names:
        write(path, starter_for(starter, names))
        click.echo(f"Wrote {path}. Next, run: followup check {path}")
        return
    if checkout is None:
        write(path, starter)
        click.echo(f"Wrote {path}. Put your package's name in it, then run: followup check {path}")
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
