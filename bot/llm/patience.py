"""How long an event waits for the model. Its other rules act only afterwards."""

from bot.model.errors import Unavailable

SINCE_ARRIVAL = 35.0  # seconds
AT_LEAST = 20.0  # for an attempt that begins late


def deadline(received: float, now: float) -> float:
    """For all the questions of an attempt that begins now."""
    return max(received + SINCE_ARRIVAL, now + AT_LEAST)


def seconds_left(deadline: float, now: float) -> float:
    if deadline <= now:
        raise Unavailable("the event has waited long enough")
    return deadline - now
