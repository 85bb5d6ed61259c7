"""Find out whether the database takes writes, and not just reads."""

from sqlalchemy import Connection

from bot.store import pacing
from bot.store.schema import installations

_NO_INSTALLATION = 0


def write(connection: Connection) -> None:
    """Add a row and remove it again. That fails on a full disk or a read-only database."""
    pacing.park(connection, _NO_INSTALLATION, 0)
    row = installations.c.installation == _NO_INSTALLATION
    connection.execute(installations.delete().where(row))
