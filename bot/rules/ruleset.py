"""Compiled rules, indexed so that an event is checked only against those that could fire."""

from collections import defaultdict
from collections.abc import Callable, Collection, Container, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from bot.model import DAY, Event, EventKind, Label, Thread
from bot.model.actions import BaseAction, Close, PostComment
from bot.model.conversation import ThreadKind
from bot.model.hits import DocsRoot, Hit
from bot.reading.facts import Fact
from bot.rules.conditions import Condition
from bot.rules.effects import AskFor, Effect, LabelEffect
from bot.rules.faults import Position
from bot.rules.messages import DEFAULT_MESSAGES, Messages
from bot.rules.patterns import Pattern, PatternIndex

Once = Literal["thread", "author", "event"]
TriggerKind = EventKind | Literal["edit"]
Mode = Literal["live", "shadow", "off"]

_AWAITED = {
    "open": "a new thread",
    "comment": "a comment",
    "edit": "an edit",
    "close": "a close",
    "reopen": "a reopening",
    "label": "the label {0}",
    "unlabel": "the removal of the label {0}",
    "type": "the type {0}",
    "activity": "activity",
    "idle": "{1:.3g} days without activity",
}


@dataclass(frozen=True, slots=True)
class Trigger:
    kind: TriggerKind
    label: str = ""  # or the type; `*` and `?` are wild
    seconds: float = 0  # for `idle`

    def __str__(self) -> str:
        """As in "it waits for …"."""
        return _AWAITED[self.kind].format(
            f"“{self.label}”" if self.label else "", self.seconds / DAY
        )


@dataclass(frozen=True, slots=True)
class Example:
    """A made-up event, and whether its rule should fire on it."""

    text: str = ""
    on: Trigger = Trigger("comment")
    author: str = "reporter"
    title: str = ""
    labels: tuple[str, ...] = ()
    kind: ThreadKind = "issue"
    state: Literal["open", "closed"] = "open"
    replied: tuple[str, ...] = ()
    role: str = ""
    assignees: tuple[str, ...] = ()
    milestone: str = ""
    type: str = ""
    category: str = ""
    answered: bool = False
    latest: str = ""
    similar: tuple[Hit, ...] = ()
    similar_docs: tuple[Hit, ...] = ()
    choice: tuple[str, ...] = ()  # what the language model picks
    sure: bool = True
    missing: tuple[str, ...] | None = None
    fires: bool = True
    at: Position = field(default=Position(""))


