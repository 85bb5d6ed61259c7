"""Decide whether one rule fires, and if so add what it does to the plan."""

from bot.engine import asks, idle, labels, once, policy, replies, waiting
from bot.engine.builder import Match, NeedsRecall, PlanBuilder, RuleSkipped
from bot.engine.event_context import EventContext
from bot.engine.marker import find_reply
from bot.engine.text_cache import TooCostly
from bot.model import Step
from bot.model.actions import Close
from bot.model.queries import Comments
from bot.rules import Rule
from bot.rules.effects import RequestedActions
from bot.rules.templates import RenderError
from bot.rules.verdicts import NotDueYet, NotFetched, Verdict


def evaluate(builder: PlanBuilder, rule: Rule, trigger: EventContext) -> None:
    """`trigger` is the builder's event, or for a due clock the event that started the clock."""
    try:
        verdict = _check_with_fewest_lookups(builder, rule, trigger)
        if trigger.event.kind == "idle":
            idle.check_armed(builder, rule.id)
        requested = _render(rule, trigger, verdict)
        # Who gave a command matters only if there is something to say.
        may_speak = requested.paragraphs or requested.facts or requested.fact_names is not None
        is_order = bool(verdict.is_command and (may_speak or requested.user_picks_labels))
        by_maintainer = _is_set_off_by_maintainer(builder, trigger, is_command=is_order)
        match = Match(rule, trigger.event, verdict.is_command, by_maintainer, requested)
        labels.resolve_names(builder, match)
        _check_close(builder, match)
        asks.keep_only_missing(builder, match)
        if builder.ledger.is_unread:
            raise NeedsRecall
        _check_reply(builder, match)
    except (RuleSkipped, RenderError, TooCostly) as reason:
        builder.note_skipped(rule.id, reason)
        return
    _fire(builder, match)
    spans = tuple(hit.span for hit in verdict.hits)
    builder.trace.append(Step(rule.id, True, verdict.why or "always", spans=spans))


def requested_by(rule: Rule, trigger: EventContext) -> Match | None:
    """What the rule asks for if its conditions hold, before any limit is applied."""
    try:
        if not (verdict := _verdict(rule, trigger)).holds:
            return None
        requested = _render(rule, trigger, verdict)
    except (RenderError, TooCostly):
        return None
    return Match(rule, trigger.event, verdict.is_command, False, requested)


def _check_with_fewest_lookups(builder: PlanBuilder, rule: Rule, trigger: EventContext) -> Verdict:
    """A rule that asks does not fire if nothing is missing. See to that before a costly lookup."""
    try:
        return check_conditions(builder, rule, trigger)
    except NotFetched as error:
        if error.query.is_costly and rule.asked_facts:
            asks.check_anything_is_missing(builder, trigger.event.writer, rule.asked_facts)
        raise


def check_conditions(builder: PlanBuilder, rule: Rule, trigger: EventContext) -> Verdict:
    """Raises `RuleSkipped` unless the conditions hold and the rule may still fire here."""
    try:
        verdict = _verdict(rule, trigger)
    except NotFetched:
        # Save the lookup if the rule cannot fire. Whether a command matched is not known yet.
        _check_may_fire(builder, rule, trigger, is_command=rule.condition.has_command)
        raise
    if not verdict.holds:
        elsewhere = trigger.text.where_else(verdict.not_found)
        why = f"{verdict.why}; it is there, but {elsewhere}" if elsewhere else verdict.why
        spans = tuple(hit.span for hit in verdict.hits)
        raise RuleSkipped(why, nearly=bool(elsewhere or verdict.is_exception), spans=spans)
    _check_may_fire(builder, rule, trigger, is_command=verdict.is_command)
    earlier = None if rule.takes_as_edit(trigger.event) else trigger.before_edit()
    if earlier and _verdict(rule, earlier).holds:
        raise RuleSkipped("it matched before the edit too")
    return verdict


def _check_may_fire(
    builder: PlanBuilder, rule: Rule, trigger: EventContext, *, is_command: bool
) -> None:
    is_volunteered = builder.ledger.muted and not is_command
    if is_volunteered and not _is_set_off_by_maintainer(builder, trigger, is_command=False):
        raise RuleSkipped("the thread is muted")
    once.check(builder.memory, rule, trigger.event, is_command)


def _is_set_off_by_maintainer(
    builder: PlanBuilder, trigger: EventContext, *, is_command: bool
) -> bool:
    """By a label or a command, and not taken back by a maintainer's later mute."""
    ledger = builder.ledger
    set_off = trigger.clock.since if trigger.clock else trigger.event.at
    if ledger.muted and ledger.muted_by_maintainer and ledger.muting_changed > set_off:
        return False
    return (is_command or trigger.event.kind in ("label", "unlabel")) and trigger.by_maintainer()


def _verdict(rule: Rule, trigger: EventContext) -> Verdict:
    try:
        return rule.condition.check(trigger)
    except NotDueYet:
        return Verdict(True, "it may hold later", is_command=rule.condition.has_command)


def _render(rule: Rule, trigger: EventContext, verdict: Verdict) -> RequestedActions:
    requested = RequestedActions(comment_id=trigger.event.comment_id)
    variables = trigger.variables(rule, verdict)
    for effect in rule.effects:
        effect.add_to(requested, variables)
    return requested


def _check_close(builder: PlanBuilder, match: Match) -> None:
    """A rule that may not close the thread must not announce that it does."""
    for action in match.requested.actions:
        if isinstance(action, Close) and policy.is_overruled(builder, action):
            raise RuleSkipped("a person has reopened the thread since")
        if isinstance(action, Close) and match.rule.wait and _lacks_warning(builder):
            raise RuleSkipped("the comment that was to come before the close is not in the thread")


def _lacks_warning(builder: PlanBuilder) -> bool:
    """It failed, it was over the thread's cap, or a maintainer deleted it."""
    key = builder.memory.warning
    if not key or builder.memory is not builder.ledger.live:
        return False
    if key == builder.event.key:
        return not builder.speakers
    fetched = builder.context.fetched
    return not (find_reply(key, fetched.get(Comments())) or find_reply(key, fetched.all_comments()))


def _check_reply(builder: PlanBuilder, match: Match) -> None:
    """Skip a rule that may not speak. A command that only changes labels goes on silently."""
    requested, rule = match.requested, match.rule
    if not (requested.paragraphs or requested.facts):
        return
    once.read_markers(builder)  # a lookup, so it is left until the rule has something to say
    once.check(builder.memory, rule, match.event, match.is_command)
    if not requested.paragraphs and asks.open_ask(builder, asks.person_asked(match)):
        return  # it only adds to a checklist that is already there
    if rule.wait and not rule.closes:
        builder.memory.warning = builder.event.key
    if not (reason := replies.why_not_reply(builder, match)):
        return
    if not match.is_command or requested.facts or requested.actions:
        raise RuleSkipped(reason)
    builder.note(f"the reply to a command is left out: {reason}")
    requested.paragraphs = []


def _fire(builder: PlanBuilder, match: Match) -> None:
    rule = match.rule
    once.claim(builder.memory, rule, match.event, match.is_command)
    builder.tally([rule.id], "fired")
    replies.add_paragraphs(builder, match)
    for action in match.requested.actions:
        builder.request(action, match)
        if isinstance(action, Close):
            waiting.note_close(builder, match, action)
    asks.add(builder, match)
    labels.request_changes(builder, match)
