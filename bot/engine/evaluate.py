"""Decide whether one rule fires, and if so add what it does to the plan."""

import dataclasses

from bot.engine import (
    asking,
    closing,
    idle,
    labels,
    matching,
    observation,
    once,
    replies,
    searching,
)
from bot.engine.context import RuleSkipped
from bot.engine.draft import Draft, Match
from bot.engine.marker import find_reply
from bot.engine.reducer import record
from bot.engine.searching import Found
from bot.engine.text_cache import TooCostly
from bot.engine.view import View
from bot.model import Label, Step
from bot.model.entries import Warned
from bot.model.queries import Comments, ThreadExists
from bot.rules import Rule
from bot.rules.effects import RequestedActions
from bot.rules.templates import RenderError
from bot.rules.verdicts import NoAnswer, NotFetched, Verdict


class NeedsRecall(Exception):
    """A rule is about to fire in a thread whose past is unread. Plan again after `recall`."""


def evaluate(draft: Draft, rule: Rule, trigger: View) -> None:
    """`trigger` is the draft's event, one of its own labels, or what started a due clock."""
    context = draft.context
    try:
        verdict = _check_with_fewest_lookups(draft, rule, trigger)
        if trigger.event.kind == "idle":
            observation.unknown_replies(context)
            idle.check_armed(context, rule.id)
        if rule.shown_hits:  # no search is made for a rule that is stopped whatever it finds
            trial = Draft(context.scratch_copy())
            _allowed_match(trial, rule, trigger, verdict, searching.samples(rule))
        found = searching.look_up(rule, trigger, verdict)
        match = _allowed_match(draft, rule, trigger, verdict, found)
    except (RuleSkipped, RenderError, TooCostly, NoAnswer) as reason:
        context.note_skipped(rule.id, reason)
        draft.is_undecided |= isinstance(reason, NoAnswer)
        return
    _fire(draft, match)
    spans = tuple(hit.span for hit in verdict.hits)
    why = verdict.why or "nothing in its conditions stops it"
    context.trace.append(
        Step(rule.id, True, why, context.mode.is_shadow, spans, post=trigger.event.comment_id)
    )


def _check_with_fewest_lookups(draft: Draft, rule: Rule, trigger: View) -> Verdict:
    """Before a costly lookup, see whether the rule is stopped whatever the answer."""
    try:
        return matching.check_conditions(rule, trigger)
    except NotFetched as error:
        if error.query.is_costly and rule.asked_facts:
            asking.check_anything_is_missing(draft.context, trigger.event.writer, rule.asked_facts)
        if error.query.is_for_model:
            _check_answer_could_be_used(draft, rule, trigger)
        raise


def _check_answer_could_be_used(draft: Draft, rule: Rule, trigger: View) -> None:
    context = draft.context.scratch_copy()
    if context.ledger.is_unread:
        raise NeedsRecall
    if _was_handled_before(rule, trigger):
        raise RuleSkipped("the language model is not asked again about an event that was answered")
    observation.unknown_replies(context)
    if trigger.event.kind == "idle":
        idle.check_armed(context, rule.id)
    if not rule.condition.has_command:
        once.check(context, rule, trigger.event, is_command=False)
        by_maintainer = matching.is_set_off_by_maintainer(trigger, is_command=False)
        unsaid = Match(rule, trigger, RequestedActions(0), False, by_maintainer)
        if rule.speaks and not rule.asks and (why := replies.why_not_reply(draft, unsaid)):
            raise RuleSkipped(why)


def _was_handled_before(rule: Rule, trigger: View) -> bool:
    """Whether an earlier run of a workflow's job has replied, or has set the rule's label."""
    context = trigger.context
    if not (key := context.lookups.replanned_key):
        return False
    if find_reply(key, context.get(Comments())):
        return True
    match = matching.possible_match(rule, trigger.without_costly_lookups())
    set_since = (Label(c.subject) for c in context.own_changes_since_event() if c.kind == "label")
    return match is not None and any(map(match.requested.puts_on, set_since))


def _allowed_match(
    draft: Draft, rule: Rule, trigger: View, verdict: Verdict, found: Found
) -> Match:
    """What the rule asks for, within the restraints. Raises `RuleSkipped` if they stop it."""
    match = _match(rule, trigger, verdict, found)
    labels.resolve_names(draft, match)
    closing.check_may_close(draft, match)
    asking.keep_only_missing(draft, match)
    if draft.context.ledger.is_unread:
        raise NeedsRecall
    _check_reply(draft, match)
    return match


def _match(rule: Rule, trigger: View, verdict: Verdict, found: Found) -> Match:
    requested = matching.render(rule, trigger, verdict, found)
    if not all(_is_other_thread(trigger, number) for number in requested.named_threads):
        trigger.context.note("it names no other existing thread, so a reply replaces the actions")
        refusal = trigger.context.rules.messages.say("unknown_thread")
        requested = RequestedActions(requested.comment_id, paragraphs=[refusal])
    # Who gave a command matters only if there is something to say.
    may_speak = requested.paragraphs or requested.facts or requested.fact_names is not None
    is_spoken_command = bool(verdict.is_command and (may_speak or requested.user_picks_labels))
    by_maintainer = matching.is_set_off_by_maintainer(trigger, is_command=is_spoken_command)
    return Match(rule, trigger, requested, verdict.is_command, by_maintainer)


def _is_other_thread(trigger: View, number: int) -> bool:
    return number not in (0, trigger.thread.number) and trigger.get(ThreadExists(number))


def _check_reply(draft: Draft, match: Match) -> None:
    """Skip a rule that may not speak. A command that only changes labels goes on silently."""
    context, requested, rule = draft.context, match.requested, match.rule
    if not (requested.paragraphs or requested.facts):
        return
    observation.unknown_replies(context)  # a lookup, so it waits until there is something to say
    once.check(context, rule, match.event, match.is_command)
    if not requested.paragraphs and context.open_ask(asking.person_asked(match)):
        return  # it only adds to a checklist that is already there
    if rule.wait and not rule.closes:
        record(Warned(), context)
    if not (reason := replies.why_not_reply(draft, match)):
        return
    if not match.is_command or requested.facts or requested.actions:
        raise RuleSkipped(reason)
    context.note(f"the reply to a command is left out: {reason}")
    requested.paragraphs = []


def _fire(draft: Draft, match: Match) -> None:
    context, requested = draft.context, match.requested
    draft.fired.append(once.fired(context, match))
    record(draft.fired[-1], context)
    if requested.paragraphs:
        draft.speakers.append(match)
    wants_answer = closing.wants_answer(context, match)
    for action in requested.actions:
        request = draft.request_of(action, match)
        draft.requests.append(dataclasses.replace(request, wants_answer=wants_answer))
    if requested.facts:
        asking.add(draft, match)
    labels.request_changes(draft, match)
