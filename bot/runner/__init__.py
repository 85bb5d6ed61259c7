"""Take one event from its plan to its writes. The runner knows neither SQL nor the web server.

It reads from its `Sources`, writes through a `Writer`, and records its progress in a `Journal`.
The service passes GitHub and the database for these; a replay passes a thread in memory.
"""

from bot.runner.attempts import Attempt, Outcome, Wait
from bot.runner.execution import execute
from bot.runner.pipeline import process
from bot.runner.ports import Journal, Writer

__all__ = ["Attempt", "Journal", "Outcome", "Wait", "Writer", "execute", "process"]
