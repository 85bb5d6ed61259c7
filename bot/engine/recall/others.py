"""What people, other bots and the passing of time did to the ledger."""

from collections.abc import Iterable
from dataclasses import replace

from bot.engine import asks, clocks, muting, overdue, policy
from bot.engine.assembly import assemble
from bot.engine.builder import PlanBuilder
from bot.engine.observation import observe
from bot.engine.recall.past import Cause, Past
from bot.model import Change, Comment, Label


def opened(past: Past) -> None:
    _happened(past, past.builder("open", past.thread.reporter))


def commented(past: Past, comment: Comment) -> None:
    past.add(comment)
    builder = past.builder("comment", comment.author, comment=comment)
    if (ask := asks.open_ask(builder, comment.author)) and not builder.context.text.is_bare_command:
        ask.last_reply = comment.id
    if comment.author.is_same(past.thread.reporter):
        clocks.restart_for_reporter(builder, comment.created)
    _happened(past, builder)


def changed(past: Past, change: Change) -> None:
    past.add(change)
    match change.kind:
        case "label" | "unlabel":
            _happened(past, past.builder(change.kind, change.actor, label=Label(change.subject)))
        case "close" | "reopen":
            _happened(past, past.builder(change.kind, change.actor))


def _happened(past: Past, builder: PlanBuilder) -> None:
    observe(builder)
    event = builder.event
    if past.thread.locked or policy.is_by_ignored_bot(event, past.rules):
        return
    past.causes.append(Cause(builder.context))
    muting.obey(builder)
    if not past.rules.clock_rules:
        return
    # An old comment's clocks would be dropped anyway, and its author's role is a lookup.
    longest = max(rule.wait for rule in past.rules.clock_rules)
    if event.kind == "comment" and event.at + longest + clocks.RECALLED_FOR < past.present_time:
        return
    for rule in builder.context.candidates():
        if rule.after:
            clocks.start(builder, rule, builder.context)


def drop_lapsed_clocks(past: Past, until: float) -> None:
    """Drop the clocks that came due before this time with nothing to do. They leave no trace."""
    past.started |= {clock.rule: clock for clock in past.memory.clocks}
    for clock in sorted(past.memory.clocks, key=lambda clock: clock.due):
        is_stopped = clock not in past.memory.clocks
        if is_stopped or clock.due >= until or (clock.rule, clock.due) in past.found_due:
            continue
        past.fetched.now = max(past.fetched.now, clock.due)
        copy = past.ledger.copy()
        trial = replace(past.clock_builder(), ledger=copy, memory=copy.live)
        overdue.evaluate_due(trial, clock)
        if assemble(trial):
            past.found_due.add((clock.rule, clock.due))
        else:
            past.memory.clocks.remove(clock)
            overdue.evaluate_due(past.clock_builder(), clock)  # it may hand an ask over


def drop_old_clocks(past: Past) -> None:
    """They are from before the installation. But an open thread with a label is still waiting."""
    is_open = past.present.thread.state == "open"
    old = {
        clock.started
        for clock in past.memory.clocks
        if clock.due + clocks.RECALLED_FOR < past.present_time
        if not (clock.kind == "label" and is_open)
    }
    # Those that started together go together, so that no close outlives its warning.
    past.memory.clocks = [clock for clock in past.memory.clocks if clock.started not in old]


def note_edits(past: Past, comments: Iterable[Comment]) -> None:
    """An edit by the person asked counts as a reply."""
    thread = past.present.thread
    for ask in past.memory.open_asks:
        person = ask.person(thread)
        edits = [c.updated for c in comments if c.author.is_same(person) and c.updated > c.created]
        if ask.opening and ask.opening != asks.digest(thread):
            edits.append(past.present_time)  # nothing tells when, so it may answer anything
        ask.edited = max((at for at in edits if at >= ask.asked), default=0)
