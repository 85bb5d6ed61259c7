"""When each repository is next swept for idle threads. Taking its row keeps other replicas off."""

from collections.abc import Sequence

from sqlalchemy import Connection, select

from bot.model import HOUR, Repository
from bot.model.codec import decode, encode
from bot.store.database import insert_if_new
from bot.store.schema import sweeps

DISCOVERY = Repository(0, "")
"""Its row says when GitHub is next asked which repositories there are."""


def enrol(
    connection: Connection, repositories: Sequence[Repository], now: float, *, wake: bool = False
) -> None:
    """Add those that are new. With `wake`, those that had no idle rule are due now too."""
    for repository in repositories:
        row = {
            "repository_id": repository.id,
            "installation": repository.installation,
            "repository": repository.name,
        }
        insert = insert_if_new(connection.dialect.name, sweeps)
        connection.execute(insert, row | {"due": now, "dormant": False, "acted": b"[]"})
        if wake:
            own = sweeps.c.repository_id == repository.id
            connection.execute(sweeps.update().where(own, sweeps.c.dormant), {"due": now})


def wake_all(connection: Connection, now: float) -> None:
    connection.execute(sweeps.update().where(sweeps.c.dormant), {"due": now})


def take_due(connection: Connection, now: float) -> Repository | None:
    """If it is not rescheduled, as after a crash, it is due again in an hour."""
    query = select(sweeps).where(sweeps.c.due <= now).order_by(sweeps.c.due).limit(1)
    if not (row := connection.execute(query.with_for_update(skip_locked=True)).first()):
        return None
    repository = Repository(row.repository_id, row.repository, row.installation)
    schedule(connection, repository, now + HOUR)
    return repository


def schedule(
    connection: Connection, repository: Repository, due: float, *, dormant: bool = False
) -> None:
    values = {"due": due, "dormant": dormant, "repository": repository.name}
    connection.execute(sweeps.update().filter_by(repository_id=repository.id), values)


def remove(connection: Connection, repository: Repository) -> None:
    connection.execute(sweeps.delete().filter_by(repository_id=repository.id))


def acted_within_hour(connection: Connection, repository: Repository, now: float) -> list[float]:
    stored = connection.scalar(select(sweeps.c.acted).filter_by(repository_id=repository.id))
    return [at for at in decode(stored or b"[]", list[float]) if now - HOUR < at < now + HOUR]


def count_thread(connection: Connection, repository: Repository, now: float) -> None:
    acted = encode([*acted_within_hour(connection, repository, now), now])
    connection.execute(sweeps.update().filter_by(repository_id=repository.id), {"acted": acted})
