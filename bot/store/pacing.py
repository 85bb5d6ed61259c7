"""Keep each installation's writes under GitHub's limits, across all replicas.

Each limit is a leaky bucket: a write adds to it, and it drains at a steady rate. Its `debt` column
holds the time at which it will be empty. A window allows `burst + window / interval` writes.
"""

from sqlalchemy import Connection, select

from bot.store.database import upsert
from bot.store.schema import installations

# Column: seconds per write, and the burst. That is 75 in any minute and 495 in any hour.
_BUCKETS = {"minute_debt": (1.0, 15), "hour_debt": (9.6, 120)}


def _locked_row(connection: Connection, installation: int) -> dict[str, float]:
    blank = {"installation": installation, "parked_until": 0} | dict.fromkeys(_BUCKETS, 0)
    insert = upsert(connection.dialect.name, installations).on_conflict_do_nothing()
    connection.execute(insert, blank)
    query = select(installations).where(installations.c.installation == installation)
    return dict(connection.execute(query.with_for_update()).mappings().one())


def _update(connection: Connection, installation: int, values: dict[str, float]) -> None:
    row = installations.c.installation == installation
    connection.execute(installations.update().where(row), values)


def take_turn(connection: Connection, installation: int, now: float) -> float | None:
    """Count one write. If it must wait, pause the installation and return until when."""
    row = _locked_row(connection, installation)
    turns = [row[name] - interval * (burst - 1) for name, (interval, burst) in _BUCKETS.items()]
    if (turn := max(row["parked_until"], *turns)) > now:
        _update(connection, installation, {"parked_until": turn})
        return turn
    debts = {name: max(row[name], now) + interval for name, (interval, _) in _BUCKETS.items()}
    _update(connection, installation, debts)
    return None


def park(connection: Connection, installation: int, until: float) -> None:
    """No job of this installation is leased before that time."""
    if until > _locked_row(connection, installation)["parked_until"]:
        _update(connection, installation, {"parked_until": until})
