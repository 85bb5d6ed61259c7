"""Keep each installation's writes under GitHub's limits, across all replicas.

Each limit is a leaky bucket: a write adds to it, and it drains at a steady rate. Its `debt` column
holds the time at which it will be empty. In any period of T seconds, a bucket lets
`burst + T / interval` writes through.
"""

from dataclasses import dataclass

from sqlalchemy import Connection

from bot.model import Repository
from bot.store.counters import locked_row, update_row
from bot.store.schema import installations, shares


@dataclass(frozen=True, slots=True)
class _Bucket:
    interval: float  # seconds per write
    burst: int

    def next_turn(self, debt: float, writes: int) -> float:
        return debt - self.interval * (self.burst - writes)

    def after_write(self, debt: float, now: float, writes: int) -> float:
        return max(debt, now) + self.interval * writes


# 75 writes in any minute and 495 in any hour, of which one person can cause 277.
_INSTALLATION = {"minute_debt": _Bucket(1.0, 15), "hour_debt": _Bucket(9.6, 120)}
_PERSON = _Bucket(19.2, 90)


@dataclass(frozen=True, slots=True)
class NotYet:
    until: float
    is_own: bool = False  # only this event waits, and the installation's others go on


def take_turn(
    connection: Connection, repository: Repository, account: int, now: float, writes: int = 1
) -> NotYet | None:
    """Count the writes that this account caused, or 0 for none. Or say how long they must wait."""
    own = {"installation": repository.installation}
    person = own | {"kind": "person", "holder": account}
    row = locked_row(connection, installations, own)
    share = locked_row(connection, shares, person) if account else None
    if share and (turn := _PERSON.next_turn(share["debt"], writes)) > now:
        # Each of their waiting events gets a time of its own, so that they do not all wake at once.
        turn = max(turn, share["last_in_line"] + _PERSON.interval)
        update_row(connection, shares, person, {"last_in_line": turn})
        return NotYet(turn, is_own=True)
    turns = [bucket.next_turn(row[name], writes) for name, bucket in _INSTALLATION.items()]
    if (turn := max(row["parked_until"], *turns)) > now:
        update_row(connection, installations, own, {"parked_until": turn})
        return NotYet(turn)
    debts = {
        name: bucket.after_write(row[name], now, writes) for name, bucket in _INSTALLATION.items()
    }
    update_row(connection, installations, own, debts)
    if share:
        update_row(
            connection, shares, person, {"debt": _PERSON.after_write(share["debt"], now, writes)}
        )
    # The repository that wrote last is the last in line. Unlike a time, this debt never repeats.
    place = own | {"kind": "repository", "holder": repository.id}
    locked_row(connection, shares, place)
    update_row(connection, shares, place, {"debt": debts["minute_debt"]})
    return None


def wait_for_spare(
    connection: Connection, installation: int, now: float, writes: int
) -> NotYet | None:
    """A sweep writes only while half of each bucket is left for replies."""
    row = locked_row(connection, installations, {"installation": installation})
    turn = max(
        bucket.next_turn(row[name], writes) + bucket.interval * bucket.burst / 2
        for name, bucket in _INSTALLATION.items()
    )
    return NotYet(turn, is_own=True) if turn > now else None


def park(connection: Connection, installation: int, until: float) -> None:
    """No job of this installation is leased before that time."""
    own = {"installation": installation}
    if until > locked_row(connection, installations, own)["parked_until"]:
        update_row(connection, installations, own, {"parked_until": until})
