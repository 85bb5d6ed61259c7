"""Turn a draft's requests into the actions to send."""

from collections.abc import Hashable

from msgspec.structs import replace

from bot.engine import observation, policy, replies
from bot.engine.draft import Draft, Request
from bot.engine.reducer import record
from bot.model.actions import Action, AddLabels, Hide, RemoveLabel
from bot.model.entries import Hid, OwnChange


def assemble(draft: Draft) -> list[Action]:
    """The actions in the order to send them. The ledger records them as done."""
    comment = replies.compose(draft)
    actions: list[Action] = [comment] if comment else []
    for request in _distinct(draft.requests):
        action, why_not = policy.allowed(draft.context, request)
        if why_not:
            draft.context.note(why_not)
        if action and not _is_about_labels(action):  # those were recorded as they were decided
            for entry in request.entries(action):
                observation.own_change(draft.context, entry)
        if isinstance(action, Hide):
            record(Hid(action.comment_id), draft.context)
        if action:
            _add(actions, replace(action, needs_comment=action.needs_comment and bool(comment)))
    return actions


def label_changes(draft: Draft) -> list[OwnChange]:
    """The changes to labels that `assemble` would make of the requests so far."""
    return [
        entry
        for request in _distinct(draft.requests)
        if _is_about_labels(request.action)
        and (action := policy.allowed(draft.context, request)[0])
        for entry in request.entries(action)
    ]


def rules_that_write(draft: Draft) -> set[str]:
    """The ids of the rules for which `assemble` would send something. The engine's own is blank."""
    writers = {r.rule for r in draft.requests if policy.allowed(draft.context, r)[0]}
    return writers | {match.rule.id for match in draft.speakers}


def _is_about_labels(action: Action) -> bool:
    return action.leaves in ("label", "unlabel")


def _distinct(requests: list[Request]) -> list[Request]:
    """The first request for each purpose, in order. Adding a label wins over removing it."""
    first: dict[Hashable, Request] = {}
    for request in sorted(requests, key=lambda request: request.action.order):
        first.setdefault(request.action.purpose, request)
    for request in requests:
        if isinstance(request.action, AddLabels):
            for label in request.action.labels:
                first.pop(RemoveLabel(label).purpose, None)
    return list(first.values())


def _add(actions: list[Action], action: Action) -> None:
    """Labels that can be added together share one request."""
    for position, earlier in enumerate(actions):
        are_labels = isinstance(action, AddLabels) and isinstance(earlier, AddLabels)
        if are_labels and action.only(earlier.subjects) == earlier:
            actions[position] = replace(earlier, labels=(*earlier.subjects, *action.subjects))
            return
    actions.append(action)
