"""Decide what a rule asks a person for, and put it on their checklist."""

import dataclasses

from bot.engine import checklists, observation, wording
from bot.engine.context import Context, RuleSkipped
from bot.engine.draft import Draft, Match
from bot.engine.posts import Posts
from bot.model import Ask, Person
from bot.model.actions import AddLabels, React
from bot.model.queries import CurrentThread
from bot.rules import RuleSet
from bot.rules.effects import FILLER, RequestedActions

MAX_ASKS = 3  # in one thread, or in one round of a status label

_NOTHING_TO_ASK = "nothing to ask: the facts were given, or a maintainer waived them"


def person_asked(match: Match) -> Person:
    named_by_command = match.requested.fact_names is not None
    return match.event.thread.reporter if named_by_command else match.event.writer


def check_anything_is_missing(context: Context, person: Person, facts: list[str]) -> None:
    if not _missing(context, person, facts):
        raise RuleSkipped(_NOTHING_TO_ASK)


def keep_only_missing(draft: Draft, match: Match) -> None:
    """Drop the facts that were given or waived. Raises `RuleSkipped` if there is nothing to ask."""
    context, requested, person = draft.context, match.requested, person_asked(match)
    names_are_known = _resolve_fact_names(context.rules, requested)
    if not names_are_known:
        context.note("the command names a fact that the rules do not have")
    if not requested.facts:
        return
    requested.facts = _missing(
        context, person, requested.facts, by_command=_is_maintainers_command(match)
    )
    if requested.facts:
        _check_may_ask(context, match, person)
        optional = [fact for fact in requested.optional_facts if fact not in requested.facts]
        requested.optional_facts = _missing(context, person, optional)
    elif names_are_known:  # otherwise the reply about the unknown names is still wanted
        if _is_maintainers_command(match) and not match.event.edit:
            draft.request(React("+1", match.event.comment_id))  # so that they know it was read
        raise RuleSkipped(_NOTHING_TO_ASK)


def _check_may_ask(context: Context, match: Match, person: Person) -> None:
    if person.bot or not person.login:
        raise RuleSkipped("there is no person to ask")
    planned = context.state.ask_under(context.event.key)
    if planned and not context.is_asked(person, planned):
        raise RuleSkipped("the reply holds another person's checklist")
    if match.by_maintainer:
        return
    thread = context.lookups.get_if_fetched(CurrentThread()) or context.thread
    if context.was_closed_meanwhile(thread):
        raise RuleSkipped("the thread was closed meanwhile")
    this_round = [ask for ask in context.state.asks if not ask.earlier_round]
    if len(this_round) >= MAX_ASKS and not context.open_ask(person):
        raise RuleSkipped(f"the thread has had its {MAX_ASKS} asks")


def _is_maintainers_command(match: Match) -> bool:
    """A maintainer's command also asks for what was waived, or answered only vaguely."""
    return match.by_maintainer and match.is_command


def _resolve_fact_names(rules: RuleSet, requested: RequestedActions) -> bool:
    """Request the facts that a command names. Returns whether all its names were known."""
    if requested.fact_names is None:
        return True
    unknown = []
    for name in requested.fact_names:
        words = FILLER.sub(" ", name).split()
        whole = rules.fact_named(name) or rules.fact_named(" ".join(words))
        by_word = [rules.fact_named(word) for word in words]
        if whole or all(by_word):
            requested.facts += [whole] if whole else filter(None, by_word)
        else:
            unknown.append(name)
    if unknown or not requested.facts:
        requested.paragraphs = [wording.facts_unknown(unknown, rules)]
    return not unknown


def _missing(
    context: Context, person: Person, facts: list[str], *, by_command: bool = False
) -> list[str]:
    posts = Posts(context, person)
    theirs = [ask for ask in context.state.asks if context.is_asked(person, ask)]
    settled = {fact for ask in theirs for fact in ask.settled_facts}
    if by_command:
        missing = [fact for fact in dict.fromkeys(facts) if not posts.state_clearly(fact)]
    else:
        missing = [f for f in dict.fromkeys(facts) if f not in settled and not posts.fact(f)]
    if missing and person.is_same(context.thread.reporter):
        context.get(CurrentThread())  # the opening post may have been edited since the event
    return missing


def add(draft: Draft, match: Match) -> None:
    """Start a checklist for the rule's facts, or add them to the one that this person has."""
    context, requested, person = draft.context, match.requested, person_asked(match)
    event, ask = context.event, context.open_ask(person)
    # Editing a comment notifies nobody, so a maintainer's question gets a new one.
    if ask is None or (_is_maintainers_command(match) and ask.key != event.key):
        ask = _new_ask(draft, person, ask)
    is_posted = ask.key != event.key
    joined = event.at if is_posted else 0
    ask = ask.with_questions(match.rule.id, requested.facts, requested.optional_facts, joined)
    if _is_maintainers_command(match):
        ask = ask.needing_clear_answer()
    if person.is_same(context.thread.reporter):
        ask = ask.with_labels(requested.ask_labels)
        for label in requested.ask_labels:
            request = draft.request_of(AddLabels((label,), needs_comment=True), match)
            # Even if a command caused the ask, its label is the App's own to take off again.
            draft.requests.append(dataclasses.replace(request, is_commanded=False))
    draft.missing += requested.facts + requested.optional_facts
    draft.tallies.append((match.rule.id, "asked"))
    if is_posted:
        checklists.revise(draft, ask)
    else:
        observation.asked(context, ask)
        draft.speakers.append(match)


def _new_ask(draft: Draft, person: Person, earlier: Ask | None) -> Ask:
    context, event = draft.context, draft.context.event
    ask = Ask.of(person, context.thread, event.key, event.at, event.comment_id)
    if earlier is None:
        return ask
    checklists.mark_as_moved(draft, earlier)
    return ask.taking_over(earlier, context.rules.facts)
