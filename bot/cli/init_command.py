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
from bot.onboarding.fitting import fit
from bot.onboarding.starter import LABEL, Starter


@click.command()
@click.argument("path", metavar="[FILE]", type=PATH, default="rules.yaml")
@click.option(
    "--from", "checkout", metavar="DIR", type=PATH, help="Fit the rules to this checkout."
)
@click.option("--name", "names", multiple=True, help="Your package's name. Repeat it for others.")
@click.option("--label", default="", help="The label for issues that wait for an answer.")
@force_option
def run(path: Path, checkout: Path | None, names: Sequence[str], label: str, force: bool) -> None:
    """Write a rules file for any project, or fitted to yours."""
    refuse_to_overwrite(path, force)
    starter = (DATA / "starter.yaml").read_text(encoding="utf-8")
    names = [name.strip() for name in names]
    if not all(re.fullmatch(r"[^*\n]{1,99}\*?", name) for name in names):
        raise click.BadParameter("give a short name, with `*` only at its end", param_hint="--name")
    if len(label := label.strip()) > 50 or set(label) & set("*?{\n"):
        raise click.BadParameter("give a label of up to 50 characters", param_hint="--label")
    if checkout is None:
        write(path, Starter(starter, names, label or LABEL).text)
        step = "Next," if names else "Put your package's name in it, then"
        click.echo(f"Wrote {path}. {step} run: followup check {path}")
        return
    text, notes = fit(check_folder(checkout), starter, names, label)
    write(path, text)
    for heading, items in (
        ("Found", notes.found),
        ("Guessed", notes.guessed),
        ("Not used", notes.unused),
        ("To do", notes.advice),
    ):
        if items:
            line(heading, "bold")
            line("\n".join(f"  {item}" for item in dict.fromkeys(items)))
    rules = f"--rules {shlex.quote(str(path))}"
    line(f"Wrote {path}. Rules with `mode: shadow` send nothing until you remove that line.")
    line("Check the guesses, then see what it would say:")
    line(f"  followup demo {rules}")
    line(f"  GITHUB_TOKEN=… followup backtest {rules} --labels OWNER/REPO")
