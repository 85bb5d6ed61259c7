"""Apply one entry of a thread's log to its ledger. No other code changes a ledger.

It looks nothing up and matches no rule, so the same entries always give the same ledger.
"""

from collections.abc import Callable, Collection
from functools import singledispatch
from math import inf

from msgspec.structs import replace

from bot.engine import wording
from bot.engine.context import Context
from bot.engine.marker import marker_of
from bot.engine.text_cache import is_bare_command
from bot.model import Ask, Clock, Event, Label, Ledger, Report, RuleState, entries

TIMELINE_LAG = 1  # GitHub's timeline can date an event a second later than its webhook does
MAX_TENTATIVE = 10  # clocks of one rule


@singledispatch
def record(entry: object, context: Context) -> None:
    raise TypeError(f"{type(entry).__name__} is no entry of a thread's log")


def _affected(context: Context) -> list[Context]:
    """What really happens also happens in the shadow rules' simulated thread."""
    return [context] if context.mode.is_shadow else [context, context.in_shadow()]


# What others did


@record.register
def _someone_acted(event: Event, real: Context) -> None:
    if event.kind == "reopen" and not (event.by_bot or event.thread.has_timeline):
        real.ledger.reopened = event.at
    for context in _affected(real):
        state = context.state
        if not event.by_bot:
            state.idle = {rule: acted for rule, acted in state.idle.items() if acted > event.at}
            state.warning = ""
        match event.kind:
            case "open" | "comment":
                _posted(event, context)
            case "label":
                _start_round(event.label, event.at, context)
            case "unlabel":
                _unlabelled(event, context)
            case "close" | "reopen" if not event.actor.bot:
                state.closed = state.closed_unanswered = False
            case "delete_comment" if event.comment:
                marker = marker_of(event.comment)
                for ask in state.open_asks:
                    if ask.comment_id == event.comment_id or (marker and marker.key == ask.key):
                        _end(ask, "its checklist was deleted", context)
            case "gone":
                state.clocks = []
                for ask in state.open_asks:
                    _end(ask, "the thread was moved or deleted", context)


def _posted(event: Event, context: Context) -> None:
    for ask in context.state.open_asks:
        if context.is_asked(event.actor, ask):
            is_reply = not (event.edit or is_bare_command(event.body))
            changed = ask.with_reply(event.actor, event.comment_id if is_reply else 0)
            is_own_edit = event.edit and event.edit.editor.is_same(event.actor)
            _store(changed.edited_at(event.at) if is_own_edit else changed, context.state)


def _unlabelled(event: Event, context: Context) -> None:
    """A person's removal is a verdict on the label, unless it is a status."""
    state, label = context.state, event.label
    if not (event.actor.bot or context.rules.is_status(label)):
        state.removed_by_person.add(label)
    # Webhooks can arrive out of order. If the label was set again since, that clock runs on.
    _forget_label(label, context, until=event.at)
    for ask in state.open_asks:
        if label in ask.labels:
            _end(ask, "its label was removed", context, until=event.at)


@record.register
def _label_renamed(entry: entries.LabelRenamed, real: Context) -> None:
    old, new = entry.old, entry.new
    listening = {rule.id for rule in real.rules.clock_rules if rule.listens_to("label", new)}
    _change_clocks([old], real, lambda c: replace(c, label=new) if c.rule in listening else c)
    for state in (context.state for context in _affected(real)):
        state.asks = [ask.with_label_renamed(old, new) for ask in state.asks]
        state.labelled = {new if name == old else name: by for name, by in state.labelled.items()}
        state.commanded = {new if name == old else name for name in state.commanded}


@record.register
def _muted(entry: entries.Muted, context: Context) -> None:
    ledger = context.ledger
    if ledger.muted and ledger.muted_by_maintainer and entry.is_muted and not entry.by_maintainer:
        return  # it would weaken the maintainer's mute
    ledger.muted, ledger.muted_by_maintainer = entry.is_muted, entry.by_maintainer
    ledger.muting_changed = entry.at


