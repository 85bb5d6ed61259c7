"""`followup doctor`"""

import asyncio
import sys
from pathlib import Path

import click

from bot.cli.configuration import environment, explaining_setup_faults
from bot.cli.options import env_file_option, rules_option
from bot.cli.terminal import line, plain
from bot.service.diagnosis import diagnose
from bot.service.settings import Settings

_STYLES = {"ok": "green", "warning": "yellow", "FAULT": "bold red"}


@click.command()
@rules_option
@env_file_option
def run(rules: Path | None, env_file: Path | None) -> None:
    """Check this configuration against GitHub, and suggest fixes."""
    with explaining_setup_faults():
        settings = Settings.read(environment(env_file, rules))
    sys.exit(asyncio.run(_report(settings)))


async def _report(settings: Settings) -> int:
    status = 0
    async for result in diagnose(settings):
        line(plain(f"{result.level:8}", _STYLES[result.level]) + plain(result.text))
        if result.fix:
            line(f"        Fix: {result.fix}")
        status |= result.level == "FAULT"
    return status
