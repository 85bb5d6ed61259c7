"""Where the App does not act: people's decisions come first, whatever the rules say."""

from bot.engine.context import Context
from bot.engine.draft import Request
from bot.model import DueClock, Event
from bot.model.actions import Action, AddLabels, Reopen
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
    return action.remaining(context.get(Timeline()), request.since) is None


def allowed(context: Context, request: Request) -> tuple[Action | None, str]:
    """The part of the action that is still needed and not overruled; or nothing, and why."""
    action = request.action
    if (kind := context.thread.kind) not in action.thread_kinds:
        return None, f"{action}: left out, because GitHub has none in a {kind.replace('_', ' ')}"
    if not action.changes():
        return action, ""
    if action.is_already_so(context.thread_now()):
        return None, ""
    if isinstance(action, Reopen) and not _was_closed_by_app(context):
        return None, "not reopened: it was not this App that closed the thread"
    if is_overruled(context, request):
        return None, f"{action}: left out, because a person has decided otherwise"
    if context.ledger.lacks_changes and action.origin == "rule":
        return None, f"{action}: left out, because this thread does not tell what people undid"
    return action.remaining(context.get(Timeline()), request.since), ""


def _was_closed_by_app(context: Context) -> bool:
    closes = [change for change in context.get(Timeline()) if change.kind == "close"]
    return closes[-1].actor.this_app if closes else context.state.closed
