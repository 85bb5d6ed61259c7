"""Times are seconds since the epoch, and durations are seconds."""

from collections.abc import Callable

Now = Callable[[], float]
"""Returns the current time. Tests pass one that they can move."""

MINUTE = 60
HOUR = 60 * MINUTE
DAY = 24 * HOUR
