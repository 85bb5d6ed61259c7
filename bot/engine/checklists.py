"""Follow an ask through: read the answers, update its comment, and end it."""

from msgspec.structs import replace

from bot.engine import wording
from bot.engine.builder import PlanBuilder
from bot.engine.event_context import EventContext
from bot.engine.marker import find_reply, marker_of
from bot.model import Ask, Comment, Label
from bot.model.actions import RemoveLabel, ReviseComment
from bot.model.queries import CommentById, Timeline
from bot.reading.facts import Fact, Finding
from bot.reading.facts.answers import in_order

_ANSWERS_KEPT = 10


def read_answers(builder: PlanBuilder) -> None:
    """Update the writer's checklist. A due clock updates them all, in case a webhook was lost."""
    event = builder.event
    for ask in builder.memory.open_asks:
        is_theirs = event.brings_text and event.actor.is_same(ask.person(event.thread))
        if is_theirs:
            ask.login, ask.account = event.actor.login, event.actor.id
        if is_theirs and event.comment and not (event.edit or builder.context.text.is_bare_command):
            ask.last_reply = event.comment_id
        if is_theirs and event.edit and event.edit.editor.is_same(event.actor):
            ask.edited = event.at
        if is_theirs or event.kind == "clock":
            if reason := _why_withdrawn(builder, ask):
                end(builder, ask, reason)
            else:
                _update(builder, ask)


def end(builder: PlanBuilder, ask: Ask, reason: str) -> None:
    ask.state = "ended"
    builder.memory.stop_clocks(ask.labels)
    builder.note(f"the ask has ended: {reason}")


def end_by_label(builder: PlanBuilder, label: Label, *, by_app: bool) -> None:
    """An ask that the App has handed over stays open, so that answers still tick its list."""
    for ask in builder.memory.open_asks:
        if label in ask.labels and not (by_app and ask.handed_over):
            end(builder, ask, "a rule removed its label" if by_app else "its label was removed")


def end_by_comment(builder: PlanBuilder, deleted: Comment) -> None:
    marker = marker_of(deleted)
    for ask in builder.memory.open_asks:
        if ask.comment_id == deleted.id or (marker and marker.key == ask.key):
            end(builder, ask, "its checklist was deleted")


def _why_withdrawn(builder: PlanBuilder, ask: Ask) -> str | None:
    context = builder.context
    if not all(fact in context.rules.facts for fact in ask.facts):
        return "the rules no longer define what it asks for"
    if ask.comment_id and not posted_checklist(context, ask):
        return "its checklist was deleted"
    absent = {label for label in ask.labels if label not in context.thread.labels}
    if absent and any(
        change.kind == "unlabel" and not change.actor.this_app and change.at >= ask.asked
        for change in context.get(Timeline())
        if Label(change.subject) in absent
    ):
        return "its label was removed"
    return None


def posted_checklist(context: EventContext, ask: Ask) -> Comment | None:
    comments = context.fetched.own_comments()
    if ask.comment_id and all(comment.id != ask.comment_id for comment in comments):
        # GitHub may list a new comment late. Only asking for it by id tells that it was deleted.
        unlisted = context.get(CommentById(ask.comment_id))
        comments = [*comments, unlisted] if unlisted else comments
    return find_reply(ask.key, comments)


def given_facts(context: EventContext, ask: Ask) -> dict[str, Finding]:
    """Those of the ask's facts that are no longer missing."""
    person, given = ask.person(context.thread), {}
    replies = context.replies_to(ask)
    for name in ask.facts:
        found = context.fact_of(person, name)
        if (
            found and not found.sure and ask.needs_clear_answer
        ):  # they were asked because it was vague
            found = next(filter(None, (reply.fact(name) for reply in replies)), None)
        if found:
            given[name] = found
    sure = {name: found for name, found in given.items() if found.sure}
    if any(context.rules.facts[name].package for name in ask.facts if name not in sure):
        for text in reversed(context.comments_by(person, since=ask.asked)):
            unused = [v for v in text.bare_versions if not any(v in f.value for f in sure.values())]
            if unused:
                lacking = (context.rules.facts[name] for name in ask.facts if name not in sure)
                sure |= _assign_versions(ask, [fact for fact in lacking if fact.package], unused)
    # A number that has turned out to be one fact's is no vague answer to another.
    values = {found.value for found in sure.values()}
    return {name: found for name, found in given.items() if found.value not in values} | sure


