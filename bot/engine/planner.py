"""From an event or a due clock to a plan.

First the ledger takes note of what has happened. Then the live rules respond, and then the shadow
rules do, on the thread as it would be if they had been live all along.
"""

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
from bot.engine.relevance import why_passed_over
from bot.engine.view import View
from bot.model import DueClock, Event, Grounds, Plan, Tally
from bot.model.actions import React
from bot.model.entries import Muted
from bot.rules import Rule


def plan(given: Context, *, thorough: bool = False) -> Plan:
    """What to do about the context's event. The context and its ledger are left as they are.

    With `thorough`, the trace also covers the rules that the pattern index ruled out. Raises
    `NotFetched` if a lookup is needed first, and with an unread ledger perhaps `NeedsRecall`.
    """
    context, event, rules, muted = given.scratch_copy(), given.event, [], None
    observation.unannounced_changes(context)
    if isinstance(event, Event):
        view = View(context, event)
        rules = list(context.rules.rules.values()) if thorough else view.candidates()
        muted = observation.someone_acted(view, rules)

    live = Draft(context)
    if not context.mode.is_dry_run:
        _respond(live, rules, muted)
    elif isinstance(event, DueClock):
        overdue.run(live)  # which only moves the clocks that started live to shadow mode
    changes = own_labels.follow(live)
    actions = assemble(live)

    shadow = Draft(_simulated(context))
    _respond(shadow, rules, muted if context.mode.is_dry_run else None)
    own_labels.follow(shadow, changes)
    shadow_actions = assemble(shadow)

    if not context.trace:
        context.note(policy.why_read_only(event) or why_passed_over(event, context.rules))
    # Nobody can answer or undo what was not sent, so in shadow mode only the firings are counted.
    tallies: list[Tally] = [(fired.rule, "fired") for fired in live.fired]
    tallies += [(fired.rule, "shadow") for fired in shadow.fired]
    return Plan(
        actions=actions,
        shadow_actions=shadow_actions,
        trace=sorted(context.trace, key=lambda step: step.shadow),
        missing=list(dict.fromkeys(live.missing)),
        tallies=tallies + live.tallies,
        attributions=attribution.requested(live),
        shadow_attributions=attribution.requested(shadow),
        undone=list(attribution.undone(live, muted)),
        since=min((request.since for request in live.requests), default=0),
        grounds=Grounds(live.fired, event.thread.updated, event.thread.digest if actions else ""),
        ledger=context.ledger if context.ledger != given.ledger else None,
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
    if muted:
        draft.request(React("+1", event.comment_id))
    if isinstance(event, DueClock):
        # A webhook with an answer may have been lost.
        for ask in () if policy.why_read_only(event) else context.state.open_asks:
            checklists.read_answers(draft, ask)
        overdue.run(draft)
    elif observation.is_seen_by_rules(context, event):
        if event.brings_text:
            _follow_up(draft, event)
        _apply_rules(draft, View(context, event), rules)


def _follow_up(draft: Draft, event: Event) -> None:
    """The writer may be answering an ask, or a close for want of an answer."""
    context = draft.context
    for ask in context.state.open_asks:
        if context.is_asked(event.actor, ask):
            checklists.read_answers(draft, ask)
    closing.reopen_for_reply(draft, event)
    if unanswered := context.open_ask(event.actor):
        handover.hand_over_unless_a_clock_will(draft, unanswered)


def _apply_rules(draft: Draft, trigger: View, rules: list[Rule]) -> None:
    context = draft.context
    for rule in filter(context.mode.runs, rules):
        if why := rule.why_not_in(trigger.thread):
            context.note(why, rule.id)
        elif not rule.is_triggered_by(trigger.event):
            context.note(rule.why_waiting, rule.id)
        elif not rule.after:
            evaluate(draft, rule, trigger)
