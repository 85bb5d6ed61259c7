"""Decide what to do about an event. No I/O and no clock: what is not known is asked for."""

from bot.engine.known import Known
from bot.engine.planner import plan, stakes

__all__ = ["Known", "plan", "stakes"]