@dataclass(frozen=True, slots=True, eq=False)
class Rule:
    id: str
    at: Position
    places: Mapping[str, str]  # of some of its keys, as reasons give them
    on: Sequence[Trigger]
    condition: Condition
    effects: Sequence[Effect]
    after: float | None = None
    needs_idle: float = 0  # its wait goes on until the thread has had no update for this long
    once: Once = "thread"
    once_as_command: Once = "event"  # differs from `once` only where the file gives no `once`
    mode: Mode = "live"
    ignores_mute: bool = False  # a reporter's; it is the project's policy
    examples: Sequence[Example] = ()
    patterns: Sequence[Pattern] = ()
    labels: Sequence[tuple[Label, Position]] = ()
    shown_facts: frozenset[str] = frozenset()
    shown_hits: frozenset[str] = frozenset()  # the template variables that need a search
    shows_latest: bool = False
    fingerprint: int = 0  # the same for rules that are written alike, apart from their examples
    watched_labels: Sequence[Label] = ()  # named in `on` or `when`, perhaps with wildcards
    awaited_facts: frozenset[str] = frozenset()  # named by `missing` in `when`
    reads_replies: bool = False
    reads_regulars: bool = False
    questions: frozenset[str] = frozenset()  # the keys of its conditions that a model decides
    statement_names: Sequence[str] = ()  # what `about` can be in its templates
    states: frozenset[str] = frozenset()  # named by `state` in `when`
    covers_discussions: bool = False  # its `when` names that kind
    reads_discussions: bool = False  # it tests `category` or `answered`

    @property
    def needs_model(self) -> bool:
        """Whether it can never fire without a language model."""
        return True not in self.condition.outcomes_without_model

    @property
    def points(self) -> bool:
        """Whether it fires for a hit that the language model has picked."""
        return self.condition.times_passed("answered_in") != {0}

    @property
    def covers_closed(self) -> bool:
        return "closed" in self.states

    @property
    def idle(self) -> float | None:
        return min((on.seconds for on in self.on if on.kind == "idle"), default=None)

    @property
    def wait(self) -> float:
        """In seconds, or 0 if it acts at once."""
        return self.after or self.idle or 0

    @property
    def speaks(self) -> bool:
        return self.writes(PostComment)

    @property
    def closes(self) -> bool:
        return self.writes(Close)

    @property
    def leaves_entry(self) -> bool:
        """Whether what it does can be seen in the thread's log."""
        return any(effect.writes.leaves for effect in self.effects)

    @property
    def changes_thread(self) -> bool:
        """Whether it may do anything that shows in the timeline."""
        kinds = {effect.writes.leaves for effect in self.effects} - {"comment", None}
        return bool(kinds) or self.asks

    @property
    def asks(self) -> bool:
        return any(isinstance(effect, AskFor) for effect in self.effects)

    @property
    def asked_facts(self) -> list[str]:
        """One of these must be missing for the rule to fire. Empty if a command names them."""
        asks = [effect for effect in self.effects if isinstance(effect, AskFor)]
        if any(ask.named_by_command for ask in asks):
            return []
        return [fact for ask in asks for fact in ask.facts]

    @property
    def labels_set(self) -> list[Label]:
        setting = (effect for effect in self.effects if isinstance(effect, LabelEffect))
        return [label for effect in setting for label in effect.known_labels(self.statement_names)]

    def writes(self, kind: type[BaseAction]) -> bool:
        return any(effect.writes is kind for effect in self.effects)

    def covers(self, thread: Thread) -> bool:
        return self.covers_discussions or thread.kind != "discussion"

    def watches(self, label: Label) -> bool:
        return any(map(label.fits, self.watched_labels))

    def listens_to(self, kind: TriggerKind, label: Label) -> bool:
        """`on: activity` takes any label, except one that the rule itself names."""
        globs = [on.label for on in self.on if on.kind == kind]
        if any(label.fits(glob) for glob in globs if glob):
            return True
        return "" in globs and not (label and self.watches(label))

    @property
    def awaited(self) -> str:
        """Its triggers, in words."""
        return "activity" if Trigger("activity") in self.on else " or ".join(map(str, self.on[:4]))

    @property
    def why_waiting(self) -> str:
        """The reason for an event that is none of its triggers."""
        return f"it waits for {self.awaited} ({self.places['on']})"

    def why_not_in(self, thread: Thread) -> str:
        """The reason if it never acts in this thread, and otherwise a blank."""
        if self.mode == "off":
            return f"it is switched off ({self.places['mode']})"
        if not self.covers(thread):
            return f"its `when` does not name discussions ({self.places['when']})"
        return ""

    def takes_as_edit(self, event: Event) -> bool:
        """With `on: edit`, each edit is an event of its own."""
        return event.edit is not None and self.listens_to("edit", event.label)

    def is_triggered_by(self, event: Event) -> bool:
        is_awaited = self.listens_to(event.kind, event.label) or self.takes_as_edit(event)
        if event.actor.this_app:  # its own labels are no activity
            is_awaited &= any(on.label and event.label.fits(on.label) for on in self.on)
        return is_awaited and self.covers(event.thread)

    def is_set_off_anew_by(self, event: Event) -> bool:
        """For an event that is read from the thread, where an edit's earlier text is unknown."""
        return self.is_triggered_by(event) and (not event.edit or self.takes_as_edit(event))

    def once_for(self, is_command: bool) -> Once:
        return self.once_as_command if is_command else self.once


