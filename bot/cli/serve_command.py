"""`followup serve`"""

import asyncio
import gc
import os
import signal
import sys
import threading
from pathlib import Path

import click

from bot.cli.configuration import environment, explaining_setup_faults
from bot.cli.options import env_file_option, rules_option
from bot.service.app import GRACE, Service, running
from bot.service.settings import Settings
from bot.service.telemetry import log, log_as_json

if sys.platform == "win32":
    _run_loop = asyncio.run
else:
    from uvloop import run as _run_loop

_OBJECTS_BETWEEN_COLLECTIONS = 20_000  # at the usual 700, most are of requests that still run
# The event loop gives up the GIL at each read, write and SQL statement. While a thread plans a long
# text, getting it back takes this many seconds. The usual 0.005 adds up to 0.1 for one webhook.
_SWITCH_INTERVAL = 0.0005


@click.command()
@rules_option
@env_file_option
def run(rules: Path | None, env_file: Path | None) -> None:
    """Run the App.

    It serves POST /webhook, GET /healthz, /readyz, /metrics and /console/.
    """
    with explaining_setup_faults():
        settings = Settings.read(environment(env_file, rules))
        log_as_json()
        gc.freeze()  # or each full collection would walk all modules, and hold up webhooks
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
        sys.setswitchinterval(_SWITCH_INTERVAL)
        _run_loop(_serve(settings))


def stop_signal() -> asyncio.Event:
    stop = asyncio.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        if sys.platform != "win32":  # there Ctrl-C interrupts instead
            asyncio.get_running_loop().add_signal_handler(number, stop.set)
    return stop


def _mount_console(service: Service) -> None:
    from bot.console import mount

    mount(service)


async def _serve(settings: Settings) -> None:
    stop = stop_signal()
    extend = _mount_console if settings.console_token else None
    async with running(settings, extend=extend) as service:
        rules = len(service.repository_rules.server.rules.rules)
        log.info(
            "listening",
            url=service.url,
            rules=rules,
            rules_file=str(settings.rules.absolute()),
            dry_run=settings.dry_run,
        )
        await stop.wait()
        log.info("draining")
        deadline = threading.Timer(GRACE + 1.5, _exit_at_once)
        deadline.daemon = True
        deadline.start()
    log.info("stopped")


def _exit_at_once() -> None:
    """A thread that waits for a frozen database cannot be cancelled. The next start resumes."""
    log.warning("stopped without waiting for the database")
    os._exit(0)
