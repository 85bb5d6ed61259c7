"""Turn the labels that a rule names into requests, and keep off those that a person removed."""

from bot.engine import policy, wording
from bot.engine.context import Context
from bot.engine.draft import Draft, Match
from bot.model import Label
from bot.model.actions import AddLabels, RemoveLabel
from bot.model.queries import ExistingLabels, Timeline
from bot.rules.effects import RequestedActions, RequestedLabel


def resolve_names(draft: Draft, match: Match) -> None:
    """Replace the names and globs that the rule asks for with real labels."""
    requested = match.requested
    unknown = _drop_unknown(draft.context, requested)
    barred = _barred(draft, match) if match.is_command else []
    if requested.user_picks_labels and (unknown or barred or not requested.labels):
        requested.unlabels = []  # a typo in a command that replaces all labels must remove none
    if match.is_command and (unknown or barred):
        _refuse(draft.context, requested, unknown, barred)
    if requested.unlabels:
        requested.unlabels = list(map(RequestedLabel, _to_remove(draft.context, match)))


def _drop_unknown(context: Context, requested: RequestedActions) -> list[Label]:
    """A label that a user named must exist. Returns those that do not."""
    named = tuple(r.name for r in requested.labels + requested.unlabels if r.from_user)
    existing = context.get(ExistingLabels(named)) if named else {}
    requested.labels = [
        RequestedLabel(existing[r.name]) if r.from_user else r
        for r in requested.labels
        if not r.from_user or r.name in existing
    ]
    return [name for name in dict.fromkeys(named) if name not in existing]


def _barred(draft: Draft, match: Match) -> list[Label]:
    """Those of the labels that are off, and that a person has removed."""
    return [
        label
        for label in (requested.name for requested in match.requested.labels)
        if policy.is_overruled(draft.context, draft.request_of(AddLabels((label,)), match))
        and label not in draft.context.thread_now().labels
    ]


def _refuse(
    context: Context, requested: RequestedActions, unknown: list[Label], barred: list[Label]
) -> None:
    """A command may be handled late, or again. It is not refused for what has changed since."""
    changed = {Label(c.subject) for c in context.own_changes_since_event()}
    changed |= {Label(c.subject) for c in context.get(Timeline()) if c.at > context.event.at}
    unknown, barred = (
        [name for name in names if name not in changed] for names in (unknown, barred)
    )
    if unknown or barred:
        requested.paragraphs.append(wording.labels_refused(unknown, barred, context.rules))


def _to_remove(context: Context, match: Match) -> list[Label]:
    thread = context.thread_now()
    if match.event.actor.this_app:  # it also sees the labels that this event is about to set
        thread = thread.with_labels(match.event.thread.labels)
    return [name for name in thread.labels if any(u.names(name) for u in match.requested.unlabels)]


def request_changes(draft: Draft, match: Match) -> None:
    """A command is a person's decision, so other rules do not put back a label that it removed."""
    context, requested = draft.context, match.requested
    is_chained = match.event.actor.this_app  # a label of this same event may have set it off
    for label in (r.name for r in requested.unlabels):
        if is_chained:
            draft.cancel(AddLabels((label,)))
        draft.request(RemoveLabel(label), match)
    # The event's labels save a lookup, unless a command or a removal may have outdated them.
    may_be_outdated = requested.unlabels or is_chained or match.is_command
    for label in (r.name for r in requested.labels):
        if label in context.state.removed_by_command and not match.is_command:
            context.note(f"label {label}: left out, because a person has decided otherwise")
        elif may_be_outdated or label not in context.thread.labels:
            is_announced = bool(match.rule.wait and requested.paragraphs)
            draft.request(AddLabels((label,), are_announced=is_announced), match)
        else:
            draft.already_on.append((match.rule.id, label))
