"""Decide what to do about an event. No I/O and no clock: what is not known is asked for."""

from bot.engine.fetched import Fetched
from bot.engine.planner import plan, relevance

__all__ = ["Fetched", "plan", "relevance"]
