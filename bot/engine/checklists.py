"""Read the answers to an ask, and keep its comment and its labels in step with them."""

from bot.engine import wording
from bot.engine.context import Context
from bot.engine.draft import Draft
from bot.engine.marker import find_reply
from bot.engine.posts import Posts, text_of
from bot.engine.reducer import record
from bot.model import Ask, Comment, Label
from bot.model.actions import RemoveLabel, ReviseComment
from bot.model.entries import AskEnded, Revised
from bot.model.queries import Timeline
from bot.reading.facts import Fact, Finding
from bot.reading.facts.answers import in_order


def read_answers(draft: Draft, ask: Ask) -> None:
    context = draft.context
    if reason := _why_withdrawn(context, ask):
        record(AskEnded(ask, reason), context)
        return
    given, comment = given_facts(context, ask), context.event.comment
    if newly_given := [fact for fact in given if fact not in ask.given]:
        context.note(f"the ask was answered with: {', '.join(newly_given)}")
    # It may also correct an earlier answer.
    is_answer = comment and (newly_given or any(map(text_of(context, comment).fact, given)))
    ask = ask.with_answers(given, comment.id if comment and is_answer else 0)
    revise(draft, ask, given)
    if ask.is_complete:
        draft.tallies += [(rule, "answered") for rule in ask.rules]
        context.note("nothing is missing any more")
        take_labels_off(draft, ask)


def _why_withdrawn(context: Context, ask: Ask) -> str | None:
    """The webhook that told of this may have been lost."""
    if not all(fact in context.rules.facts for fact in ask.facts):
        return "the rules no longer define what it asks for"
    if ask.comment_id and not context.mode.is_shadow and not _posted_checklist(context, ask):
        return "its checklist was deleted"
    absent = {label for label in ask.labels if label not in context.thread.labels}
    if absent and any(
        change.kind == "unlabel" and not change.actor.this_app and change.at >= ask.asked
        for change in context.get(Timeline())
        if Label(change.subject) in absent
    ):
        return "its label was removed"
    return None


def given_facts(context: Context, ask: Ask) -> dict[str, Finding]:
    """Those of the ask's facts that are no longer missing."""
    posts, given = Posts(context, ask.person(context.thread)), {}
    replies = posts.replies_to(ask)
    for name in ask.facts:
        found = posts.fact(name)
        if found and not found.sure and ask.needs_clear_answer:  # they were asked as it was vague
            found = next(filter(None, (reply.fact(name) for reply in replies)), None)
        if found:
            given[name] = found
    sure = {name: found for name, found in given.items() if found.sure}
    versioned = [fact for name in ask.facts if (fact := context.rules.facts[name]).package]
    for text in reversed(posts.comments(since=ask.asked)):
        if lacking := [fact for fact in versioned if fact.id not in sure]:
            unused = [v for v in text.bare_versions if not any(v in f.value for f in sure.values())]
            sure |= _assign_versions(ask, lacking, unused) if unused else {}
    # A number that has turned out to be one fact's is no vague answer to another.
    values = {found.value for found in sure.values()}
    return {name: found for name, found in given.items() if found.value not in values} | sure


def _assign_versions(ask: Ask, facts: list[Fact], versions: list[str]) -> dict[str, Finding]:
    """Match bare versions to all facts, else to the newest questions, else to the required."""
    required = [fact for fact in facts if fact.id not in ask.optional]
    optional = [fact for fact in facts if fact.id in ask.optional]
    latest = [fact for fact in facts if fact.id not in ask.inherited]
    if found := in_order(facts, versions) or in_order(latest, versions):
        return found
    could_be_optional = any(in_order([fact], versions) for fact in optional)
    return {} if could_be_optional else in_order(required, versions)


def revise(draft: Draft, ask: Ask, given: dict[str, Finding] | None = None) -> None:
    context = draft.context
    if revision := revision_of(context, ask, given_facts(context, ask) if given is None else given):
        draft.cancel(revision)
        draft.request(revision)
    record(Revised(ask), context)


def revision_of(context: Context, ask: Ask, given: dict[str, Finding]) -> ReviseComment | None:
    """The edit that brings the checklist up to date, if it needs one."""
    if not (posted := _posted_checklist(context, ask)):
        return None
    ask = ask.with_answers(given)
    body = wording.revised(posted.body, wording.checklist(ask, given, context), ask, context.rules)
    return ReviseComment(posted.id, body, origin="upkeep") if body else None


def mark_as_moved(draft: Draft, ask: Ask) -> None:
    """A later comment holds this ask's questions, so its own list would never be ticked."""
    posted, rules = _posted_checklist(draft.context, ask), draft.context.rules
    if posted and (body := wording.revised(posted.body, wording.moved(rules), ask, rules)):
        revision = ReviseComment(posted.id, body, needs_comment=True)
        draft.cancel(revision)
        draft.request(revision)


def _posted_checklist(context: Context, ask: Ask) -> Comment | None:
    if context.mode.is_shadow:
        return None
    # GitHub may list a new comment late. Only asking for it by id tells that it was deleted.
    by_id = context.lookups.comment(ask.comment_id) if ask.comment_id else None
    return find_reply(ask.key, [by_id] if by_id else context.lookups.own_comments())


def take_labels_off(draft: Draft, ask: Ask) -> None:
    for label in ask.labels:
        if draft.context.is_for_ask(label, ask):
            draft.request(RemoveLabel(draft.context.thread_now().spelling(label)))
