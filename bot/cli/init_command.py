"""`followup init`"""

import os
import re
import shlex
from collections.abc import Sequence
from pathlib import Path

import click

from bot.cli import Failure
from bot.cli.configuration import DATA, load
from bot.cli.new_file import check_folder, refuse_to_overwrite, write
from bot.cli.options import PATH, force_option, parents_option
from bot.cli.terminal import line
from bot.model import RULES_PATH
from bot.onboarding import workflow_file
from bot.onboarding.fitting import fit
from bot.onboarding.foreign_yaml import Unusable
from bot.onboarding.starter import LABEL, Starter
from bot.onboarding.workflow_file import UNKNOWN_ACTION, WORKFLOW_PATH
from bot.onboarding.workflow_needs import PULL_REQUEST_EVENT, Needs, needs_of
from bot.onboarding.workflows import Step


@click.command()
@click.argument("path", metavar="[FILE]", type=PATH, required=False)
@click.option(
    "--from", "checkout", metavar="DIR", type=PATH, help="Fit the rules to this checkout."
)
@click.option("--name", "names", multiple=True, help="Your package's name. Repeat it for others.")
@click.option("--label", default="", help="The label for issues that wait for an answer.")
@click.option(
    "--workflow", is_flag=True, help=f"Also write {WORKFLOW_PATH}. Rules that exist are kept."
)
@click.option(
    "--uses", metavar="OWNER/REPO@COMMIT", default="", help="Where that workflow gets Followup."
)
@parents_option
@force_option
def run(
    path: Path | None,
    checkout: Path | None,
    names: Sequence[str],
    label: str,
    workflow: bool,
    uses: str,
    parents: Sequence[Path],
    force: bool,
) -> None:
    """Write a rules file for any project, or fitted to yours."""
    names = [name.strip() for name in names]
    if not all(re.fullmatch(r"[^*\n]{1,99}\*?", name) for name in names):
        raise click.BadParameter("give a short name, with `*` only at its end", param_hint="--name")
    if len(label := label.strip()) > 50 or set(label) & set("*?{\n"):
        raise click.BadParameter("give a label of up to 50 characters", param_hint="--label")
    if uses and not (workflow and re.fullmatch(r"[\w.-]+/[\w./-]+@[\w./-]+", uses)):
        raise click.BadParameter("give OWNER/REPO@COMMIT, and --workflow", param_hint="--uses")
    root = check_folder(checkout) if checkout else None
    if not workflow:
        refuse_to_overwrite(path := path or Path("rules.yaml"), force)
        _write_rules(path, root, names, label)
        return
    path = path or Path(os.path.relpath(root or "."), RULES_PATH)
    if not path.match(RULES_PATH):
        raise click.BadParameter(f"a workflow reads its rules from {RULES_PATH}", param_hint="FILE")
    try:
        earlier = next(iter(workflow_file.followup_steps(path.parents[1])), None)
    except Unusable as error:
        raise Failure(f"{error}; correct or delete that file") from None
    target = path.parents[1] / (earlier.file if earlier else WORKFLOW_PATH)
    if target.exists() and not force:
        raise Failure(f"{target} exists. Write it anew with --force; the rules are kept.")
    if not path.exists():
        _write_rules(path, root, names, label)
    elif names or label:
        raise click.UsageError(f"{path} exists and is kept, so --name and --label have no effect")
    _write_workflow(target, needs_of(load(path, parents)), uses, earlier)


def _write_rules(path: Path, root: Path | None, names: list[str], label: str) -> None:
    starter = (DATA / "starter.yaml").read_text(encoding="utf-8")
    if root is None:
        write(path, Starter(starter, names, label or LABEL).text)
        step = "Next," if names else "Put your package's name in it, then"
        click.echo(f"Wrote {path}. {step} run: followup check {path}")
        return
    text, notes = fit(root, starter, names, label)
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


def _write_workflow(target: Path, needs: Needs, uses: str, earlier: Step | None) -> None:
    write(target, text := workflow_file.workflow_text(needs, uses, earlier))
    line(f"Wrote {target}, with what the rules need.")
    if earlier:
        kept = "`with` and `runs-on`" if uses else "`uses`, `with` and `runs-on`"
        line(f"It has kept {kept}. Any other change of yours is gone.")
    if UNKNOWN_ACTION in text:
        line(f"In it, replace {UNKNOWN_ACTION} with the repository that holds Followup.")
    if PULL_REQUEST_EVENT in needs.events:
        line(f"Some rules need {PULL_REQUEST_EVENT}, which is off; the file says how to allow it.")
