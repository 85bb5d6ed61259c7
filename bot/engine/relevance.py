"""Judge without a lookup, and without parsing Markdown, whether an event can lead to anything."""

from bot.engine import muting, policy
from bot.model import DueClock, Event, Relevance
from bot.rules import RuleSet


def relevance(event: Event, rules: RuleSet) -> Relevance:
    """A quick upper bound on what `plan` could decide."""
    if not rules.covers(event.thread):
        return Relevance.NONE
    if event.kind == "label" and rules.is_status(event.label):
        return Relevance.SOME
    if policy.is_by_ignored_bot(event, rules):
        may_end_an_ask = event.kind in ("unlabel", "delete_comment")
        return Relevance.IF_WATCHED if may_end_an_ask else Relevance.NONE
    if has_ask_label(event, rules):  # if there is no record of the thread, it is to be recalled
        return Relevance.SOME
    may_undo = event.kind in ("unlabel", "reopen") or (
        event.kind == "delete_comment" and event.writer.bot
    )
    if may_undo or (event.brings_text and muting.may_hold_command(event.body)):
        return Relevance.SOME
    patterns = rules.index.candidates(event.thread.title, event.body)
    return Relevance.SOME if rules.candidates(event, patterns) else Relevance.IF_WATCHED


def why_passed_over(event: Event | DueClock, rules: RuleSet) -> str:
    """The reason for an event on which no rule was evaluated."""
    if isinstance(event, DueClock):
        return "no wait is over"
    if not rules.covers(event.thread):
        return "no rule has `kind: discussion`"
    if policy.is_by_ignored_bot(event, rules):
        return "bots are not answered"
    if not rules.kinds & ({event.kind, "edit"} if event.edit else {event.kind}):
        return "no rule waits for this kind of event"
    if event.label:
        return f"no rule that could match waits for this {event.kind.removeprefix('un')}"
    return "no rule can match: none of their words or patterns is in the text"


def has_ask_label(event: Event, rules: RuleSet) -> bool:
    return not rules.ask_labels.isdisjoint(event.thread.labels)
