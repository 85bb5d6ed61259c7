"""Judge without a lookup, and without parsing Markdown, whether an event can lead to anything."""

from collections import defaultdict

from bot.engine import muting, policy
from bot.model import DueClock, Event, Relevance
from bot.rules import RuleSet

_MOST_NAMED = 6  # rules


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
    if event.label:
        return f"no rule that could match waits for this {event.kind.removeprefix('un')}"
    kind_of_event = event.kind, event.edit is not None, event.thread.kind
    if kind_of_event not in rules.reasons_for_none:
        rules.reasons_for_none[kind_of_event] = _why_no_rule(event, rules)
    return rules.reasons_for_none[kind_of_event]


def _why_no_rule(event: Event, rules: RuleSet) -> str:
    """It tells the rules that were ruled out by their words from those that were never tried."""
    by_cause: dict[str, list[str]] = defaultdict(list)
    for rule in rules.rules.values():
        if rule.mode == "off":
            cause = "Switched off"
        else:
            cause = "" if rule.is_triggered_by(event) else "Waiting for another event"
        by_cause[cause].append(rule.id.partition(".")[0])
    if not by_cause.pop("", None):
        sentences = ["no rule waits for this kind of event"]
    else:
        sentences = ["of the rules that wait for such an event, none has its words in the text"]
    for cause, ids in by_cause.items():
        names = list(dict.fromkeys(ids))
        more = f" and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
        sentences.append(f"{cause}: {', '.join(names[:_MOST_NAMED])}{more}")
    return ". ".join(sentences)


def has_ask_label(event: Event, rules: RuleSet) -> bool:
    return not rules.ask_labels.isdisjoint(event.thread.labels)
