"""Ask one person for facts, and follow the question through in a single comment."""

from bot.engine import wording
from bot.engine.builder import Match, PlanBuilder, RuleSkipped
from bot.engine.marker import find_reply, marker_of
from bot.model import Ask, Comment, Label, Person
from bot.model.actions import AddLabels, RemoveLabel, Reopen, ReviseComment
from bot.model.queries import CommentById, CurrentThread, Timeline
from bot.reading.facts import Finding
from bot.reading.facts.answers import in_order

MAX_ASKS = 3  # in one thread


def open_ask(builder: PlanBuilder, person: Person) -> Ask | None:
    """This person's open checklist, unless its comment was never delivered."""
    for ask in builder.memory.open_asks:
        if person.is_named(ask.login) and (ask.comment_id or ask.key == builder.event.key):
            return ask
    return None


def keep_only_missing(builder: PlanBuilder, match: Match) -> None:
    """Drop the facts that were given or waived. Raises `RuleSkipped` if there is nothing to ask."""
    requested, person = match.requested, match.event.writer
    if not requested.facts:
        return
    requested.facts = _still_missing(builder, person, requested.facts)
    if not requested.facts:
        raise RuleSkipped("nothing to ask: the facts were given, or a maintainer waived them")
    if person.bot or not person.login:
        raise RuleSkipped("there is no person to ask")
    if len(builder.memory.asks) >= MAX_ASKS and not open_ask(builder, person):
        raise RuleSkipped(f"the thread has had its {MAX_ASKS} asks")


def _still_missing(builder: PlanBuilder, person: Person, facts: list[str]) -> list[str]:
    context = builder.context
    settled = {
        fact
        for ask in builder.memory.asks
        if ask.state in ("answered", "ended") and person.is_named(ask.login)
        for fact in ask.facts
    }
    wanted = [fact for fact in dict.fromkeys(facts) if fact not in settled]
    missing = [fact for fact in wanted if not context.fact_of(person, fact)]
    if missing and context.thread.reporter == person:
        context.get(CurrentThread())  # the opening post may have been edited since the event
    return missing


def add(builder: PlanBuilder, match: Match) -> None:
    """Start a checklist for the rule's facts, or add them to the one that this person has."""
    requested, person, event = match.requested, match.event.writer, builder.event
    if not requested.facts:
        return
    ask = open_ask(builder, person) or _start(builder, person)
    ask.facts = list(dict.fromkeys(ask.facts + requested.facts))
    ask.rules = list(dict.fromkeys([*ask.rules, match.rule.id]))
    builder.missing = list(dict.fromkeys(builder.missing + requested.facts))
    builder.tally([match.rule.id], "asked")
    if event.thread.reporter.is_named(person.login):
        ask.labels = list(dict.fromkeys(ask.labels + requested.ask_labels))
        for label in requested.ask_labels:
            builder.request(AddLabels((label,), needs_comment=True), match)
    if ask.key == event.key:
        builder.checklist = wording.checklist(ask, builder.context.rules.facts, {})
        builder.speakers.append(match.rule.id)
    else:
        _revise(builder, ask, _given(builder, ask))


def _start(builder: PlanBuilder, person: Person) -> Ask:
    for undelivered in builder.memory.open_asks:
        if person.is_named(undelivered.login):
            undelivered.state = "replaced"
    ask = Ask(person.login, [], [], builder.event.key, builder.event.at)
    builder.memory.asks.append(ask)
    return ask


def note_close(builder: PlanBuilder, match: Match) -> None:
    """If the rule closes the thread for want of an answer, an answer will reopen it."""
    thread = match.event.thread
    waits_for_answer = match.rule.after or match.requested.facts
    if waits_for_answer and thread.state == "open" and (ask := open_ask(builder, thread.reporter)):
        ask.closed_thread = True


def read_answers(builder: PlanBuilder) -> None:
    """Update the writer's checklist. A due clock updates them all, in case a webhook was lost."""
    event = builder.event
    for ask in builder.memory.open_asks:
        if event.kind == "clock" or (event.brings_text and event.actor.is_named(ask.login)):
            if reason := _why_withdrawn(builder, ask):
                end(builder, ask, reason)
            else:
                _update(builder, ask)


def end(builder: PlanBuilder, ask: Ask, reason: str) -> None:
    ask.state = "ended"
    builder.memory.stop_clocks(ask.labels)
    builder.note(f"the ask has ended: {reason}")


def end_by_label(builder: PlanBuilder, label: Label, reason: str) -> None:
    for ask in builder.memory.open_asks:
        if label in ask.labels:
            end(builder, ask, reason)


def end_by_comment(builder: PlanBuilder, deleted: Comment) -> None:
    marker = marker_of(deleted)
    for ask in builder.memory.open_asks:
        if ask.comment_id == deleted.id or (marker and marker.key == ask.key):
            end(builder, ask, "its checklist was deleted")


def _why_withdrawn(builder: PlanBuilder, ask: Ask) -> str | None:
    context = builder.context
    if not all(fact in context.rules.facts for fact in ask.facts):
        return "the rules no longer define what it asks for"
    if ask.comment_id and not _posted_checklist(builder, ask):
        return "its checklist was deleted"
    absent = {label for label in ask.labels if label not in context.thread.labels}
    if absent and any(
        change.kind == "unlabel" and not change.actor.this_app and change.at >= ask.asked
        for change in context.get(Timeline())
        if Label(change.subject) in absent
    ):
        return "its label was removed"
    return None


def _posted_checklist(builder: PlanBuilder, ask: Ask) -> Comment | None:
    comments = builder.context.fetched.own_comments()
    if ask.comment_id and all(comment.id != ask.comment_id for comment in comments):
        # GitHub may list a new comment late. Only asking for it by id tells that it was deleted.
        unlisted = builder.context.get(CommentById(ask.comment_id))
        comments = [*comments, unlisted] if unlisted else comments
    return find_reply(ask.key, comments)


def _given(builder: PlanBuilder, ask: Ask) -> dict[str, Finding]:
    context, person = builder.context, Person(ask.login)
    answers = context.comments_by(person, since=ask.asked)
    given = {name: found for name in ask.facts if (found := context.fact_of(person, name))}
    lacking = (context.rules.facts[name] for name in ask.facts if name not in given)
    if versions := [fact for fact in lacking if fact.package]:
        for text in answers:
            if bare := in_order(versions, text.sheet, list(given.values())):
                return given | bare
    return given


def _update(builder: PlanBuilder, ask: Ask) -> None:
    given = _given(builder, ask)
    newly_given = [fact for fact in given if fact not in ask.given]
    ask.given = list(given)
    _revise(builder, ask, given)
    if newly_given:
        builder.note(f"the ask was answered with: {', '.join(newly_given)}")
    if newly_given and ask.closed_thread:
        ask.closed_thread = False
        builder.request(Reopen())
    if len(given) == len(ask.facts):
        ask.state = "answered"
        builder.tally(ask.rules, "answered")
        builder.note("nothing is missing any more")
        builder.memory.stop_clocks(ask.labels)
        for label in ask.labels:
            # The timeline may not show the App's own label yet, so it is removed in any case.
            builder.request(RemoveLabel(builder.context.thread_now().spelling(label)))


def _revise(builder: PlanBuilder, ask: Ask, given: dict[str, Finding]) -> None:
    if not (posted := _posted_checklist(builder, ask)):
        return
    checklist = wording.checklist(ask, builder.context.rules.facts, given)
    body = wording.revised(posted, checklist, ask.rules)
    if body and body != posted.body:
        builder.request_instead(ReviseComment(posted.id, body))
