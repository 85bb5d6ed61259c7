"""`followup check`"""

import sys
from collections.abc import Sequence
from pathlib import Path

import click

from bot.cli import Failure
from bot.cli.configuration import endpoint_in_use, rules_files, rules_path
from bot.cli.options import PATH, parents_option
from bot.model.questions import Picker
from bot.replay.review import Review, idle_notice, review
from bot.rules import Fault, RulesError


@click.command()
@click.argument("rules", type=PATH, required=False)
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "github"]),
    default="text",
    help="github prints annotations for a workflow.",
)
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@click.option("--llm", is_flag=True, help="Put the examples of `about` rules to the real model.")
@parents_option
def run(rules: Path | None, form: str, strict: bool, llm: bool, parents: Sequence[Path]) -> None:
    """Validate a rules file and run its examples. Exits with 1 on any fault."""
    lacks_parent, model = False, _real_model() if llm else None
    try:
        files = rules_files(rules, parents)
        found, lacks_parent = review(files, model=model), files[-1].is_detached
    except RulesError as error:
        found = Review(error.faults, None)
    for level, problems in (("error", found.faults), ("warning", found.warnings)):
        for problem in problems:
            click.echo(_annotation(problem, level) if form == "github" else _line(problem, level))
    idle = found.rules.idle_without_model if found.rules else []
    if idle and not endpoint_in_use():
        click.echo(idle_notice(idle))
    if llm and found.rules and not any(rule.statement_names for rule in found.rules.model_rules):
        click.echo("No rule has `about`, so the model was asked nothing. `doctor` examines it.")
    if found.examples.undecided:
        click.echo(found.examples.undecided_notice)
    click.echo(f"{rules_path(rules)}: {found.summary}")
    has_warned = found.warnings or lacks_parent
    sys.exit(1 if found.faults or (strict and has_warned) else 0)


def _real_model() -> Picker:
    from bot.cli.model_calls import direct_picker

    if (picker := direct_picker()).why_idle:
        raise Failure("--llm needs a language model; set FOLLOWUP_LLM_URL and FOLLOWUP_LLM_MODEL")
    return picker


def _line(fault: Fault, level: str) -> str:
    prefix = "warning: " if level == "warning" else ""
    return f"{fault.at}: {prefix}{fault.message}".replace("\n", " ")


def _annotation(fault: Fault, level: str) -> str:
    def escaped(text: str, special: str = "") -> str:
        return "".join(f"%{ord(c):02X}" if c in "%\r\n" + special else c for c in text)

    place = f"file={escaped(fault.at.file, ':,')},line={fault.at.line},col={fault.at.column}"
    return f"::{level} {place}::{escaped(fault.message)}"
