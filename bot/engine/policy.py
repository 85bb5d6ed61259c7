"""Where the App does not act: people's decisions come first, whatever the rules say."""

from bot.engine.builder import PlanBuilder
from bot.model import Event
from bot.model.actions import Action, AddLabels, Reopen
from bot.model.queries import Timeline
from bot.rules import RuleSet


def why_read_only(event: Event) -> str | None:
    if event.repository.archived:
        return "the repository is archived"
    return "the thread is locked" if event.thread.locked else None


def is_by_ignored_bot(event: Event, rules: RuleSet) -> bool:
    if not event.by_bot or event.kind == "gone":
        return False
    slug = event.actor.login.lower().removesuffix("[bot]")
    is_trusted = slug in rules.labels_from and slug != "self" and not event.actor.this_app
    return not (is_trusted and event.kind in ("label", "unlabel"))


def is_overruled(builder: PlanBuilder, action: Action) -> bool:
    # The timeline can lag behind the webhook that told us of a label's removal.
    if (
        isinstance(action, AddLabels)
        and not action.are_statuses
        and builder.memory.removed_by_person.issuperset(action.labels)
    ):
        return True
    return action.remaining(builder.context.get(Timeline()), builder.since) is None


def allowed(builder: PlanBuilder, action: Action) -> tuple[Action | None, str]:
    """The part of the action that is still needed and not overruled; or nothing, and why."""
    if not action.changes():
        return action, ""
    if action.is_already_so(builder.context.thread_now()):
        return None, ""
    if isinstance(action, Reopen) and not _was_closed_by_app(builder):
        return None, "not reopened: it was not this App that closed the thread"
    if is_overruled(builder, action):
        return None, f"{action}: left out, because a person has decided otherwise"
    return action.remaining(builder.context.get(Timeline()), builder.since), ""


def _was_closed_by_app(builder: PlanBuilder) -> bool:
    closes = [change for change in builder.context.get(Timeline()) if change.kind == "close"]
    return closes[-1].actor.this_app if closes else builder.memory.closed
