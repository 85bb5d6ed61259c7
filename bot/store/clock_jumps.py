"""When the time is set back, what was scheduled under the wrong time must not wait for it."""

from sqlalchemy import Connection, select

from bot.store.database import insert_if_new
from bot.store.queue import LEASE
from bot.store.schema import installations, jobs, latest_time, rulebooks, shares, sweeps

PRECISION = 30.0
"""Seconds. The time is stored only this often, and a smaller step back is just waited out."""

_DEADLINES = {
    installations: ("parked_until", "minute_debt", "hour_debt"),
    shares: ("debt", "last_in_line"),
    sweeps: ("due",),
    rulebooks: ("fresh_until",),
}


def note_time(connection: Connection, now: float, own_latest: float) -> float:
    """Store the time, and reschedule if it has gone back. Returns by how much it has.

    A replica may go on under the old time for a moment after another has rescheduled. So each one
    does it again for the latest time that it has seen itself.
    """
    first = insert_if_new(connection.dialect.name, latest_time)
    connection.execute(first, {"id": 1, "seconds": now})
    latest: float = connection.execute(select(latest_time.c.seconds).with_for_update()).scalar_one()
    jump = max(latest, own_latest) - now
    connection.execute(latest_time.update(), {"seconds": now})
    if jump <= PRECISION:
        return 0
    for table, columns in _DEADLINES.items():
        earlier = {name: table.c[name] - jump - PRECISION for name in columns}
        connection.execute(table.update().values(earlier))
    # A job that should wait longer finds that out when it is tried.
    soon = now + LEASE
    connection.execute(jobs.update().where(jobs.c.not_before > soon), {"not_before": soon})
    connection.execute(jobs.update().where(jobs.c.received > now), {"received": now})
    return jump
