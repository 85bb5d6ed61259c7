"""Ask one person for facts: decide what to ask, and put the checklist into the reply."""

import hashlib
import re

from bot.engine import checklists, wording
from bot.engine.builder import Match, PlanBuilder, RuleSkipped
from bot.model import Ask, Person, Thread
from bot.model.actions import AddLabels
from bot.model.queries import CurrentThread
from bot.rules import RuleSet

MAX_ASKS = 3  # in one thread, or in one round of a status label

_FILLER = re.compile(r"@[\w-]+|\b(?:and|please|for|the|your)\b|[.!?:]", re.IGNORECASE)
_NOTHING_TO_ASK = "nothing to ask: the facts were given, or a maintainer waived them"


def open_ask(builder: PlanBuilder, person: Person) -> Ask | None:
    """This person's open checklist, unless its comment was never delivered."""
    for ask in builder.memory.open_asks:
        is_delivered = ask.comment_id or ask.key == builder.event.key
        if is_delivered and person.is_same(ask.person(builder.event.thread)):
            return ask
    return None


def person_asked(match: Match) -> Person:
    named_by_command = match.requested.fact_names is not None
    return match.event.thread.reporter if named_by_command else match.event.writer


def check_anything_is_missing(builder: PlanBuilder, person: Person, facts: list[str]) -> None:
    if not _missing(builder, person, facts):
        raise RuleSkipped(_NOTHING_TO_ASK)


def keep_only_missing(builder: PlanBuilder, match: Match) -> None:
    """Drop the facts that were given or waived. Raises `RuleSkipped` if there is nothing to ask."""
    requested, person = match.requested, person_asked(match)
    names_are_known = _resolve_fact_names(builder.context.rules, match)
    if not requested.facts:
        return
    insists = _insists(match)
    requested.facts = _missing(builder, person, requested.facts, insists=insists)
    if not requested.facts and not names_are_known:
        return  # the reply about the unknown names is still wanted
    if not requested.facts:
        raise RuleSkipped(_NOTHING_TO_ASK)
    if person.bot or not person.login:
        raise RuleSkipped("there is no person to ask")
    fetched = builder.context.fetched
    thread = fetched.get_if_fetched(CurrentThread()) or builder.context.thread
    if fetched.was_closed_since(builder.event, thread) and not match.by_maintainer:
        raise RuleSkipped("the thread was closed meanwhile")
    this_round = [ask for ask in builder.memory.asks if not ask.earlier_round]
    if len(this_round) >= MAX_ASKS and not (match.by_maintainer or open_ask(builder, person)):
        raise RuleSkipped(f"the thread has had its {MAX_ASKS} asks")
    optional = [fact for fact in requested.optional_facts if fact not in requested.facts]
    requested.optional_facts = _missing(builder, person, optional)


def _insists(match: Match) -> bool:
    """A maintainer's command also asks for what was waived, or answered only vaguely."""
    return match.by_maintainer and match.is_command


def _resolve_fact_names(rules: RuleSet, match: Match) -> bool:
    """Request the facts that a command names. Returns whether all its names were known."""
    requested = match.requested
    if requested.fact_names is None:
        return True
    unknown = []
    for name in requested.fact_names:
        words = _FILLER.sub(" ", name).split()
        whole = rules.fact_named(name) or rules.fact_named(" ".join(words))
        by_word = [rules.fact_named(word) for word in words]
        if whole or all(by_word):
            requested.facts += [whole] if whole else filter(None, by_word)
        else:
            unknown.append(name)
    if unknown or not requested.facts:
        requested.paragraphs = [wording.facts_unknown(unknown, list(rules.facts))]
    return not unknown


def _missing(
    builder: PlanBuilder, person: Person, facts: list[str], *, insists: bool = False
) -> list[str]:
    context = builder.context
    settled = {
        fact
        for ask in builder.memory.asks
        if ask.state in ("answered", "ended") and not (ask.earlier_round or insists)
        if person.is_same(ask.person(context.thread))
        for fact in ask.facts
        if fact not in ask.optional or ask.state == "ended"
    }
    is_given = context.is_stated_by if insists else context.fact_of
    missing = [f for f in dict.fromkeys(facts) if f not in settled and not is_given(person, f)]
    if missing and person.is_same(context.thread.reporter):
        context.get(CurrentThread())  # the opening post may have been edited since the event
    return missing


