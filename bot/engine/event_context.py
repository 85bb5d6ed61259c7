"""One event as the rules' conditions and templates see it."""

from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from bot.engine.fetched import Fetched
from bot.engine.text_cache import Text
from bot.model import Comment, Event, Person, Thread
from bot.reading.document import Scope
from bot.reading.facts import Finding
from bot.rules import Rule, RuleSet
from bot.rules.patterns import Hit, Pattern
from bot.rules.verdicts import Unknown, Verdict

MAX_HISTORY = 500_000
"""How many characters of one person's comments are read for facts, newest first."""


class EventContext:
    """With `waiting`, a clock is about to start: whatever can change meanwhile is unknown."""

    def __init__(
        self, event: Event, known: Fetched, rules: RuleSet, *, waiting: bool = False
    ) -> None:
        self.event = event
        self.known = known
        self.rules = rules
        self.actor = event.actor
        self.thread = event.thread
        self.text = self._text(event.comment)
        self._waiting = waiting

    def before_waiting(self) -> "EventContext":
        return EventContext(self.event, self.known, self.rules, waiting=True)

    def before_edit(self) -> "EventContext | None":
        if not (edit := self.event.edit):
            return None
        if comment := self.event.comment:
            event = replace(self.event, comment=replace(comment, body=edit.body))
        else:
            thread = replace(self.thread, title=edit.title, body=edit.body)
            event = replace(self.event, thread=thread)
        return EventContext(event, self.known, self.rules, waiting=self._waiting)

    def candidates(self) -> list[Rule]:
        return self.rules.candidates(self.event.kind, self.event.label, self.text.candidates)

    def present(self) -> Thread:
        if self._waiting:
            raise Unknown(None)
        return self.thread

    def search(self, pattern: Pattern, scope: Scope) -> Hit | None:
        return self.text.search(pattern, scope)

    def command_lines(self, command: Pattern) -> list[tuple[int, str]]:
        if command not in self.text.candidates:
            return []
        return self.own_lines()

    def own_lines(self) -> list[tuple[int, str]]:
        """The lines of prose that the actor has just written. Someone else's edit is not that."""
        edit = self.event.edit
        if not self.event.brings_text or (edit and edit.editor != self.actor):
            return []
        return list(self.text.document.prose_lines())

    def by_maintainer(self) -> bool:
        return self.known.need_maintainer(self.actor.login)

    def fact(self, fact_id: str) -> Finding | None:
        return self.fact_of(self.event.writer, fact_id)

    def fact_of(self, person: Person, fact_id: str) -> Finding | None:
        """The latest value in all that this person wrote in the thread."""
        self.present()
        return next(filter(None, (text.fact(fact_id) for text in self._written_by(person))), None)

    def variables(self, rule: Rule, verdict: Verdict) -> dict[str, Any]:
        """What the rule's templates see."""
        groups = {name: "" for pattern in rule.patterns for name in pattern.groups}
        for hit in reversed(verdict.hits):
            groups |= {name: value for name, value in hit.groups.items() if value}
        findings = {name: self.fact(name) for name in sorted(rule.shown_facts)}
        return {
            "author": self.actor.login or "ghost",
            "reporter": self.thread.reporter.login or "ghost",
            "repo": self.event.repository.name,
            "number": self.thread.number,
            "title": self.thread.title,
            "match": groups | {"text": verdict.hits[0].text if verdict.hits else ""},
            "args": list(verdict.args),
            "facts": {name: found.value if found else "" for name, found in findings.items()},
        }

    def comments_by(self, person: Person, since: float = 0) -> list[Text]:
        """Newest first, with the event's own even if GitHub does not list it yet."""
        comments = {c.id: c for c in self.known.need_comments() if c.author.is_named(person.login)}
        if self.event.brings_text and (own := self.event.comment) and own.author == person:
            listed = comments.get(own.id, own)
            comments[own.id] = listed if listed.updated > own.updated else own
        texts, size = [], 0
        for comment in sorted(comments.values(), key=lambda c: (c.updated, c.id), reverse=True):
            if size < MAX_HISTORY and comment.updated >= since:
                texts.append(self._text(comment))
            size += len(comment.body)
        return texts

    def _written_by(self, person: Person) -> Iterator[Text]:
        """Newest first. The event's own text comes before any history has to be fetched."""
        event = self.event
        own_text = event.brings_text and event.writer == person
        if own_text and (self.known.comments is None or not person.login):
            yield self.text
        if not person.login:
            return
        texts = self.comments_by(person)
        if self.thread.reporter.is_named(person.login):
            just_edited = own_text and event.edit and not event.comment
            texts.insert(0 if just_edited else len(texts), self._text(None, latest=True))
        yield from texts

    def _text(self, comment: Comment | None, *, latest: bool = False) -> Text:
        """A comment, or with `None` the opening post."""
        thread, live = self.thread, self.known.thread
        if latest and live and live.updated > thread.updated:
            thread = live
        body = comment.body if comment else thread.body
        return self.known.texts.text(self.rules, body, thread.title, opening=comment is None)
