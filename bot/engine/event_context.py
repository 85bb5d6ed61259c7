"""One event as the rules' conditions and templates see it."""

from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from bot.engine.lookups import Lookups
from bot.engine.text_cache import Text
from bot.model import Ask, Clock, Comment, Event, Person, Thread
from bot.model.queries import (
    Answer,
    Comments,
    CurrentThread,
    Excerpt,
    LatestRelease,
    Query,
    Timeline,
)
from bot.reading.contents import Content
from bot.reading.document import Scope
from bot.reading.facts import Finding
from bot.rules import Rule, RuleSet
from bot.rules.patterns import Hit, Pattern
from bot.rules.verdicts import NotDueYet, Verdict

MAX_HISTORY = 500_000
"""How many characters of one person's comments are read for facts, newest first."""


class EventContext:
    """Implements `EventView`. With `waiting`, a clock is about to start: see `thread_when_due`."""

    def __init__(
        self,
        event: Event,
        fetched: Lookups,
        rules: RuleSet,
        *,
        waiting: bool = False,
        clock: Clock | None = None,
    ) -> None:
        self.event = event
        self.fetched = fetched
        self.rules = rules
        self.actor = event.actor
        self.thread = event.thread
        self.text = self._text_of(event.comment) if event.comment else self._opening(event.thread)
        self.clock = clock  # set if this event started a clock that is now due
        self._waiting = waiting

    def for_event(self, event: Event) -> "EventContext":
        return EventContext(event, self.fetched, self.rules, waiting=self._waiting)

    def before_waiting(self) -> "EventContext":
        return EventContext(self.event, self.fetched, self.rules, waiting=True)

    def before_edit(self) -> "EventContext | None":
        """The same event with the text as it was, if the event is an edit."""
        if not (edit := self.event.edit):
            return None
        if comment := self.event.comment:
            return self.for_event(replace(self.event, comment=replace(comment, body=edit.body)))
        thread = replace(self.thread, title=edit.title, body=edit.body)
        return self.for_event(replace(self.event, thread=thread))

    def candidates(self) -> list[Rule]:
        """The rules that the pattern index does not rule out."""
        return self.rules.candidates(self.event, self.text.candidates)

    def get(self, query: Query[Answer]) -> Answer:
        return self.fetched.get(query)

    def thread_when_due(self) -> Thread:
        if self._waiting:
            raise NotDueYet
        return self.thread

    def thread_now(self) -> Thread:
        """The thread's labels and state, including changes made since the event."""
        return self.thread.after(self.get(Timeline()))

    def search(self, pattern: Pattern, scope: Scope) -> Hit | None:
        return self.text.search(pattern, scope)

    def command_lines(self, command: Pattern) -> list[tuple[int, str]]:
        return self.own_lines(command.written.strip()[0]) if command in self.text.candidates else []

    def own_lines(self, initial: str) -> list[tuple[int, str]]:
        """The actor's new lines that may start with `initial`; none if someone else edited them."""
        edit = self.event.edit
        if not self.event.brings_text or (edit and not edit.editor.is_same(self.actor)):
            return []
        return self.text.prose_lines(initial)

    def by_maintainer(self) -> bool:
        return self.is_maintainer(self.actor)

    def is_maintainer(self, person: Person) -> bool:
        return self.fetched.is_maintainer(person)

    def fact(self, fact_id: str) -> Finding | None:
        return self.fact_of(self.event.writer, fact_id)

    def fact_of(self, person: Person, fact_id: str) -> Finding | None:
        """The latest value in all that this person wrote in the thread, else an unsure answer."""
        if self._waiting:
            raise NotDueYet
        unsure = None
        for text in self._written_by(person):
            if (found := text.fact(fact_id)) and found.sure:
                return found
            unsure = unsure or found
        return self._reply_as_fact(person, fact_id) or unsure or self._if_unread(person, fact_id)

    def _if_unread(self, person: Person, fact_id: str) -> Finding | None:
        """In a long thread, a fact is known to be absent only if an ask has been following it."""
        if not isinstance(self.fetched.get_if_fetched(Comments()), Excerpt):
            return None
        if any(fact_id in ask.facts and fact_id not in ask.given for ask in self._asks_of(person)):
            return None
        return Finding("given above", "", sure=False)

    def _asks_of(self, person: Person) -> list[Ask]:
        asks = (ask for ask in self.fetched.asks if ask.state == "open")
        return [ask for ask in asks if person.is_same(ask.person(self.thread))]

    def is_stated_by(self, person: Person, fact_id: str) -> bool:
        """Whether they clearly gave it, rather than vaguely or by just any reply."""
        findings = (text.fact(fact_id) for text in self._written_by(person))
        return any(found and found.sure for found in findings)

    def _reply_as_fact(self, person: Person, fact_id: str) -> Finding | None:
        """Nobody repeats a heading when they are asked for what belongs under it."""
        if not self.rules.facts[fact_id].is_free_text:
            return None
        for ask in reversed(self.fetched.asks):
            if fact_id in ask.facts and person.is_same(ask.person(self.thread)):
                since = ask.joined[fact_id] + 1 if fact_id in ask.joined else 0
                replies = self.replies_to(ask, since)
                words = next(filter(None, (text.own_words for text in replies)), "")
                return Finding(words, words) if words else None
        return None

    def replies_to(self, ask: Ask, since: float = 0) -> list[Text]:
        """What the person asked has written since, newest first. A bare command is no reply."""
        last_before = max(ask.after_comment, ask.comment_id)
        comments = self._comments_of(ask.person(self.thread))
        later = (c for c in comments if c.is_after(max(ask.asked, since), last_before))
        return [text for text in map(self._text_of, later) if not text.is_bare_command]

    def earlier_commenters(self) -> list[Person]:
        if self._waiting:
            raise NotDueYet
        event, clock = self.event, self.clock
        if clock:
            comments = [
                c for c in self.get(Comments()) if c.is_after(clock.since, clock.after_comment)
            ]
        elif event.kind == "open" and not event.edit:
            comments = []
        elif event.comment and not event.edit:
            comments = [c for c in self.get(Comments()) if event.comment.is_after(c.created, c.id)]
        else:
            comments = [
                c
                for c in self.get(Comments())
                if c.created <= event.at and c.id != event.comment_id
            ]
        return list(dict.fromkeys(comment.author for comment in comments if not comment.author.bot))

    def writer_has(self, kind: Content) -> bool:
        if self._waiting:
            raise NotDueYet
        return any(kind in text.contents for text in self._written_by(self.event.writer))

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
            "label": str(self.event.label),
            "assignees": list(self.thread.assignees),
            "latest": (rule.shows_latest and self.get(LatestRelease())) or "",
            "facts": {
                name: found.value if found and found.sure else ""
                for name, found in findings.items()
            },
        }

    def comments_by(self, person: Person, since: float = 0) -> list[Text]:
        return [self._text_of(c) for c in self._comments_of(person) if c.updated >= since]

    def _comments_of(self, person: Person) -> list[Comment]:
        """Newest first, with the event's own even if GitHub does not list it yet."""
        by_id = {c.id: c for c in self.get(Comments()) if c.author.is_same(person)}
        if isinstance(self.get(Comments()), Excerpt):
            ids = {n for ask in self._asks_of(person) for n in (*ask.answers, ask.last_reply) if n}
            by_id |= {c.id: c for c in map(self.fetched.comment, sorted(ids)) if c}
        if self.event.brings_text and (own := self.event.comment) and own.author.is_same(person):
            listed = by_id.get(own.id, own)
            by_id[own.id] = listed if listed.updated > own.updated else own
        comments, size = [], 0
        for comment in sorted(by_id.values(), key=lambda c: (c.updated, c.id), reverse=True):
            if size < MAX_HISTORY:
                comments.append(comment)
            size += len(comment.body)
        return comments

    def _written_by(self, person: Person) -> Iterator[Text]:
        """Newest first. If the event's own text has the fact, the comments are never fetched."""
        event = self.event
        own_text = event.brings_text and (event.writer == person or event.writer.is_same(person))
        if own_text and (self.fetched.get_if_fetched(Comments()) is None or not person.login):
            yield self.text
        if not person.login:
            return
        texts = self.comments_by(person)
        if self.thread.reporter.is_same(person):
            just_edited = own_text and event.edit and not event.comment
            texts.insert(0 if just_edited else len(texts), self._latest_opening())
        yield from texts

    def _latest_opening(self) -> Text:
        current = self.fetched.get_if_fetched(CurrentThread())
        if current is None or current.updated < self.thread.updated:
            return self._opening(self.thread)
        # Within one second, what was fetched is newer. But the API may not show an edit yet.
        may_lag = self.event.edit and current.updated == self.thread.updated
        return self._opening(self.thread if may_lag else current)

    def _opening(self, thread: Thread) -> Text:
        return self.fetched.texts.text(self.rules, thread.body, thread.title, opening=True)

    def _text_of(self, comment: Comment) -> Text:
        return self.fetched.texts.text(self.rules, comment.body, self.thread.title, opening=False)
