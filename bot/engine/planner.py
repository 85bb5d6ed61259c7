"""From an event or a due clock to a plan.

First the ledger takes note of what has happened. Then the live rules respond, and then the shadow
rules do, on the thread as it would be if they had been live all along.
"""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace

from bot.engine import (
    attribution,
    checklists,
    closing,
    handover,
    observation,
    overdue,
    own_labels,
    policy,
)
from bot.engine.assembly import assemble
from bot.engine.context import Context
from bot.engine.draft import Draft
from bot.engine.evaluate import evaluate
from bot.engine.reducer import record
from bot.engine.relevance import why_passed_over
from bot.engine.view import View
from bot.model import Attribution, DueClock, Event, Grounds, Plan, Tally
from bot.model.actions import React
from bot.model.entries import ClockEnded, Muted, ReporterWrote
from bot.model.queries import Comments, Timeline
from bot.rules import Rule


def plan(given: Context, *, thorough: bool = False) -> Plan:
    """What to do about the context's event. The context and its ledger are left as they are.

    With `thorough`, the trace also covers the rules that the pattern index ruled out. Raises
    `NotFetched` if a lookup is needed first, and with an unread ledger perhaps `NeedsRecall`.
    """
    context, event = given.on_trial(), given.event
    if isinstance(event, DueClock) or event.brings_text:
        _note_renamed_labels(context)
    if isinstance(event, Event):
        view = View(context, event)
        rules = list(context.rules.rules.values()) if thorough else view.candidates()
        muted = observation.someone_acted(view, rules)
        live, decided = _decide(context, partial(_respond, rules=rules, muted=muted))
        decided.undone = list(attribution.undone(live, event))
        if muted and muted.is_muted and not context.mode.is_dry_run:
            decided.undone.append(Attribution("comment"))
    else:
        _note_missed_reply(context)
        _, decided = _decide(context, _respond_to_clock)
    decided.ledger = context.ledger if context.ledger != given.ledger else None
    return decided


def _decide(context: Context, respond: Callable[[Draft], None]) -> tuple[Draft, Plan]:
    live = Draft(context)
    respond(live)
    changes = own_labels.follow(live)
    actions = assemble(live)

    shadow = Draft(_simulated(context))
    respond(shadow)
    own_labels.follow(shadow, changes)
    shadow_actions = assemble(shadow)

    if not context.trace:
        event = context.event
        context.note(policy.why_read_only(event) or why_passed_over(event, context.rules))
    # Nobody can answer or undo what was not sent, so in shadow mode only the firings are counted.
    tallies: list[Tally] = [(fired.rule, "fired") for fired in live.fired]
    tallies += [(fired.rule, "shadow") for fired in shadow.fired]
    return live, Plan(
        actions=actions,
        shadow_actions=shadow_actions,
        trace=sorted(context.trace, key=lambda step: step.shadow),
        missing=list(dict.fromkeys(live.missing)),
        tallies=tallies + live.tallies,
        attributions=attribution.requested(live),
        shadow_attributions=attribution.requested(shadow),
        since=min((request.since for request in live.requests), default=live.since()),
        grounds=Grounds(
            live.fired, context.thread.updated, context.thread.digest if actions else ""
        ),
    )


def _simulated(context: Context) -> Context:
    """The real thread, with what the shadow rules would have done to it so far."""
    state = context.ledger.shadow
    thread = context.thread.with_labels(state.labelled)
    if state.closed:
        thread = replace(thread, state="closed")
    return replace(context.in_shadow(), event=replace(context.event, thread=thread))


def _respond(draft: Draft, rules: list[Rule], muted: Muted | None) -> None:
    context, event = draft.context, draft.context.event
    assert isinstance(event, Event)
    if not (observation.is_heeded(context, event) and context.mode.is_in_use):
        return
    if muted and context.mode.is_shadow == context.mode.is_dry_run:
        draft.request(React("+1", event.comment_id))
    if event.brings_text:
        _follow_up(draft, event)
    trigger = View(context, event)
    for rule in filter(context.mode.runs, rules):
        if rule.mode == "off":
            context.note("mode: off", rule.id)
        elif not rule.is_triggered_by(event):
            context.note(f"on: it waits for {' or '.join(map(str, rule.on))}", rule.id)
        elif not rule.after:
            evaluate(draft, rule, trigger)


def _follow_up(draft: Draft, event: Event) -> None:
    """The writer may be answering an ask, or a close for want of an answer."""
    context = draft.context
    for ask in context.state.open_asks:
        if context.is_asked(event.actor, ask):
            checklists.read_answers(draft, ask)
    closing.reopen_for_reply(draft, event)
    if unanswered := context.open_ask(event.actor):
        handover.if_no_clock_will(draft, unanswered)


def _note_renamed_labels(context: Context) -> None:
    """No event tells of a rename, but a label that is being waited on is then not on the thread."""
    state = context.state
    awaited = {clock.label for clock in state.clocks if clock.kind == "label"}
    awaited |= {label for ask in state.asks if ask.is_waiting for label in ask.labels}
    if awaited.difference(context.thread.labels):
        observation.renamed_labels(context, context.get(Timeline()))


def _note_missed_reply(context: Context) -> None:
    """A clock can come due before the webhook for the reporter's comment has arrived."""
    labels, ledger = context.ask_labels(), context.ledger
    if any(clock.was_started_by(labels) for clock in ledger.live.clocks + ledger.shadow.clocks):
        theirs = (c for c in context.get(Comments()) if c.author.is_same(context.thread.reporter))
        record(ReporterWrote(max((comment.created for comment in theirs), default=0)), context)


def _respond_to_clock(draft: Draft) -> None:
    context = draft.context
    if why := policy.why_read_only(context.event):
        for clock in (clock for clock in context.state.clocks if clock.due <= context.now):
            record(ClockEnded(clock.rule), context)
            context.note(why, clock.rule)
        return
    if context.mode.is_in_use:
        for ask in context.state.open_asks:  # in case a webhook was lost
            checklists.read_answers(draft, ask)
    overdue.run(draft)
