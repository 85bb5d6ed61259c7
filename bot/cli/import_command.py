"""`followup import`"""

import json
import re
from dataclasses import asdict
from pathlib import Path

import click

from bot.cli import Failure
from bot.cli.new_file import check_folder, refuse_to_overwrite, write
from bot.cli.options import PATH, force_option
from bot.cli.terminal import err, out, plain
from bot.onboarding import imported_file, importing
from bot.onboarding.appending import appended
from bot.onboarding.foreign_yaml import Unusable
from bot.onboarding.translation import Translation
from bot.replay.review import counted
from bot.rules import RulesError, RulesFile, load_rules


@click.command()
@click.argument("folder", metavar="DIR", type=PATH)
@click.option("--output", type=PATH, help="Write a new rules file, instead of printing one.")
@click.option("--into", type=PATH, help="Add the rules to this rules file.")
@click.option("--json", "as_json", is_flag=True, help="Print a summary as JSON.")
@force_option
def run(folder: Path, output: Path | None, into: Path | None, as_json: bool, force: bool) -> None:
    """Translate the configs of the other triage bots in a checkout."""
    root = check_folder(folder)
    if output and into:
        raise click.UsageError("give either --output or --into")
    if output:
        refuse_to_overwrite(output, force)
    result = importing.translate(root)
    text = imported_file.rules_file(result)
    count = len(load_rules(text, "the translation").rules)
    if output:
        write(output, text)
    if into:
        _add_to(into, result)
    target = output or into
    if as_json:
        skipped = list(map(asdict, result.skipped))
        click.echo(
            json.dumps({"rules": count, "skipped": skipped, "left_alone": result.left_alone})
        )
    elif not target:
        click.echo(text, nl=False)
    terminal = out if target and not as_json else err
    lines = [f"Translated into {counted(count, 'rule')}{f' in {target}' if target else ''}."]
    if not (result.drafts or result.skipped):
        lines.append(f"Nothing in .github is for any of these: {', '.join(importing.TOOLS)}.")
    for heading, items in imported_file.sections(result):
        lines += ["", heading, *(f"  {item}" for item in items)]
    terminal.print(plain("\n".join(lines)), soft_wrap=True)


def _add_to(path: Path, result: Translation) -> None:
    content = path.read_bytes()
    if faults := RulesFile(content, str(path)).faults:
        raise RulesError(faults)
    text = content.decode(json.detect_encoding(content))
    line_end = "\r\n" if "\r\n" in text else "\n"
    try:
        text = appended(re.sub("\r\n?", "\n", text), result)
    except Unusable as error:
        raise Failure(f"{path} is left as it was: {error}") from None
    write(path, text.replace("\n", line_end))