@record.register
def _reporter_wrote(entry: entries.ReporterWrote, real: Context) -> None:
    """Each wait that an ask's label began starts again."""
    for context in _affected(real):
        labels = context.ask_labels()
        for position, clock in enumerate(context.state.clocks):
            due = entry.at + context.rules.wait_of(clock.rule)
            if clock.was_started_by(labels) and due > clock.due:
                context.state.clocks[position] = replace(clock, due=due)
                context.note("the reporter wrote, so its clock starts again", clock.rule)


# Clocks


@record.register
def _clock_started(clock: Clock, context: Context) -> None:
    """It replaces the rule's clock. A tentative one does so only for the same person."""
    context.ledger.is_discussion = context.thread.kind == "discussion"
    others = [other for other in context.state.clocks if other.rule != clock.rule]
    rivals = [
        other
        for other in context.state.clocks
        if clock.is_tentative and other.rule == clock.rule and not other.actor.is_same(clock.actor)
    ]
    context.state.clocks = [*others, *[*rivals, clock][-MAX_TENTATIVE:]]


@record.register
def _clock_ended(entry: entries.ClockEnded, context: Context) -> None:
    context.state.clocks = [clock for clock in context.state.clocks if clock.rule != entry.rule]


@record.register
def _acted_after_wait(entry: entries.ActedAfterWait, context: Context) -> None:
    """Longer waits are put back, so that a late reminder is still followed by its full notice."""
    state, acted, wait_of = context.state, entry.clock, context.rules.wait_of
    if acted.kind == "idle":
        state.idle[acted.rule] = max(entry.at, state.idle.get(acted.rule, 0))
    for position, clock in enumerate(state.clocks):
        if clock.due <= entry.at or clock.started == acted.started:
            earliest = entry.at + wait_of(clock.rule) - wait_of(acted.rule)
            state.clocks[position] = replace(clock, due=max(clock.due, earliest))


def stop_every_clock(ledger: Ledger) -> None:
    """For a thread that is no longer served, so that there are no rules to give a context."""
    ledger.live.clocks, ledger.shadow.clocks = [], []


def _change_clocks(
    labels: Collection[Label], real: Context, change: Callable[[Clock], Clock | None]
) -> None:
    """Change each clock that one of these labels started, or with `None` stop it."""
    for state in (context.state for context in _affected(real)):
        changed = (change(c) if c.was_started_by(labels) else c for c in state.clocks)
        state.clocks = [clock for clock in changed if clock]


def _stop_clocks(labels: Collection[Label], context: Context, until: float = inf) -> None:
    """Those that started later than `until` run on."""
    _change_clocks(labels, context, lambda c: c if c.started - TIMELINE_LAG > until else None)


# What the App did


@record.register
def _fired(entry: entries.Fired, context: Context) -> None:
    context.state.claims |= entry.claims


@record.register
def _hid(entry: entries.Hid, context: Context) -> None:
    context.state.hidden.add(entry.comment_id)


@record.register
def _warned(entry: entries.Warned, context: Context) -> None:
    context.state.warning = context.event.key


@record.register
def _replied(entry: entries.Replied, context: Context) -> None:
    context.state.answered_events.add(entry.key)
    if entry.is_requested:
        context.state.requested_events.add(entry.key)


@record.register
def _changed(entry: entries.OwnChange, context: Context) -> None:
    state, label = context.state, Label(entry.change.subject)
    match entry.change.kind:
        case "label":
            state.labelled[label] = entry.rule
            state.commanded.discard(label)
            if entry.is_commanded:
                state.commanded.add(label)
                state.removed_by_command.discard(label)
            for each in _affected(context):
                _start_round(label, context.event.at, each)
        case "unlabel":
            if entry.is_commanded and not context.rules.is_status(label):
                state.removed_by_command.add(label)
            for each in _affected(context):
                _forget_label(label, each)
                for ask in each.state.open_asks:
                    if ask.is_waiting and label in ask.labels:
                        _end(ask, "a rule removed its label", each)
        case "type":
            state.has_commanded_type |= entry.is_commanded
        case "close":
            state.closed, state.closed_unanswered = True, entry.wants_answer
        case "reopen":
            state.closed = state.closed_unanswered = False


