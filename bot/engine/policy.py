"""Where the App does not act: people's decisions come first, whatever the rules say."""

from bot.engine.context import Context
from bot.engine.draft import Request
from bot.model import Change, DueClock, Event, Person
from bot.model.actions import Action, AddLabels, Hide, Reopen
from bot.model.conversation import KIND_NAMES
from bot.model.queries import Timeline
from bot.rules import RuleSet


def why_read_only(event: Event | DueClock) -> str | None:
    if event.repository.archived:
        return "the repository is archived"
    return "the thread is locked" if event.thread.locked else None


def is_by_ignored_bot(event: Event, rules: RuleSet) -> bool:
    if not event.by_bot or event.kind == "gone":
        return False
    slug = event.actor.login.lower().removesuffix("[bot]")
    is_trusted = slug in rules.labels_from and slug != "self" and not event.actor.this_app
    return not (is_trusted and event.kind in ("label", "unlabel"))


def is_overruled(context: Context, request: Request) -> bool:
    action = request.action
    # The timeline can lag behind the webhook that told us of a label's removal.
    is_removal_final = isinstance(action, AddLabels) and not action.are_statuses
    if is_removal_final and context.state.removed_by_person.issuperset(action.subjects):
        return True
    if action.leaves == "type" and context.state.has_commanded_type and not request.is_commanded:
        return True
    timeline = context.get(Timeline())
    if reopened := context.ledger.reopened:
        timeline = [*timeline, Change("reopen", Person(), reopened)]
    return action.remaining(timeline, request.since) is None


def why_in_doubt(context: Context, request: Request) -> str | None:
    """Where GitHub does not tell what people have undone, the App errs toward doing nothing."""
    action, event, known_since = request.action, context.event, context.ledger.known_since
    if isinstance(action, Hide):
        comment = context.lookups.comment(action.comment_id)
        if comment is None or (event.comment and event.comment.body != comment.body):
            return "the comment was edited or deleted since"
        is_first = comment.created >= known_since and comment.id not in context.state.hidden
        return None if is_first else "a person may have shown the comment again"
    if context.thread.has_timeline or not action.changes():
        return None
    if request.since < known_since and context.current_thread().updated > request.since:
        return "the discussion has changed since, and does not tell how"
    is_new = isinstance(event, Event) and event.kind == "open" and not event.edit
    # An ask's label needs its comment, and that tells whether it was set before.
    is_lasting = isinstance(action, AddLabels) and not (action.are_statuses or action.needs_comment)
    if is_lasting and action.origin == "rule" and context.lookups.replanned_key and not is_new:
        return "a workflow cannot know whether a person has removed it from this discussion"
    return None


def allowed(context: Context, request: Request) -> tuple[Action | None, str]:
    """The part of the action that is still needed and not overruled; or nothing, and why."""
    action = request.action
    if (kind := context.thread.kind) not in action.thread_kinds:
        return None, f"{action}: left out, because GitHub has none in {KIND_NAMES[kind]}"
    if action.changes() and action.is_already_so(context.thread_now()):
        return None, ""
    if doubt := why_in_doubt(context, request):
        return None, f"{action}: left out, because {doubt}"
    if not action.changes():
        return action, ""
    if isinstance(action, Reopen) and not _was_closed_by_app(context):
        return None, "not reopened: it was not this App that closed the thread"
    if is_overruled(context, request):
        return None, f"{action}: left out, because a person has decided otherwise"
    return action.remaining(context.get(Timeline()), request.since), ""


def _was_closed_by_app(context: Context) -> bool:
    closes = [change for change in context.get(Timeline()) if change.kind == "close"]
    is_told = closes and context.thread.has_timeline
    return closes[-1].actor.this_app if is_told else context.state.closed
