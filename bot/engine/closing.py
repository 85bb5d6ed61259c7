"""When a rule may close a thread, and when a reply opens it again."""

from bot.engine import handover, once, policy
from bot.engine.context import Context, RuleSkipped
from bot.engine.draft import Draft, Match
from bot.engine.marker import find_reply
from bot.engine.reducer import record
from bot.model import Event
from bot.model.actions import Close, Reopen
from bot.model.queries import Comments


def check_may_close(draft: Draft, match: Match) -> None:
    """A rule that may not close or lock the thread must not announce that it does."""
    for action in (action for action in match.requested.actions if action.is_hard_to_undo):
        request = draft.request_of(action, match)
        if policy.is_overruled(draft.context, request):
            raise RuleSkipped("a person has reopened or unlocked the thread since")
        if doubt := policy.why_in_doubt(draft.context, request):
            record(once.fired(draft.context, match), draft.context)  # as it may have, earlier
            raise RuleSkipped(doubt)
        if isinstance(action, Close) and match.rule.wait and _lacks_warning(draft):
            raise RuleSkipped("the comment that was to come before the close is not in the thread")


def _lacks_warning(draft: Draft) -> bool:
    """It failed, it was dropped, or it was over the thread's cap."""
    context, key = draft.context, draft.context.state.warning
    if not key or context.mode.is_shadow:
        return False
    if key == context.event.key:
        return not draft.speakers
    is_listed = find_reply(key, context.get(Comments()))
    return not (is_listed or find_reply(key, context.lookups.all_comments()))


def wants_answer(context: Context, match: Match) -> bool:
    """Whether the rule closes the thread for want of an answer."""
    rule, event, rules = match.rule, match.event, context.rules
    closes = [action for action in match.requested.actions if isinstance(action, Close)]
    if not closes:
        return False
    waits_on_ask = any(map(rule.watches, rules.ask_labels)) or context.open_ask(
        event.thread.reporter
    )
    waits_on_status = event.kind == "label" and rules.is_status(event.label)
    gives_up = waits_on_ask or (waits_on_status and closes[0].reason == "not_planned")
    return bool(match.requested.facts or rule.awaited_facts or (rule.wait and gives_up))


def reopen_for_reply(draft: Draft, event: Event) -> None:
    """Reopen what was closed for want of an answer, when the reporter comments or edits a post."""
    context = draft.context
    has_replied = event.edit.editor.is_same(event.actor) if event.edit else event.kind == "comment"
    is_reporter = event.actor.is_same(event.thread.reporter)
    if context.state.closed_unanswered and has_replied and is_reporter:
        draft.request(Reopen())
        if ask := context.open_ask(event.actor):
            handover.hand_over(draft, ask)
