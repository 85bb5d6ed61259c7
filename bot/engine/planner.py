"""From an event to a plan."""

import msgspec
from msgspec.structs import replace

from bot.engine import asks, clocks
from bot.engine.builder import PlanBuilder
from bot.engine.evaluate import consider
from bot.engine.event_context import EventContext
from bot.engine.fetched import Fetched
from bot.engine.marker import marker_of
from bot.engine.muting import mentions_muting, obey_muting
from bot.engine.policy import obstacle
from bot.model import Action, Event, Ledger, Need, Person, Plan, Relevance
from bot.rules import Rule, RuleSet
from bot.rules.verdicts import Unknown

NO_MATCH = "no rule can match"
BY_A_BOT = "bots are not answered"


def relevance(event: Event, rules: RuleSet) -> Relevance:
    """A cheap bound on `plan`: it reads no Markdown and needs nothing fetched."""
    if _by_a_bot(event):
        if event.kind == "label" and any(rule.after for rule in _candidates(event, rules)):
            return Relevance.SOME
        return (
            Relevance.IF_WATCHED if event.kind in ("unlabel", "delete_comment") else Relevance.NONE
        )
    if event.kind == "unlabel" or mentions_muting(event) or _candidates(event, rules):
        return Relevance.SOME
    return Relevance.IF_WATCHED


def _candidates(event: Event, rules: RuleSet) -> list[Rule]:
    possible = rules.index.candidates(event.thread.title, event.body)
    return rules.candidates(event.kind, event.label, possible)


def _by_a_bot(event: Event) -> bool:
    edited_by_a_bot = event.edit is not None and event.edit.editor.bot
    return event.kind != "gone" and (event.actor.bot or edited_by_a_bot)


def plan(
    event: Event, known: Fetched, rules: RuleSet, *, dry_run: bool = False, thorough: bool = False
) -> Plan | Need:
    """What to do, or what must be known first.

    With `dry_run` every rule is in shadow mode. With `thorough` the trace also covers the rules
    that the index ruled out.
    """
    try:
        return _Planner(EventContext(event, known, rules), dry_run).plan(thorough)
    except Unknown as unknown:
        if unknown.need is None:  # only a clock's start leaves things open, and it expects that
            raise
        return unknown.need


