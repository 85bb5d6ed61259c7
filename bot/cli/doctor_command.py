"""`followup doctor`"""

import asyncio

import typer

from bot.cli.configuration import EnvFile, RulesOption, environment, explaining_setup_faults
from bot.cli.terminal import line, plain
from bot.service.diagnosis import diagnose
from bot.service.settings import Settings

_STYLES = {"ok": "green", "warning": "yellow", "FAULT": "bold red"}


def run(rules: RulesOption = None, env_file: EnvFile = None) -> None:
    """Check this configuration against GitHub, and say how to fix each fault."""
    with explaining_setup_faults():
        settings = Settings.read(environment(env_file, rules))
    raise typer.Exit(asyncio.run(_report(settings)))


async def _report(settings: Settings) -> int:
    status = 0
    async for result in diagnose(settings):
        line(plain(f"{result.level:8}", _STYLES[result.level]) + plain(result.text))
        if result.fix:
            line(f"        Fix: {result.fix}")
        status |= result.level == "FAULT"
    return status
