"""Rows of numbers that several replicas add to."""

from typing import Any

from sqlalchemy import Connection, Table, select

from bot.store.database import insert_if_new


def locked_row(connection: Connection, table: Table, key: dict[str, Any]) -> dict[str, Any]:
    """The row with this key. A missing one is added, with zeros."""
    insert = insert_if_new(connection.dialect.name, table)
    connection.execute(insert, dict.fromkeys(table.c.keys(), 0) | key)
    query = select(table).filter_by(**key).with_for_update()
    return dict(connection.execute(query).mappings().one())


def update_row(
    connection: Connection, table: Table, key: dict[str, Any], values: dict[str, float]
) -> None:
    connection.execute(table.update().filter_by(**key), values)