class RuleSet:
    def __init__(
        self,
        rules: Sequence[Rule],
        facts: dict[str, Fact],
        ignore: Callable[[str], str] | None = None,
        status_labels: Sequence[str] = (),
        labels_from: Collection[str] = (),
        docs: tuple[DocsRoot, ...] = (),
        messages: Messages = DEFAULT_MESSAGES,
    ) -> None:
        self.messages = messages
        self.docs = docs
        self.rules = {rule.id: rule for rule in rules}
        self.facts = facts
        self.ignore = ignore
        self.status_labels = status_labels
        self.labels_from = labels_from  # slugs of Apps, in lower case, and perhaps "self"
        active = [rule for rule in rules if rule.mode != "off"]
        self.index = PatternIndex(pattern for rule in active for pattern in rule.patterns)
        self.ask_labels = {
            label
            for rule in active
            for effect in rule.effects
            if isinstance(effect, AskFor)
            for label in effect.labels
        }
        self.reasons_for_none: dict[Hashable, str] = {}  # why no rule matched, by kind of event
        self.discussion_rules = [rule for rule in active if rule.covers_discussions]
        self.idle_rules = [rule for rule in active if rule.idle]
        self.model_rules = [rule for rule in active if rule.questions]
        self._searching = [r for r in active if r.shown_hits or "answered_in" in r.questions]
        self.clock_rules = [rule for rule in active if rule.after]
        self._order = {rule: position for position, rule in enumerate(rules)}
        self._gated: dict[Pattern, list[Rule]] = defaultdict(list)
        self._ungated: dict[TriggerKind, set[Rule]] = defaultdict(set)
        for rule in active:
            for pattern in rule.condition.gate or ():
                self._gated[pattern].append(rule)
            if rule.condition.gate is None:
                for trigger in rule.on:
                    self._ungated[trigger.kind].add(rule)

    def with_rules(self, rules: Sequence[Rule]) -> "RuleSet":
        """Other rules, with the same facts and settings."""
        settings = self.ignore, self.status_labels, self.labels_from, self.docs, self.messages
        return RuleSet(rules, self.facts, *settings)

    def searching_rules(self, *, has_model: bool) -> list[Rule]:
        """Those that can use the search index."""
        rules = self._searching
        return rules if has_model else [r for r in rules if r.shown_hits and not r.needs_model]

    @property
    def can_consult(self) -> bool:
        """Whether any rule searches, or asks the language model."""
        return bool(self.model_rules or self._searching)

    @property
    def idle_without_model(self) -> list[str]:
        return [rule.id for rule in self.model_rules if rule.needs_model]

    @property
    def reads_regulars(self) -> bool:
        return any(rule.reads_regulars and rule.mode != "off" for rule in self.rules.values())

    @property
    def awaits_answers(self) -> bool:
        """Whether a post that matches no rule may still tick a checklist or reopen a thread."""
        live = (rule for rule in self.rules.values() if rule.mode == "live")
        return any(rule.asks or rule.closes for rule in live)

    def covers(self, thread: Thread) -> bool:
        """Without a rule for discussions, nothing at all happens in them."""
        return bool(self.discussion_rules) or thread.kind != "discussion"

    def wait_of(self, rule_id: str) -> float:
        """0 for a rule that is no longer there."""
        return self.rules[rule_id].wait if rule_id in self.rules else 0

    def ignores_mute(self, rule_id: str) -> bool:
        return rule_id in self.rules and self.rules[rule_id].ignores_mute

    def is_status(self, label: Label) -> bool:
        return any(map(label.fits, self.status_labels))

    def fact_named(self, name: str) -> str | None:
        """The id of the fact with this id or title, in any case."""
        wanted = " ".join(name.casefold().split())
        by_id = (fact for fact in self.facts if fact.casefold() == wanted)
        by_title = (fact.id for fact in self.facts.values() if fact.title.casefold() == wanted)
        return next(by_id, None) or next(by_title, None)

    def named_labels(self) -> list[tuple[Label, Position]]:
        """The labels that rules name outright, and where."""
        active = (rule for rule in self.rules.values() if rule.mode != "off")
        return list(dict.fromkeys(label for rule in active for label in rule.labels))

    def absent_labels(self, existing: Container[Label]) -> list[tuple[Label, Position]]:
        """The named labels that are not among these."""
        return [(name, at) for name, at in self.named_labels() if name not in existing]

    def candidates(self, event: Event, patterns: set[Pattern]) -> list[Rule]:
        """In the file's order, the rules that could fire given the patterns that could match."""
        rules = {rule for pattern in patterns for rule in self._gated.get(pattern, ())}
        rules.update(self._ungated.get(event.kind, ()), self._ungated.get("edit", ()))
        return sorted((r for r in rules if r.is_triggered_by(event)), key=self._order.__getitem__)


NO_RULES = RuleSet([], {})
