"""Each repository's last good rules files, or the knowledge that it has none."""

from secrets import token_hex

import msgspec
from msgspec import Struct
from sqlalchemy import Connection, select

from bot.model import Repository, StoredFile
from bot.store.database import upsert
from bot.store.schema import rulebooks


class Rulebook(Struct, frozen=True):
    """`sources` are nearest first. If empty, the server's rules apply; if `None`, no rules do."""

    sources: tuple[StoredFile, ...] | None = ()
    faults: tuple[str, ...] = ()  # of newer files, which are not in force

    @property
    def size(self) -> int:
        """About how many bytes it takes in memory."""
        return 500 + sum(len(source.content) for source in self.sources or ())


class Stored(Struct, frozen=True):
    rulebook: Rulebook
    revision: str  # changes with every save, and whenever a push makes it stale
    fresh_until: float


def load(connection: Connection, repository_id: int) -> Stored | None:
    query = select(rulebooks).where(rulebooks.c.repository_id == repository_id)
    if not (row := connection.execute(query).first()):
        return None
    return Stored(msgspec.json.decode(row.content, type=Rulebook), row.revision, row.fresh_until)


def save(
    connection: Connection, repository: Repository, rulebook: Rulebook, until: float, replacing: str
) -> str:
    """Returns the new revision, or "" if the stored one is no longer `replacing`."""
    values = {
        "installation": repository.installation,
        "repository": repository.name,
        "revision": token_hex(8),
        "fresh_until": until,
        "broken": bool(rulebook.faults),
        "content": msgspec.json.encode(rulebook),
    }
    statement = (
        upsert(connection.dialect.name, rulebooks)
        .values(repository_id=repository.id, **values)
        .on_conflict_do_update(
            index_elements=rulebooks.primary_key,
            set_=values,
            where=rulebooks.c.revision == replacing,
        )
        .returning(rulebooks.c.revision)
    )
    return connection.scalar(statement) or ""


def invalidate(connection: Connection, installation: int) -> None:
    """Any of an account's repositories may inherit from the one that changed."""
    stale = {"fresh_until": 0, "revision": token_hex(8)}
    connection.execute(rulebooks.update().where(rulebooks.c.installation == installation), stale)


def repositories(connection: Connection) -> list[Repository]:
    columns = rulebooks.c.repository_id, rulebooks.c.repository, rulebooks.c.installation
    query = select(*columns).order_by(rulebooks.c.repository)
    return [Repository(*row) for row in connection.execute(query)]


def broken(connection: Connection) -> list[str]:
    """The repositories whose newest rules file is not in force."""
    query = select(rulebooks.c.repository).where(rulebooks.c.broken)
    return sorted(connection.scalars(query))