def _forget_label(label: Label, context: Context, until: float = inf) -> None:
    context.state.labelled.pop(label, None)
    context.state.commanded.discard(label)
    _stop_clocks([label], context, until)


def _start_round(label: Label, at: float, context: Context) -> None:
    """A status label was set: rules that name it may fire afresh, and past asks no longer count."""
    if not context.rules.is_status(label):
        return
    state = context.state
    released = {rule.id for rule in context.rules.rules.values() if rule.watches(label)}
    # A claim on an event stays, so that the rule does not fire for that one again.
    state.claims = {claim for claim in state.claims if claim.partition("@")[0] not in released}
    state.released |= dict.fromkeys(released, at)
    state.asks = [ask.in_new_round() for ask in state.asks]


# Asks


@record.register
def _asked(entry: entries.Asked, context: Context) -> None:
    """It replaces the person's open ask. The new questions get the full wait."""
    state, ask = context.state, entry.ask

    def restarted(clock: Clock) -> Clock:
        due = context.now + context.rules.wait_of(clock.rule)
        return replace(clock, due=due, event_at=ask.asked, after_comment=ask.after_comment)

    for earlier in state.open_asks:
        if earlier.key != ask.key and context.is_asked(ask.person(context.thread), earlier):
            _store(earlier.stopped("replaced"), state)
            if earlier.is_waiting and context.is_delivered(earlier):
                _change_clocks(earlier.labels, context, restarted)
    _store(ask, state)


@record.register
def _revised(entry: entries.Revised, context: Context) -> None:
    _store(ask := entry.ask.revised(), context.state)
    if not ask.is_open:
        _stop_clocks(ask.labels, context)


@record.register
def _handed_over(entry: entries.HandedOver, context: Context) -> None:
    _store(entry.ask.stopped("handed over"), context.state)
    _stop_clocks(entry.ask.labels, context)


@record.register
def _ask_ended(entry: entries.AskEnded, context: Context) -> None:
    _end(entry.ask, entry.why, context)


def _end(ask: Ask, why: str, context: Context, until: float = inf) -> None:
    _store(ask.stopped("ended"), context.state)
    _stop_clocks(ask.labels, context, until)
    context.note(f"the ask has ended: {why}")


@record.register
def _post_edited(entry: entries.PostEdited, context: Context) -> None:
    _store(entry.ask.edited_at(entry.at), context.state)


def record_delivery(state: RuleState, key: str, report: Report) -> None:
    """A plan's entries are recorded before it is sent. This corrects them by what was delivered."""
    reply, ask = report.comment, state.ask_under(key)
    if ask and reply and reply.comment_id and wording.shows_checklist(reply.action):
        _store(ask.posted(reply.comment_id), state)
    if any(task.state not in ("done", "skipped") for task in report.tasks):
        return
    withdrawn = {rule for task in report.tasks for rule in task.withdrawn}
    withdrawn -= {part.rule for part in report.delivered}
    for fired in (fired for fired in report.grounds.fired if fired.rule in withdrawn):
        state.claims -= fired.claims
        state.idle.pop(fired.rule, None)
    if reply and reply.state == "skipped":
        state.answered_events.discard(key)
    if any(task.action.leaves == "close" and task.state == "skipped" for task in report.tasks):
        state.closed = state.closed_unanswered = False


def _store(ask: Ask, state: RuleState) -> None:
    if earlier := state.ask_under(ask.key):
        state.asks[state.asks.index(earlier)] = ask
    else:
        state.asks.append(ask)
