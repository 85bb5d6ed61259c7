"""The options that several commands have."""

from pathlib import Path

import click

from bot.model.releases import version_in

PATH = click.Path(path_type=Path, readable=False)  # each command says what is wrong with its files

rules_option = click.option(
    "--rules", type=PATH, help="The rules file, if not FOLLOWUP_RULES or rules.yaml."
)
parents_option = click.option(
    "--parent",
    "parents",
    type=PATH,
    multiple=True,
    help="A copy of what the rules extend. Repeat it for a chain.",
)
docs_option = click.option(
    "--docs",
    type=click.Path(path_type=Path, exists=True, file_okay=False),
    help="The checkout whose docs are searched.",
)
env_file_option = click.option(
    "--env-file", type=PATH, help="Variables for those that the environment lacks, if not .env."
)
force_option = click.option("--force", is_flag=True, help="Replace an existing file.")
port_option = click.option("--port", default=0, help="The page's port on loopback; 0 picks one.")


def _checked_version(context: click.Context, option: click.Parameter, text: str) -> str:
    if text and not version_in(text):
        raise click.BadParameter("give a version, such as 2.4.1")
    return text


latest_option = click.option(
    "--latest", metavar="VERSION", default="", callback=_checked_version, help="The latest release."
)
