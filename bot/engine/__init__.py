"""Decide what to do about an event. Nothing here does I/O or reads the time.

When a decision depends on something that was not fetched, the engine returns a `Query`. The caller
fetches the answer into `Lookups` and calls again.
"""

from bot.engine.builder import NeedsRecall
from bot.engine.lookups import Lookups
from bot.engine.planner import plan, relevance
from bot.engine.recall import recall
from bot.engine.revalidation import needs_rules, revalidate

__all__ = ["Lookups", "NeedsRecall", "needs_rules", "plan", "recall", "relevance", "revalidate"]