def _assign_versions(ask: Ask, facts: list[Fact], versions: list[str]) -> dict[str, Finding]:
    """One for each fact; or for each one that was asked for last; or for each required one."""
    required = [fact for fact in facts if fact.id not in ask.optional]
    optional = [fact for fact in facts if fact.id in ask.optional]
    latest = [fact for fact in facts if fact.id not in ask.inherited]
    if found := in_order(facts, versions) or in_order(latest, versions):
        return found
    could_be_optional = any(in_order([fact], versions) for fact in optional)
    return {} if could_be_optional else in_order(required, versions)


def _update(builder: PlanBuilder, ask: Ask) -> None:
    given = given_facts(builder.context, ask)
    if newly_given := [fact for fact in given if fact not in ask.given]:
        builder.note(f"the ask was answered with: {', '.join(newly_given)}")
    comment, text = builder.event.comment, builder.context.text
    if comment and (newly_given or any(map(text.fact, given))):  # it may correct an earlier one
        ask.answers = [*(n for n in ask.answers if n != comment.id), comment.id][-_ANSWERS_KEPT:]
    ask.given = list(given)
    revise(builder, ask, given)
    if ask.is_answered_by(given):
        ask.state = "answered"
        builder.tally(ask.rules, "answered")
        builder.note("nothing is missing any more")
        take_labels_off(builder, ask)


def revise(builder: PlanBuilder, ask: Ask, given: dict[str, Finding]) -> None:
    if revision := revision_of(builder.context, ask, given):
        builder.cancel(revision)
        builder.request(revision)


def revision_of(context: EventContext, ask: Ask, given: dict[str, Finding]) -> ReviseComment | None:
    """The edit that brings the checklist up to date, if it needs one."""
    if not (posted := posted_checklist(context, ask)):
        return None
    checklist = wording.checklist(ask, context.rules.facts, given)
    body = wording.revised(posted.body, checklist, replace(ask, given=list(given)))
    return ReviseComment(posted.id, body, origin="upkeep") if body else None


def mark_as_moved(builder: PlanBuilder, ask: Ask) -> None:
    """A later comment holds this ask's questions, so its own list would never be ticked."""
    posted = posted_checklist(builder.context, ask)
    if posted and (body := wording.revised(posted.body, wording.moved(), ask)):
        revision = ReviseComment(posted.id, body, origin="upkeep", needs_comment=True)
        builder.cancel(revision)
        builder.request(revision)


def take_labels_off(builder: PlanBuilder, ask: Ask) -> None:
    """Stop the ask's clocks, and remove those of its labels that are there for its sake."""
    builder.memory.stop_clocks(ask.labels)
    for label in ask.labels:
        if is_for_ask(builder, ask, label):
            # The timeline may not show the App's own label yet, so it is removed in any case.
            builder.request(RemoveLabel(builder.context.thread_now().spelling(label)))


def is_for_ask(builder: PlanBuilder, ask: Ask, label: Label) -> bool:
    """The App set it, or a person set it in order to cause the ask."""
    memory, rules = builder.memory, builder.context.rules.rules
    if label in memory.labelled and label not in memory.commanded:
        return True
    asking_rules = (rules[rule_id] for rule_id in ask.rules if rule_id in rules)
    is_trigger = any(rule.listens_to("label", label) for rule in asking_rules)
    return is_trigger and not ask.handed_over
