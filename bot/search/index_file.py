"""The SQLite file of an index. One that is missing, corrupt or of another version starts anew."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import msgspec

from bot.search.index import Index

VERSION = 3
"""Change it with the tables or the terms. An index of another version is built again."""

_TOKENIZER = "tokenize = 'porter ascii'"
_TABLES = f"""
    CREATE TABLE notes (name TEXT PRIMARY KEY, value);
    CREATE TABLE threads (
        number INTEGER PRIMARY KEY, title TEXT, created REAL, closed REAL, comments INTEGER,
        by_maintainer INTEGER, is_discussion INTEGER
    );
    CREATE VIRTUAL TABLE thread_text USING fts5 (title, body, answers, {_TOKENIZER});
    CREATE TABLE words (word TEXT PRIMARY KEY, threads INTEGER) WITHOUT ROWID;
    CREATE TABLE answers (id INTEGER PRIMARY KEY, thread INTEGER, terms TEXT);
    CREATE INDEX answers_by_thread ON answers (thread);
    CREATE TABLE pointers (
        answer INTEGER, source INTEGER, target INTEGER, PRIMARY KEY (source, answer, target)
    ) WITHOUT ROWID;
    CREATE INDEX pointers_by_target ON pointers (target);
    CREATE TABLE addresses (
        answer INTEGER, source INTEGER, address TEXT, PRIMARY KEY (source, answer, address)
    ) WITHOUT ROWID;
    CREATE TABLE people (login TEXT PRIMARY KEY, is_maintainer INTEGER) WITHOUT ROWID;
    CREATE TABLE files (path TEXT PRIMARY KEY, version TEXT);
    CREATE TABLE sections (
        id INTEGER PRIMARY KEY, path TEXT, anchor TEXT, heading TEXT, start TEXT
    );
    CREATE INDEX sections_by_file ON sections (path);
    CREATE VIRTUAL TABLE section_text USING fts5 (page, heading, body, {_TOKENIZER});
    PRAGMA user_version = {VERSION};
"""


class IndexLost(Exception):
    """The file was corrupt, and has been removed."""


@contextmanager
def opened(path: Path) -> Iterator[Index]:
    """One transaction.

    Raises `IndexLost` if it turns out to be corrupt, and `sqlite3.Error` if it cannot be used.
    """
    try:
        with closing(_connect(path)) as connection, connection:
            yield (index := Index(connection))
            index.flush()
    except (sqlite3.DatabaseError, msgspec.DecodeError, UnicodeDecodeError) as error:
        # One without a code is about a stored value that cannot be read.
        if (
            getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF
            not in _SIGNS_OF_DAMAGE
        ):
            raise
        remove(path)
        raise IndexLost(str(error)) from None


# The plain error is that of a missing table or column.
_SIGNS_OF_DAMAGE = sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR


def _connect(path: Path) -> sqlite3.Connection:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    connection = sqlite3.connect(path, timeout=30)
    try:
        connection.executescript("PRAGMA secure_delete = ON; PRAGMA synchronous = NORMAL")
        [(version,)] = connection.execute("PRAGMA user_version")
        if version == 0:
            connection.executescript(f"BEGIN; {_TABLES} COMMIT")
    except sqlite3.Error:
        connection.close()
        raise
    if version in (0, VERSION):
        return connection
    connection.close()
    remove(path)
    return _connect(path)


def remove(path: Path) -> None:
    for file in (path, path.with_name(f"{path.name}-journal")):
        file.unlink(missing_ok=True)
