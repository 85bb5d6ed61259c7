"""Ask one person for facts, and follow the question through in a single comment."""

from bot.engine import wording
from bot.engine.builder import PlanBuilder
from bot.engine.marker import answer_to
from bot.engine.policy import MAX_ASKS
from bot.model import Action, Ask, Memory, Person
from bot.reading.facts import Finding
from bot.reading.facts.answers import in_order
from bot.rules import Rule
from bot.rules.effects import RequestedActions


def open_ask(draft: PlanBuilder, person: Person) -> Ask | None:
    """This person's open checklist, unless its comment never arrived."""
    asks = (ask for ask in draft.memory.open_asks if person.is_named(ask.login))
    pending = draft.scene.event.key
    return next((ask for ask in asks if ask.comment_id or ask.key == pending or draft.shadow), None)


def still_missing(draft: PlanBuilder, person: Person, facts: list[str]) -> list[str]:
    """Of these facts, those that it is right to ask this person for."""
    past = (
        a
        for a in draft.memory.asks
        if a.state in ("answered", "ended") and person.is_named(a.login)
    )
    settled = {fact for ask in past for fact in ask.facts}
    wanted = [fact for fact in dict.fromkeys(facts) if fact not in settled]
    missing = [fact for fact in wanted if not draft.scene.fact_of(person, fact)]
    if missing and draft.scene.thread.reporter == person:
        draft.scene.known.need_thread()  # the post may have been edited since the event
    return missing


def why_not_ask(draft: PlanBuilder, person: Person, missing: list[str]) -> str | None:
    if not missing:
        return "nothing to ask: the facts were given, or a maintainer waived them"
    if person.bot or not person.login:
        return "there is no person to ask"
    if len(draft.memory.asks) >= MAX_ASKS and not open_ask(draft, person):
        return f"the thread has had its {MAX_ASKS} asks"
    return None


def add_ask(draft: PlanBuilder, rule: Rule, person: Person, wishes: RequestedActions) -> None:
    """Start a checklist, or add to the one that this person has."""
    event = draft.scene.event
    if not (ask := open_ask(draft, person)):
        ask = Ask(person.login, [], [], event.key, event.at)
        for undelivered in draft.memory.open_asks:
            if person.is_named(undelivered.login):
                undelivered.state = "replaced"
        draft.memory.asks.append(ask)
    ask.facts = list(dict.fromkeys(ask.facts + wishes.facts))
    ask.rules = list(dict.fromkeys([*ask.rules, rule.id]))
    draft.missing = list(dict.fromkeys(draft.missing + wishes.facts))
    draft.tally([rule.id], "asked")
    if event.thread.reporter.is_named(person.login):
        ask.labels = list(dict.fromkeys(ask.labels + wishes.ask_labels))
        for label in wishes.ask_labels:
            draft.want(Action("label", (label,), needs_comment=True), rule.id)
    if ask.key == event.key:
        draft.checklist = wording.checklist(ask, draft.scene.rules.facts, {})
        draft.speakers.append(rule.id)
    else:
        _revise(draft, ask, _given(draft, ask))


def follow_asks(draft: PlanBuilder) -> None:
    """Take in what was answered. A clock checks every ask, in case a webhook was lost."""
    event = draft.scene.event
    for ask in draft.memory.open_asks:
        if event.kind == "clock" or (event.brings_text and event.actor.is_named(ask.login)):
            if reason := _withdrawn(draft, ask):
                end_ask(draft, ask, reason)
            else:
                _follow(draft, ask)


def end_ask(draft: PlanBuilder, ask: Ask, reason: str) -> None:
    ask.state = "ended"
    stop_clocks(draft.memory, ask.labels)
    draft.note(f"the ask has ended: {reason}")


def stop_clocks(memory: Memory, labels: list[str]) -> None:
    """Stop the clocks that these labels started."""
    folded = {label.casefold() for label in labels}
    memory.clocks = [
        clock
        for clock in memory.clocks
        if clock.kind != "label" or clock.label.casefold() not in folded
    ]


def _withdrawn(draft: PlanBuilder, ask: Ask) -> str | None:
    if not all(fact in draft.scene.rules.facts for fact in ask.facts):
        return "the rules no longer define what it asks for"
    if draft.shadow:
        return None
    known = draft.scene.known
    if ask.comment_id and not answer_to(ask.key, known.need_comments()):
        return "its checklist was deleted"
    absent = {label.casefold() for label in ask.labels if not draft.scene.thread.label(label)}
    if absent and any(
        change.kind == "unlabel" and not change.actor.this_app and change.at >= ask.asked
        for change in known.need_changes()
        if change.subject.casefold() in absent
    ):
        return "its label was removed"
    return None


def _given(draft: PlanBuilder, ask: Ask) -> dict[str, Finding]:
    scene = draft.scene
    scene.known.need_comments()
    person = Person(ask.login)
    given = {name: found for name in ask.facts if (found := scene.fact_of(person, name))}
    facts = (scene.rules.facts[name] for name in ask.facts if name not in given)
    if versions := [fact for fact in facts if fact.is_version]:
        for text in scene.comments_by(person, since=ask.asked):
            if bare := in_order(versions, text.sheet, list(given.values())):
                return given | bare
    return given


def _follow(draft: PlanBuilder, ask: Ask) -> None:
    given = _given(draft, ask)
    news = [fact for fact in given if fact not in ask.given]
    ask.given = list(given)
    _revise(draft, ask, given)
    if news:
        draft.note(f"the ask was answered with: {', '.join(news)}")
    if news and ask.closed_thread:
        ask.closed_thread = False
        draft.want(Action("reopen"))
    if len(given) == len(ask.facts):
        ask.state = "answered"
        draft.tally(ask.rules, "answered")
        draft.note("nothing is missing any more")
        stop_clocks(draft.memory, ask.labels)
        for label in ask.labels:
            # The timeline may lag behind the App's own write, so the label goes in any case.
            draft.want(Action("unlabel", (draft.thread_now().label(label) or label,)))


def _revise(draft: PlanBuilder, ask: Ask, given: dict[str, Finding]) -> None:
    if draft.shadow or not (posted := answer_to(ask.key, draft.scene.known.need_comments())):
        return
    checklist = wording.checklist(ask, draft.scene.rules.facts, given)
    body = wording.revised(posted, checklist, ask.rules)
    if body and body != posted.body:
        draft.want(Action("revise", body=body, comment_id=posted.id))
