"""Bring a database up to this version's schema. This folder is Alembic's script directory."""

from pathlib import Path

from sqlalchemy import Column, Connection, MetaData, String, Table, inspect, text

from bot.store.schema import REVISION, metadata

_LOCK = 0x666F6C6C6F77  # "follow"
_VERSION = Table("alembic_version", MetaData(), Column("version_num", String(32), primary_key=True))


class NewerDatabase(Exception):
    """A later version has migrated the database."""


def migrate(connection: Connection) -> None:
    """Replicas that start together take turns. On SQLite the transaction itself is the lock."""
    if connection.dialect.name == "postgresql":
        connection.execute(text("SET LOCAL lock_timeout = 0"))
        connection.execute(text("SELECT pg_advisory_xact_lock(:lock)"), {"lock": _LOCK})
    if not inspect(connection).has_table(_VERSION.name):  # new, so there is nothing to migrate
        metadata.create_all(connection)
        _VERSION.create(connection)
        connection.execute(_VERSION.insert(), {"version_num": REVISION})
    found = connection.scalar(_VERSION.select())
    if found == REVISION:
        return
    if found and not (found.isdigit() and found < REVISION):
        raise NewerDatabase(
            f"the database has schema {found}, from a newer Followup; this one knows up to "
            f"{REVISION}. Upgrade Followup, or restore a backup from before the upgrade"
        )
    upgrade(connection)


def upgrade(connection: Connection) -> None:
    from alembic import command, config  # 10 MB that an up-to-date database does not need

    settings = config.Config(attributes={"connection": connection})
    settings.set_main_option("script_location", str(Path(__file__).parent).replace("%", "%%"))
    command.upgrade(settings, "head")
