"""Check a rule's conditions, and whether it may still fire in this thread."""

from dataclasses import replace

from bot.engine import once, searching
from bot.engine.context import RuleSkipped
from bot.engine.draft import Match
from bot.engine.text_cache import TooCostly
from bot.engine.view import View
from bot.model.named_threads import NamedThreads
from bot.model.queries import WhyModelIsIdle
from bot.rules import Rule
from bot.rules.effects import RequestedActions
from bot.rules.hit_values import values_of
from bot.rules.templates import THREADS, RenderError
from bot.rules.verdicts import NoAnswer, NotDueYet, NotFetched, Verdict


def check_conditions(rule: Rule, trigger: View) -> Verdict:
    """Raises `RuleSkipped` unless the conditions hold and the rule may still fire here."""
    if rule.needs_model and (why := trigger.get(WhyModelIsIdle())):
        raise RuleSkipped(f"it needs a language model, and {why}", nearly=False)
    try:
        verdict = verdict_of(rule, trigger)
    except (NotFetched, NoAnswer):
        # Save the lookup if the rule cannot fire. Whether a command matched is not known yet.
        _check_may_fire(rule, trigger, is_command=rule.condition.has_command)
        raise
    if not verdict.holds:
        elsewhere = trigger.text.where_else(verdict.not_found)
        why = f"{verdict.why}, only {elsewhere}" if elsewhere else verdict.why
        spans = tuple(hit.span for hit in verdict.hits)
        raise RuleSkipped(why, nearly=bool(elsewhere or verdict.is_exception), spans=spans)
    _check_may_fire(rule, trigger, is_command=verdict.is_command)
    earlier = None if rule.takes_as_edit(trigger.event) else trigger.before_edit()
    if earlier and verdict_of(rule, earlier).holds:
        raise RuleSkipped("it matched before the edit too")
    return verdict


def possible_match(rule: Rule, trigger: View) -> Match | None:
    """What the rule asks for unless its conditions are known to fail. No limit is applied."""
    try:
        try:
            verdict = rule.condition.check(trigger)
        except NoAnswer:
            verdict = _may_hold(rule)
        if not verdict.holds:
            return None
        requested = render(rule, trigger, verdict, searching.samples(rule))
        for name in () if verdict.picks else rule.statement_names:  # the model may have chosen any
            chosen = replace(verdict, picks=(name,))
            requested.labels += render(rule, trigger, chosen, searching.samples(rule)).labels
        return Match(rule, trigger, requested, verdict.is_command)
    except (RenderError, TooCostly):
        return None


def render(rule: Rule, trigger: View, verdict: Verdict, found: searching.Found) -> RequestedActions:
    event, thread = trigger.event, trigger.thread
    requested = RequestedActions(event.comment_id, thread.type, verdict.is_command)
    variables = trigger.variables(rule, verdict)
    variables[THREADS] = NamedThreads(event.repository.name, thread.url, requested.named_threads)
    variables |= {name: values_of(name, hits.best_first) for name, hits in found.items()}
    for effect in rule.effects:
        effect.add_to(requested, variables)
    if verdict.is_command and rule.speaks and any(hits.is_partial for hits in found.values()):
        requested.paragraphs.append(trigger.context.rules.messages.say("partly_searched"))
    return requested


def is_set_off_by_maintainer(trigger: View, *, is_command: bool) -> bool:
    """By a label, a type or a command, and not taken back by a maintainer's later mute."""
    set_off = trigger.clock.since if trigger.clock else trigger.event.at
    if trigger.context.ledger.is_muted_by_maintainer_since(set_off):
        return False
    return (is_command or bool(trigger.event.label)) and trigger.by_maintainer()


def _check_may_fire(rule: Rule, trigger: View, *, is_command: bool) -> None:
    is_volunteered = trigger.context.is_muted_for(rule.id) and not is_command
    if is_volunteered and not is_set_off_by_maintainer(trigger, is_command=False):
        raise RuleSkipped("the thread is muted")
    once.check(trigger.context, rule, trigger.event, is_command)


def verdict_of(rule: Rule, trigger: View) -> Verdict:
    try:
        return rule.condition.check(trigger)
    except NotDueYet:
        return _may_hold(rule)


def _may_hold(rule: Rule) -> Verdict:
    return Verdict(True, "it may hold", is_command=rule.condition.has_command)