def add(builder: PlanBuilder, match: Match) -> None:
    """Start a checklist for the rule's facts, or add them to the one that this person has."""
    requested, person, event = match.requested, person_asked(match), builder.event
    if not requested.facts:
        return
    ask = open_ask(builder, person)
    if ask is None or (_insists(match) and ask.key != event.key):
        # Editing a comment notifies nobody, so a maintainer's question gets a new one.
        ask = _start(builder, person)
    elif ask.key != event.key:
        added = [f for f in requested.facts + requested.optional_facts if f not in ask.facts]
        ask.joined |= dict.fromkeys(added, builder.event.at)
    _add_facts(ask, requested.facts, requested.optional_facts)
    ask.rules = list(dict.fromkeys([*ask.rules, match.rule.id]))
    ask.needs_clear_answer |= _insists(match)
    builder.missing = list(
        dict.fromkeys(builder.missing + requested.facts + requested.optional_facts)
    )
    builder.tally([match.rule.id], "asked")
    if person.is_same(event.thread.reporter):
        ask.labels = list(dict.fromkeys(ask.labels + requested.ask_labels))
        for label in requested.ask_labels:
            # Even if a command caused the ask, its label is the App's own to take off again.
            builder.request(AddLabels((label,), needs_comment=True), match, is_commanded=False)
    if ask.key == event.key:
        builder.checklist = wording.checklist(ask, builder.context.rules.facts, {})
        builder.speakers.append(match)
    else:
        checklists.revise(builder, ask, checklists.given_facts(builder.context, ask))


def _add_facts(ask: Ask, required: list[str], optional: list[str]) -> None:
    newly_optional = [fact for fact in optional if fact not in ask.facts]
    ask.inherited = [fact for fact in ask.inherited if fact not in required]
    ask.facts = list(dict.fromkeys(ask.facts + required + optional))
    ask.optional = [fact for fact in ask.optional + newly_optional if fact not in required]


def _start(builder: PlanBuilder, person: Person) -> Ask:
    """A new ask. It takes over the open questions and labels of any that this person had."""
    event = builder.event
    ask = Ask(
        person.login, [], [], event.key, event.at, account=person.id, after_comment=event.comment_id
    )
    if person.is_same(event.thread.reporter):
        ask.opening = digest(event.thread)
    for earlier in builder.memory.open_asks:
        if person.is_same(earlier.person(event.thread)):
            earlier.state = "replaced"
            if earlier.comment_id:
                _take_over(builder, earlier, ask)
    builder.memory.asks.append(ask)
    return ask


def digest(thread: Thread) -> str:
    return hashlib.sha256(thread.body.encode()).hexdigest()[:8]


def _take_over(builder: PlanBuilder, earlier: Ask, ask: Ask) -> None:
    defined = builder.context.rules.facts
    still_open = [fact for fact in earlier.facts if fact in defined and fact not in earlier.given]
    required = [fact for fact in still_open if fact not in earlier.optional]
    _add_facts(ask, required, [fact for fact in still_open if fact not in required])
    ask.inherited, ask.rules = still_open, list(earlier.rules)
    checklists.mark_as_moved(builder, earlier)
    if earlier.handed_over:
        return
    ask.labels += earlier.labels
    restart_clocks(builder, earlier, ask)


def restart_clocks(builder: PlanBuilder, earlier: Ask, ask: Ask) -> None:
    """The new question gets the full wait, from shadow rules too."""
    for clock in builder.memory.clocks + builder.ledger.shadow.clocks:
        rule = builder.context.rules.rules.get(clock.rule)
        if rule and rule.after and clock.was_started_by(earlier.labels):
            clock.due = builder.context.fetched.now + rule.after
            clock.event_at, clock.after_comment = ask.asked, ask.after_comment
