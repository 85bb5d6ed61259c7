"""`followup import`"""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from bot.cli.new_file import Force, check_folder, refuse_to_overwrite, write
from bot.cli.terminal import err, out, plain
from bot.onboarding import imported_file, importing
from bot.replay.review import counted
from bot.rules import load_rules


def run(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A checkout of the repository.")],
    output: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Where the rules go.", show_default="printed"),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print a summary as JSON.")] = False,
    force: Force = False,
) -> None:
    """Translate the configs of a repository's other triage bots."""
    root = check_folder(folder)
    if output:
        refuse_to_overwrite(output, force)
    result = importing.translate(root)
    text = imported_file.rules_file(result)
    count = len(load_rules(text, "the translation").rules)
    if output:
        write(output, text)
    if as_json:
        typer.echo(json.dumps({"rules": count, "skipped": list(map(asdict, result.skipped))}))
    elif not output:
        typer.echo(text, nl=False)
    terminal = out if output and not as_json else err
    lines = [f"Translated into {counted(count, 'rule')}{f' in {output}' if output else ''}."]
    for heading, items in imported_file.sections(result):
        lines += ["", heading, *(f"  {item}" for item in items)]
    terminal.print(plain("\n".join(lines)), soft_wrap=True)
