"""Which repositories have a search index, and what was deleted in them.

The indexes are files that each replica keeps. These rows tell it what to erase from them.
"""

from collections.abc import Collection, Iterable
from secrets import token_hex
from typing import NamedTuple

from sqlalchemy import Connection, select

from bot.model import Event, Repository, Work
from bot.store.database import insert_if_new
from bot.store.schema import indexes, removals


class Removal(NamedTuple):
    repository_id: int
    number: int
    comment_id: int  # 0 for the whole thread; negative in a discussion, as in the index


def enrol(connection: Connection, repository: Repository) -> str:
    """The name of its index. After an uninstall, a repository gets another."""
    known = {"installation": repository.installation, "repository": repository.name}
    new = {"repository_id": repository.id, "name": f"{repository.id}-{token_hex(4)}"}
    connection.execute(insert_if_new(connection.dialect.name, indexes), known | new)
    update = indexes.update().filter_by(repository_id=repository.id).values(known)
    return str(connection.scalar(update.returning(indexes.c.name)))


def named(connection: Connection, names: Collection[str]) -> dict[str, Repository]:
    rows = connection.execute(select(indexes).where(indexes.c.name.in_(names)))
    return {r.name: Repository(r.repository_id, r.repository, r.installation) for r in rows}


def note_removals(connection: Connection, arrived: Iterable[Work], now: float) -> None:
    for event in (work for work in arrived if isinstance(work, Event)):
        if event.kind not in ("gone", "delete_comment"):
            continue
        repository = event.repository
        if connection.scalar(select(indexes.c.name).filter_by(repository_id=repository.id)):
            comment_id = -event.comment_id if event.is_discussion else event.comment_id
            row = Removal(repository.id, event.number, comment_id)._asdict()
            insert = insert_if_new(connection.dialect.name, removals)
            connection.execute(insert, row | {"installation": repository.installation, "at": now})


def removed_since(connection: Connection, moment: float) -> list[Removal]:
    columns = (removals.c[name] for name in Removal._fields)
    rows = connection.execute(select(*columns).where(removals.c.at >= moment))
    return [Removal(*row) for row in rows]
