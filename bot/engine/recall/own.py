"""Read the App's own comments and changes as entries of the thread's log."""

from bot.engine import asking, closing, observation, wording
from bot.engine.context import Context
from bot.engine.draft import Match
from bot.engine.marker import Marker, marker_of
from bot.engine.recall import causes, traceless
from bot.engine.recall.past import Cause, Past
from bot.engine.reducer import record
from bot.engine.view import View
from bot.model import Ask, Change, Comment, Label
from bot.model.entries import ActedAfterWait, AskEnded, ClockEnded, HandedOver, OwnChange, Revised
from bot.model.queries import Timeline
from bot.rules.effects import AskFor


def commented(past: Past, comment: Comment) -> None:
    marker = marker_of(comment)
    if marker and marker.key != past.present.lookups.replanned_key:
        causes.add_due_clocks(past)
        context, past.last_marker = past.context(), marker
        for rule_id in marker.rules:
            record(ClockEnded(rule_id), context)
        for clock in filter(None, map(past.latest_clocks.get, marker.rules)):
            record(ActedAfterWait(clock, past.now), context)
        observation.own_reply(context, marker, comment)
        if ask := marker.details.ask or _ask_of_version_1_0(past, marker, comment):
            _asked(context, ask.posted(comment.id))
            observation.renamed_labels(context, past.present.get(Timeline()))
            if not past.thread.has_timeline:
                traceless.assume_labelled(context, ask)
    past.add(comment)


def _asked(context: Context, ask: Ask) -> None:
    """A comment shows its ask as last revised. The answers in it count from that revision."""
    earlier = context.open_ask(ask.person(context.thread))
    if earlier and earlier.is_complete:
        record(Revised(earlier), context)
    observation.asked(context, ask)


def _ask_of_version_1_0(past: Past, marker: Marker, comment: Comment) -> Ask | None:
    """Its marker has no details, so they are taken from the checklist and the rules."""
    rules, (login, titles) = past.present.rules, wording.read_checklist(comment.body)
    facts = {rules.fact_named(title) or title: is_given for title, is_given in titles.items()}
    if not facts:
        return None
    speakers = [rules.rules[rule] for rule in marker.rules if rule in rules.rules]
    effects = {r.id: effect for r in speakers for effect in r.effects if isinstance(effect, AskFor)}
    ask = Ask(login, tuple(facts), tuple(effects or marker.rules), marker.key, comment.created)
    ask = ask.with_answers(fact for fact, is_given in facts.items() if is_given)
    bystanders = (c.author for c in past.comments if not c.author.is_same(past.thread.reporter))
    if any(person.is_named(login) for person in bystanders):
        return ask
    return ask.with_labels(label for effect in effects.values() for label in effect.labels)


def revised(past: Past, comment: Comment) -> None:
    """If the ask's label is still to come off, it stays open, so that the planner sees to that."""
    context = past.context()
    for ask in context.state.open_asks:
        on = (label for label in ask.labels if label in past.thread.labels)
        if ask.comment_id == comment.id and not any(context.is_for_ask(name, ask) for name in on):
            record(Revised(ask), context)


def changed(past: Past, change: Change) -> None:
    causes.add_due_clocks(past)
    match change.kind:
        case "label":
            _labelled(past, change)
        case "unlabel":
            _unlabelled(past, change)
        case "close":
            _closed(past, change)
        case "reopen":
            _reopened(past, change)
        case _:
            match = causes.explain(past, change)
            _record(past, change, match, is_commanded=bool(match and match.is_command))


def _record(past: Past, change: Change, match: Match | None, **traits: bool) -> None:
    past.add(change)
    entry = OwnChange(change, match.rule.id if match else "", **traits)
    observation.own_change(past.context(), entry)
    if change.kind in ("label", "unlabel") and "self" in past.present.rules.labels_from:
        past.causes.append(Cause(View.of_own_change(past.context(), entry, ())))


def _asks_with(past: Past, change: Change) -> list[Ask]:
    return [ask for ask in past.ledger.live.open_asks if Label(change.subject) in ask.labels]


def _labelled(past: Past, change: Change) -> None:
    label, asks = Label(change.subject), _asks_with(past, change)
    if any(ask.is_waiting for ask in asks):
        _record(past, change, None)
    elif not (match := causes.explain(past, change)):
        # If it is an ask's label, then nothing was asked, as when a command sets it.
        _record(past, change, None, is_commanded=label in past.present.rules.ask_labels)
    elif label not in match.requested.ask_labels:
        _record(past, change, match, is_commanded=match.is_command)
    else:
        _record(past, change, match)
        if not asks:
            _checklist_was_deleted(past.context(), match)


def _checklist_was_deleted(context: Context, match: Match) -> None:
    """Only its label is left. That waives the facts."""
    requested, key = match.requested, context.event.key
    ask = Ask.of(asking.person_asked(match), context.thread, key, context.now)
    ask = ask.with_questions(match.rule.id, requested.facts, requested.optional_facts)
    record(AskEnded(ask.with_labels(requested.ask_labels), "its checklist was deleted"), context)


def _unlabelled(past: Past, change: Change) -> None:
    """Unless a rule did it, the App takes an ask's label off as it is answered or handed over."""
    match = causes.explain(past, change)
    for ask in (ask for ask in _asks_with(past, change) if ask.is_waiting):
        revised_at = next(c.updated for c in past.comments if c.id == ask.comment_id)
        if ask.is_complete and revised_at <= change.at:
            record(Revised(ask), past.context())
        elif not match:
            record(HandedOver(ask), past.context())
    _record(past, change, match, is_commanded=bool(match and match.is_command))


def _closed(past: Past, change: Change) -> None:
    match, marker = causes.explain(past, change), past.last_marker
    if marker and marker.details.closes:
        past.last_marker = None  # it says nothing of a later close
        wants_answer = marker.details.closes == "unanswered"
    else:
        wants_answer = match is not None and closing.wants_answer(past.context(), match)
    _record(past, change, match, wants_answer=wants_answer)


def _reopened(past: Past, change: Change) -> None:
    context, match = past.context(), causes.explain(past, change)
    if context.state.closed_unanswered and (ask := context.open_ask(past.thread.reporter)):
        record(HandedOver(ask), context)
    _record(past, change, match)
