"""How long an event waits for the model. Its other rules act only afterwards."""

from bot.model.errors import Unavailable

SINCE_ARRIVAL = 38.0  # seconds; that leaves time to act within 45
AT_LEAST = 20.0  # for an attempt that begins later than that, for another reason

_LATE = 45.0


def deadline(received: float, now: float) -> float:
    """For all the questions of an attempt that begins now."""
    return received + SINCE_ARRIVAL if now < received + _LATE else now + AT_LEAST


def seconds_left(deadline: float, now: float) -> float:
    if deadline <= now:
        raise Unavailable("the event has waited long enough")
    return deadline - now
