"""The console's sessions that were ended before their time. Their cookies no longer count."""

from sqlalchemy import Connection, select

from bot.store.database import insert_if_new
from bot.store.schema import logouts


def add(connection: Connection, session: str, expires: float) -> None:
    insert = insert_if_new(connection.dialect.name, logouts)
    connection.execute(insert, {"session": session, "expires": expires})


def includes(connection: Connection, session: str) -> bool:
    return connection.scalar(select(logouts.c.expires).filter_by(session=session)) is not None
