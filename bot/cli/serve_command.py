"""`followup serve`"""

import asyncio
import gc
import signal
import sys
from collections.abc import Callable

from bot.cli.configuration import EnvFile, RulesOption, environment, explaining_setup_faults
from bot.service.app import Service, running
from bot.service.settings import Settings
from bot.service.telemetry import log, log_as_json

if sys.platform == "win32":
    _run_loop = asyncio.run
else:
    from uvloop import run as _run_loop


def run(rules: RulesOption = None, env_file: EnvFile = None) -> None:
    """Run the App: POST /webhook, GET /healthz, /readyz, /metrics and /console/."""
    with explaining_setup_faults():
        settings = Settings.read(environment(env_file, rules))
        log_as_json()
        # A thread that plans a long comment must hand the interpreter back quickly.
        sys.setswitchinterval(0.0005)
        # What is loaded by now stays, and an event's objects go by their reference counts.
        gc.freeze()
        gc.set_threshold(10_000)
        _run_loop(_serve(settings))


def stop_signal() -> asyncio.Event:
    stop = asyncio.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        if sys.platform != "win32":  # there Ctrl-C interrupts instead
            asyncio.get_running_loop().add_signal_handler(number, stop.set)
    return stop


def _console(settings: Settings) -> Callable[[Service], None] | None:
    if not settings.console_token:
        return None
    from bot.console import mount

    return mount


async def _serve(settings: Settings) -> None:
    stop = stop_signal()
    async with running(settings, extend=_console(settings)) as service:
        rules = len(service.repository_rules.server.rules.rules)
        log.info("listening", url=service.url, rules=rules, dry_run=settings.dry_run)
        await stop.wait()
        log.info("draining")
    log.info("stopped")
