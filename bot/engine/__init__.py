"""Decide what to do about an event. Nothing here does I/O or reads the time.

When a decision depends on something that was not fetched, the engine raises `NotFetched`. The
caller puts the answer into the context's `Lookups` and calls again.
"""

from bot.engine.context import Context, Mode
from bot.engine.evaluate import NeedsRecall
from bot.engine.lookups import Lookups
from bot.engine.planner import plan
from bot.engine.recall import recall
from bot.engine.revalidation import revalidate

__all__ = ["Context", "Lookups", "Mode", "NeedsRecall", "plan", "recall", "revalidate"]