class _Planner:
    def __init__(self, scene: EventContext, dry_run: bool) -> None:
        self.scene = scene
        self.event = event = scene.event
        self.dry_run = dry_run
        self.ledger = msgspec.json.decode(msgspec.json.encode(scene.known.ledger), type=Ledger)
        # GitHub's timeline can date the trigger itself a second after the payload does.
        since = event.at + (0 if event.brings_text else 1)
        self.live = PlanBuilder(scene, self.ledger.live, since)
        self.shadow = PlanBuilder(scene, self.ledger.shadow, since, shadow=True)
        self.drafts = (self.live, self.shadow)

    def plan(self, thorough: bool) -> Plan:
        event = self.event
        for draft in self.drafts:
            self._take_note(draft)
        if event.kind == "clock":
            self._on_clock()
        elif reason := obstacle(event):
            self.live.note(reason)
        elif not _by_a_bot(event):
            self._on_person(thorough)
        elif event.actor.this_app and event.kind == "label":
            self._start_clocks(event.label)
        else:
            self.live.note(BY_A_BOT)
        actions, shadow_actions = self.live.finish(), self.shadow.finish()
        self._follow_own_labels(actions)
        if not self.live.trace and not self.shadow.trace:
            self.live.note(NO_MATCH)
        return Plan(
            actions=actions,
            shadow_actions=shadow_actions,
            trace=self.live.trace + self.shadow.trace,
            missing=self.live.missing,
            tallies=self.live.tallies + self.shadow.tallies,
            reporter=event.thread.reporter.login,
            since=self.live.since,
            ledger=self.ledger if self.ledger != self.scene.known.ledger else None,
        )

    def _draft_for(self, rule: Rule) -> PlanBuilder:
        return self.shadow if self.dry_run or rule.mode == "shadow" else self.live

    def _take_note(self, draft: PlanBuilder) -> None:
        """Remember what others did, even where the App cannot or will not answer."""
        event, memory = self.event, draft.memory
        draft.muted = self.ledger.muted
        if event.kind == "gone":
            memory.clocks = []
            for ask in memory.open_asks:
                asks.end_ask(draft, ask, "the thread was moved or deleted")
        elif event.kind == "unlabel" and not event.actor.this_app:
            label = event.label.casefold()
            # An overtaken removal stops no later clock. A due clock checks its label anyway.
            later = [clock for clock in memory.clocks if clock.started - 1 > event.at]
            _label_left(draft, label, "its label was removed")
            memory.clocks += [clock for clock in later if clock not in memory.clocks]
            if not event.actor.bot and not draft.shadow:
                memory.removed.add(label)
                draft.tally(list(filter(None, [memory.labelled.pop(label, "")])), "taken_back")
        elif event.kind == "delete_comment" and event.comment:
            marker = marker_of(event.comment)
            for ask in memory.open_asks:
                if ask.comment_id == event.comment.id or (marker and marker.key == ask.key):
                    asks.end_ask(draft, ask, "its checklist was deleted")
        elif event.kind in ("close", "reopen") and not event.actor.bot:
            memory.closed = False
        if not draft.shadow:
            self._stop_shadow_clocks()

    def _stop_shadow_clocks(self) -> None:
        """A shadow rule may be waiting on a live ask's label. It stops when that ask does."""
        before = self.scene.known.ledger.live.asks
        for ask, earlier in zip(self.ledger.live.asks, before, strict=False):
            if ask.state not in (earlier.state, "replaced"):
                asks.stop_clocks(self.ledger.shadow, ask.labels)

    def _follow_asks(self) -> None:
        for draft in [self.shadow] if self.dry_run else self.drafts:
            asks.follow_asks(draft)
        self._stop_shadow_clocks()

    def _on_person(self, thorough: bool) -> None:
        event, scene = self.event, self.scene
        obey_muting(self.shadow if self.dry_run else self.live, self.ledger)
        self._follow_asks()
        new_comment = event.kind == "comment" and not event.edit
        for draft in self.drafts:
            draft.muted = self.ledger.muted
            if new_comment and event.actor.is_named(event.thread.reporter.login):
                clocks.restart_ask_clocks(draft, scene.known.now)
        for rule in scene.rules.rules.values() if thorough else scene.candidates():
            draft = self._draft_for(rule)
            if rule.mode == "off":
                draft.note("mode: off", rule.id)
            elif not rule.listens_to(event.kind, event.label):
                draft.note(f"on: it waits for {' or '.join(map(str, rule.on))}", rule.id)
            elif rule.after:
                clocks.start_clock(draft, rule, scene)
            else:
                consider(draft, rule, scene)

    def _on_clock(self) -> None:
        if not (reason := obstacle(self.event)):
            self._follow_asks()
            for draft in self.drafts:
                clocks.notice_missed_comments(draft)
        for draft, due in [(draft, clocks.take_due(draft)) for draft in self.drafts]:
            for clock in due:
                rule = self.scene.rules.rules.get(clock.rule)
                if reason:
                    draft.note(reason, clock.rule)
                elif rule and not draft.shadow:
                    clocks.ring(self._draft_for(rule), clock)
                else:  # a clock that started in shadow mode stays there: nothing goes in arrears
                    clocks.ring(draft, clock)

    def _follow_own_labels(self, actions: list[Action]) -> None:
        for action in actions:
            for label in action.values:
                if action.kind == "label":
                    self._start_clocks(label)
                elif action.kind == "unlabel":
                    for draft in self.drafts:
                        _label_left(draft, label.casefold(), "a rule removed its label")

    def _start_clocks(self, label: str) -> None:
        """The App's own labels start clocks and trigger nothing else."""
        ended = (ask for ask in self.ledger.live.asks if ask.state != "open")
        if self.event.actor.this_app and any(label in ask.labels for ask in ended):
            return  # a late echo
        rules = self.scene.rules
        setter = rules.rules.get(self.ledger.live.labelled.get(label.casefold(), ""))
        if setter and setter.command and label.casefold() in rules.ask_labels:
            return  # nothing was asked, so there is no answer to wait for
        app = Person(bot=True, this_app=True)
        event = replace(self.event, kind="label", label=label, actor=app, comment=None, edit=None)
        scene = EventContext(event, self.scene.known, self.scene.rules)
        for rule in scene.candidates():
            if rule.after:
                clocks.start_clock(self._draft_for(rule), rule, scene)


def _label_left(draft: PlanBuilder, label: str, reason: str) -> None:
    asks.stop_clocks(draft.memory, [label])
    for ask in draft.memory.open_asks:
        if label in map(str.casefold, ask.labels):
            asks.end_ask(draft, ask, reason)
