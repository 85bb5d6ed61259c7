"""What set a rule off, as the rule's conditions and templates see it."""

from typing import Any

from msgspec.structs import replace

from bot.engine.context import Context
from bot.engine.posts import Posts, text_of
from bot.model import Change, Clock, Comment, Event, Label, Person, Thread
from bot.model.conversation import THIS_APP
from bot.model.entries import OwnChange
from bot.model.hits import Search
from bot.model.queries import Answer, Comments, LatestRelease, Query
from bot.reading.contents import Content
from bot.reading.document import Scope
from bot.reading.facts import Finding
from bot.rules import Rule, hit_values
from bot.rules.patterns import Hit, Pattern
from bot.rules.verdicts import NotDueYet, Verdict


class View:
    """Implements `EventView`."""

    def __init__(self, context: Context, event: Event, clock: Clock | None = None) -> None:
        self.context = context if event is context.event else replace(context, event=event)
        self.event = event
        self.clock = clock  # set if this event started a clock that is now due
        self.cause: OwnChange | None = None  # set if this event is one of the plan's own labels
        self.changes: tuple[Change, ...] = ()
        self.actor = event.actor
        self.thread = event.thread
        self.text = text_of(context, event.comment or event.thread)

    @classmethod
    def of_clock(cls, context: Context, clock: Clock) -> "View":
        """The event that started the clock, on the thread as it is now."""
        comment = context.lookups.comment(clock.comment_id) if clock.comment_id else None
        event = context.event_like(clock.kind, clock.actor, comment=comment, label=clock.label)
        return cls(context, event, clock)

    @classmethod
    def of_own_change(
        cls, context: Context, cause: OwnChange, changes: tuple[Change, ...]
    ) -> "View":
        """The App's own change to a label, on the thread as all of these changes leave it."""
        kind, label = cause.change.event_kind or "label", Label(cause.change.subject)
        event = context.event_like(kind, THIS_APP, label=label)
        view = cls(context, replace(event, thread=context.thread.with_changes(changes)))
        view.cause, view.changes = cause, changes
        return view

    def why_undone(self, rule: Rule) -> str | None:
        """If what set the rule off has been taken back since, the reason for the trace."""
        event, state = self.event, self.thread.state
        if event.kind == "comment" and not event.comment:
            return "the comment that set it off was deleted"
        if event.kind == "label" and event.label not in self.thread.labels:
            return "the label that set it off was removed"
        if event.kind == "unlabel" and event.label in self.thread.labels:
            return "the label whose removal set it off is back"
        if event.kind == "type" and event.label != self.thread.type:
            return "the type that set it off was changed"
        is_reversed = (event.kind, state) in (("close", "open"), ("reopen", "closed"))
        return f"the thread is {state} again" if is_reversed and state not in rule.states else None

    def before_edit(self) -> "View | None":
        """The same event with the text as it was, if the event is an edit."""
        if not (edit := self.event.edit):
            return None
        if comment := self.event.comment:
            earlier = replace(self.event, comment=replace(comment, body=edit.body))
        else:
            thread = replace(self.thread, title=edit.title, body=edit.body)
            earlier = replace(self.event, thread=thread)
        return type(self)(self.context, earlier)

    def without_costly_lookups(self) -> "View":
        lookups = self.context.lookups.for_the_past()
        return View(replace(self.context, lookups=lookups), self.event, self.clock)

    def candidates(self) -> list[Rule]:
        """The rules that the pattern index does not rule out."""
        return self.context.rules.candidates(self.event, self.text.candidates)

    def get(self, query: Query[Answer]) -> Answer:
        return self.context.get(query)

    def thread_when_due(self) -> Thread:
        return self.thread

    def search(self, pattern: Pattern, scope: Scope) -> Hit | None:
        return self.text.search(pattern, scope)

    def post_to_search_for(self, *, is_command: bool) -> Search:
        thread, comment = self.thread, None if is_command else self.event.comment
        return Search(
            thread.title,
            (comment or thread).body,
            thread.number,
            thread.created,
            self.context.rules.docs,
            is_commanded=is_command,
            writer=comment.author if comment else thread.reporter,
            subject=f"post {comment.id if comment else 0}",
        )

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
        return self.context.lookups.is_maintainer(person)

    def fact(self, fact_id: str) -> Finding | None:
        return self._posts().fact(fact_id)

    def writer_has(self, kind: Content) -> bool:
        return any(kind in text.contents for text in self._posts().texts())

    def _posts(self) -> Posts:
        return Posts(self.context, self.event.writer)

    def earlier_commenters(self) -> list[Person]:
        return list(dict.fromkeys(c.author for c in self._replies() if not c.author.bot))

    def _replies(self) -> list[Comment]:
        event, clock = self.event, self.clock
        if event.kind == "open" and not (event.edit or clock):
            return []
        listed = self.get(Comments())
        if clock and clock.kind != "idle":
            return [c for c in listed if c.is_after(clock.since, clock.after_comment)]
        if event.comment and not event.edit:
            return [c for c in listed if event.comment.is_after(c.created, c.id)]
        return [c for c in listed if c.created <= event.at and c.id != event.comment_id]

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
            "about": next((pick for pick in verdict.picks if isinstance(pick, str)), ""),
            "answer": hit_values.value_of_answer(verdict.picks),
            "facts": {
                name: found.value if found and found.sure else ""
                for name, found in findings.items()
            },
        }


class ViewBeforeWait(View):
    """A clock is about to start. All that can change while it runs is not known yet."""

    def thread_when_due(self) -> Thread:
        raise NotDueYet

    def _posts(self) -> Posts:
        raise NotDueYet

    def _replies(self) -> list[Comment]:
        raise NotDueYet
