"""One thread at one moment, as the rules of one mode see it."""

from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from bot.engine.lookups import Lookups
from bot.model import Ask, DueClock, Edit, Event, EventKind, Label, Ledger, RuleState, Span, Step
from bot.model.conversation import Change, Person, Thread
from bot.model.queries import Answer, CurrentThread, Query, Timeline
from bot.rules import Rule, RuleSet


class Mode(Struct, frozen=True):
    """Live, or shadow: decided and recorded, but not sent."""

    is_shadow: bool = False
    is_dry_run: bool = False  # then every rule is a shadow rule

    def runs(self, rule: Rule) -> bool:
        return self.is_shadow == (self.is_dry_run or rule.mode == "shadow")


class RuleSkipped(Exception):
    """The rule does not fire. The message says why, and goes into the trace."""

    def __init__(self, why: str, *, nearly: bool = True, spans: tuple[Span, ...] = ()) -> None:
        super().__init__(why)
        self.nearly = nearly
        self.spans = spans


class Context(Struct, frozen=True):
    event: Event | DueClock
    rules: RuleSet
    ledger: Ledger
    lookups: Lookups
    now: float
    mode: Mode = Mode()
    trace: list[Step] = []

    @property
    def thread(self) -> Thread:
        return self.event.thread

    @property
    def state(self) -> RuleState:
        return self.ledger.shadow if self.mode.is_shadow else self.ledger.live

    @property
    def known_asks(self) -> list[Ask]:
        """What the live rules do also happens for the shadow rules, but not the other way round."""
        return self.ledger.live.asks + (self.ledger.shadow.asks if self.mode.is_shadow else [])

    def in_shadow(self) -> "Context":
        return replace(self, mode=Mode(True, self.mode.is_dry_run))

    def for_rule(self, rule: Rule) -> "Context":
        """The live or shadow context in which this rule runs."""
        return self if self.mode.runs(rule) else self.in_shadow()

    def scratch_copy(self) -> "Context":
        """With a ledger and a trace of its own, which can be thrown away."""
        return replace(self, ledger=self.ledger.copy(), trace=[])

    def event_like(self, kind: EventKind, actor: Person, **details: Any) -> Event:
        """Another event at the same moment, to be answered by the same reply."""
        event = self.event
        return Event(event.key, kind, event.repository, event.thread, actor, event.at, **details)

    def edit_of_opening(self) -> Event:
        """GitHub's lists do not show one. If there was one, it is taken to be the reporter's."""
        thread = self.thread
        return self.event_like(
            "open", thread.reporter, edit=Edit(thread.reporter, thread.title, "")
        )

    def get(self, query: Query[Answer]) -> Answer:
        return self.lookups.get(query)

    def thread_now(self) -> Thread:
        """The thread's labels and state, including changes made since the event."""
        return self.thread.after(self.get(Timeline()))

    def current_thread(self) -> Thread:
        """The newer of the event's copy and the API's. If they tie, the timeline decides."""
        current = self.get(CurrentThread()) or self.thread
        if current.updated == self.thread.updated and current != self.thread:
            return self.thread_now()
        return max(self.thread, current, key=lambda thread: thread.updated)

    def own_changes_since_event(self) -> list[Change]:
        return [c for c in self.get(Timeline()) if c.actor.this_app and c.at >= self.event.at]

    def has_made(self, change: Change) -> bool:
        """Whether the timeline shows that the App has made this change since the event."""
        return any(map(change.is_like, self.own_changes_since_event()))

    def was_closed_meanwhile(self, thread: Thread) -> bool:
        """Whether the thread, as it is given, was closed by something later than the event."""
        if thread.state == "open" or self.event.kind == "close":
            return False
        return any(c.kind == "close" and c.at >= self.event.at for c in self.get(Timeline()))

    def is_muted_for(self, rule_id: str) -> bool:
        ledger = self.ledger
        return ledger.muted and (ledger.muted_by_maintainer or not self.rules.ignores_mute(rule_id))

    def ask_labels(self) -> set[Label]:
        """Those of the rules, and of the asks that earlier rules made."""
        return self.rules.ask_labels.union(*(ask.labels for ask in self.known_asks))

    def is_for_ask(self, label: Label, ask: Ask) -> bool:
        """The App set it, or a person set it in order to cause the ask."""
        if label in self.state.labelled and label not in self.state.commanded:
            return True
        asking = filter(None, map(self.rules.rules.get, ask.rules))
        return not ask.handed_over and any(rule.listens_to("label", label) for rule in asking)

    def is_delivered(self, ask: Ask) -> bool:
        """A checklist that is being planned counts too, and so does any in shadow mode."""
        return bool(ask.comment_id) or ask.key == self.event.key or self.mode.is_shadow

    def is_asked(self, person: Person, ask: Ask) -> bool:
        return person.is_same(ask.person(self.thread))

    def open_ask(self, person: Person) -> Ask | None:
        """This person's open checklist, unless its comment was never delivered."""
        theirs = (ask for ask in self.state.open_asks if self.is_asked(person, ask))
        return next(filter(self.is_delivered, theirs), None)

    def note(self, why: str, rule: str = "") -> None:
        self.trace.append(Step(rule, False, why, self.mode.is_shadow))

    def note_skipped(self, rule: str, reason: Exception) -> None:
        known = reason if isinstance(reason, RuleSkipped) else RuleSkipped("")
        step = Step(rule, False, str(reason), self.mode.is_shadow, known.spans, known.nearly)
        self.trace.append(step)
