"""What one repository's index holds, and how things are put in and taken out."""

import json
import sqlite3
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from bot.search.headings import sections_of
from bot.search.references import references_in
from bot.search.terms import own_words, terms, terms_of_post

START_KEPT = 4_000  # characters of a text that may be shown to the language model
ANSWERS_INDEXED = 5  # the first of each thread

_ANSWER_TERMS = 150


@dataclass(frozen=True, slots=True)
class IndexedThread:
    number: int
    title: str
    body: str
    created: float
    closed: float | None = None
    comments: int = 0
    by_maintainer: bool = False
    is_discussion: bool = False


@dataclass(frozen=True, slots=True)
class Answer:
    """A maintainer's comment, or a discussion's accepted answer."""

    id: int
    thread: int
    text: str


class Index:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        self._word_changes: Counter[str] = Counter()
        self._answered: set[int] = set()  # threads whose answers have changed

    def rows(self, query: str, *values: Any) -> list[Any]:
        return self._connection.execute(query, values).fetchall()

    def run_each(self, statement: str, rows: Iterable[Any]) -> None:
        self._connection.executemany(statement, rows)

    def note(self, name: str) -> Any:
        """Whoever fills the index can keep a few values in it, such as how far they have got."""
        found = self.rows("SELECT value FROM notes WHERE name = ?", name)
        return found[0][0] if found else None

    def set_note(self, name: str, value: str | bytes | float) -> None:
        self.rows("REPLACE INTO notes VALUES (?, ?)", name, value)

    @property
    def repository_url(self) -> str:
        return str(self.note("url") or "")

    def count(self, table: str) -> int:
        return int(self.rows(f"SELECT count(*) FROM {table}")[0][0])

    def put_thread(self, thread: IndexedThread) -> None:
        number = thread.number
        values = thread.title, thread.created, thread.closed, thread.comments, thread.by_maintainer
        self.rows(
            "REPLACE INTO threads VALUES (?, ?, ?, ?, ?, ?, ?)",
            number,
            *values,
            thread.is_discussion,
        )
        text = " ".join(terms(thread.title)), " ".join(terms_of_post(thread.body))
        if [text] != self._text_of(number):
            self._remove_text(number)
            self._word_changes.update(set(" ".join(text).split()))
            insert = "INSERT INTO thread_text (rowid, title, body, answers) VALUES (?, ?, ?, ?)"
            self.rows(insert, number, *text, self._answer_terms(number))
            self._answered.discard(number)

    def count_comment(self, number: int) -> None:
        self.rows("UPDATE threads SET comments = comments + 1 WHERE number = ?", number)

    def close_thread(self, number: int, at: float) -> None:
        self.rows("UPDATE threads SET closed = ? WHERE number = ?", at, number)

    def put_answer(self, answer: Answer) -> None:
        """It replaces an earlier text of the same comment."""
        self._remove_answer(answer.id)
        words = " ".join(terms(own_words(answer.text))[:_ANSWER_TERMS])
        self.rows("INSERT INTO answers VALUES (?, ?, ?)", answer.id, answer.thread, words)
        found, place = references_in(answer.text, self.repository_url), (answer.id, answer.thread)
        others = (number for number in found.threads if number != answer.thread)
        self.run_each("INSERT INTO pointers VALUES (?, ?, ?)", ((*place, n) for n in others))
        self.run_each(
            "INSERT INTO addresses VALUES (?, ?, ?)", ((*place, a) for a in found.addresses)
        )
        self._answered.add(answer.thread)

    def replace_answers(self, number: int, answers: Sequence[Answer]) -> None:
        known = {row[0] for row in self.rows("SELECT id FROM answers WHERE thread = ?", number)}
        self.erase([], known - {answer.id for answer in answers})
        for answer in answers:
            self.put_answer(answer)

    def discussion_numbers(self) -> list[int]:
        return [row[0] for row in self.rows("SELECT number FROM threads WHERE is_discussion")]

    def _remove_answer(self, comment_id: int) -> bool:
        """Returns whether the index had it."""
        found = self.rows("DELETE FROM answers WHERE id = ? RETURNING thread", comment_id)
        for (thread,) in found:
            for table in ("pointers", "addresses"):
                self.rows(
                    f"DELETE FROM {table} WHERE source = ? AND answer = ?", thread, comment_id
                )
            self._answered.add(thread)
        return bool(found)

    def erase(self, threads: Iterable[int], comments: Iterable[int] = ()) -> None:
        """Remove them, and leave none of their words in the file."""
        had_any = False
        for number in threads:
            for (comment_id,) in self.rows("SELECT id FROM answers WHERE thread = ?", number):
                had_any |= self._remove_answer(comment_id)
            self._remove_text(number)
            had_any |= bool(self.rows("DELETE FROM threads WHERE number = ? RETURNING 1", number))
        for comment_id in comments:
            had_any |= self._remove_answer(comment_id)
        if had_any:
            self.flush()
            self.rows("INSERT INTO thread_text (thread_text) VALUES ('optimize')")

    def known_people(self) -> dict[str, bool]:
        """Whether each is a maintainer, for those of whom that had to be looked up."""
        return {login: bool(flag) for login, flag in self.rows("SELECT * FROM people")}

    def put_person(self, login: str, is_maintainer: bool) -> None:
        self.rows("REPLACE INTO people VALUES (?, ?)", login, is_maintainer)

    def file_versions(self) -> dict[str, str]:
        """Of the docs, by path."""
        return dict(self.rows("SELECT path, version FROM files"))

    def put_file(self, path: str, version: str, content: bytes) -> None:
        self.remove_file(path)
        self.rows("INSERT INTO files VALUES (?, ?)", path, version)
        sections = sections_of(path, content.decode(json.detect_encoding(content), "replace"))
        for section in sections:
            insert = "INSERT INTO sections VALUES (NULL, ?, ?, ?, ?) RETURNING id"
            start = section.text[:START_KEPT]
            [(row,)] = self.rows(insert, path, section.anchor, section.heading, start)
            texts = sections[0].heading, section.heading, section.text
            insert = "INSERT INTO section_text (rowid, page, heading, body) VALUES (?, ?, ?, ?)"
            self.rows(insert, row, *(" ".join(terms(text)) for text in texts))

    def remove_file(self, path: str) -> None:
        self.rows("DELETE FROM files WHERE path = ?", path)
        removed = self.rows("DELETE FROM sections WHERE path = ? RETURNING id", path)
        self.run_each("DELETE FROM section_text WHERE rowid = ?", removed)

    def flush(self) -> None:
        """Call this before a search. Changes are gathered until then, as most repeat each other."""
        for number in self._answered:
            answers = self._answer_terms(number)
            self.rows("UPDATE thread_text SET answers = ?1 WHERE rowid = ?2", answers, number)
        changes = sorted(self._word_changes.items())
        self.run_each(
            "INSERT INTO words VALUES (?1, ?2) ON CONFLICT DO UPDATE SET threads = threads + ?2",
            changes,
        )
        unused = "DELETE FROM words WHERE word = ? AND threads <= 0"
        self.run_each(unused, ([word] for word, change in changes if change <= 0))
        self._answered.clear()
        self._word_changes.clear()

    def words_of(self, number: int) -> set[str]:
        """Those of the thread's title and opening post."""
        return {word for text in self._text_of(number) for word in " ".join(text).split()}

    def _text_of(self, number: int) -> list[tuple[str, str]]:
        return self.rows("SELECT title, body FROM thread_text WHERE rowid = ?", number)

    def _remove_text(self, number: int) -> None:
        self._word_changes.subtract(self.words_of(number))
        self.rows("DELETE FROM thread_text WHERE rowid = ?", number)

    def _answer_terms(self, number: int) -> str:
        query = "SELECT terms FROM answers WHERE thread = ? ORDER BY abs(id) LIMIT ?"
        return " ".join(words for (words,) in self.rows(query, number, ANSWERS_INDEXED))
