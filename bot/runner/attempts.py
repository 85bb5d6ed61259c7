"""One attempt at an event: its circumstances, how it ends, and when the next one is."""

import math
import random
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Protocol, TypeVar

from bot.engine.text_cache import TextCache
from bot.model import MINUTE, Now, Report
from bot.model.errors import GitHubError, PermanentError, RateLimited, TransientError
from bot.model.queries import Query

T = TypeVar("T")

MAX_ATTEMPTS = 20  # with the backoff, about three hours
API_LAG = MINUTE  # how long after a webhook the API may still not know what it announced


class Compute(Protocol):
    """Calls the engine, which has `length` characters to read. It may do so in another thread."""

    def __call__(self, work: Callable[[], T], length: int, /) -> Awaitable[T]: ...


async def call_directly(work: Callable[[], T], length: int) -> T:
    return work()


@dataclass(frozen=True, slots=True)
class Attempt:
    now: Now
    received: float  # when the event arrived
    number: int = 1
    most: int = MAX_ATTEMPTS
    is_stateless: bool = False  # nothing is kept, so the event may have been handled before
    running_since: Now = lambda: math.inf  # no earlier process has handled a later event
    known_since: float = math.inf  # what was done since then is in the journal
    was_held_up: bool = False  # by pacing, a rate limit or a retry
    is_young: bool = False  # the API may not have caught up with the event yet
    dry_run: bool = False
    thorough: bool = False  # trace every rule, not only those that could match
    write_timeout: float = 0  # the longest that `Writer.send` can take
    settle_seconds: float = 0  # how long GitHub may take to list a comment that it has accepted
    compute: Compute = call_directly
    texts: TextCache = field(default_factory=TextCache)
    answers: Mapping[Query[Any], Any] = field(default_factory=dict)  # those that are at hand


@dataclass(frozen=True, slots=True)
class Wait:
    """Why the event cannot be finished now, and when to go on."""

    why: str
    until: float
    counts: bool = False  # whether this used up one of the event's attempts
    rate_limited: bool = False  # then the event's other actions must wait too
    is_for_all: bool = False  # and so must the installation's other events


@dataclass(frozen=True, slots=True)
class Outcome:
    """How an attempt ended. With neither `wait` nor `error`, the event is complete."""

    report: Report
    wait: Wait | None = None
    error: str = ""

    @classmethod
    def of_error(cls, error: GitHubError, report: Report | None, attempt: Attempt) -> "Outcome":
        wait = retry_after(error, attempt)
        return cls(report or Report(), wait, "" if wait else str(error))


def retry_after(error: GitHubError, attempt: Attempt) -> Wait | None:
    """When to try again, or `None` if the error is final."""
    if isinstance(error, RateLimited):
        return Wait(str(error), error.until, rate_limited=True, is_for_all=error.is_for_all)
    is_lag = attempt.is_young and isinstance(error, PermanentError) and error.may_be_lag
    if (is_lag or isinstance(error, TransientError)) and attempt.number < attempt.most:
        backoff = min(2.0 ** (attempt.number - 1), 15 * MINUTE) * random.uniform(0.5, 1.5)
        return Wait(str(error), attempt.now() + backoff, counts=True)
    return None
