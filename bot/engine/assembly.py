"""Turn a builder's requests into the actions to send."""

from collections.abc import Hashable

from msgspec.structs import replace

from bot.engine import labels, policy, replies
from bot.engine.builder import PlanBuilder, Request
from bot.model.actions import Action, AddLabels, Close, RemoveLabel, Reopen


def assemble(builder: PlanBuilder) -> list[Action]:
    """The actions in the order to send them. The builder's memory records them as done."""
    comment = replies.compose(builder)
    actions: list[Action] = [comment] if comment else []
    for request in _distinct(builder.requests):
        action, why_not = policy.allowed(builder, request.action)
        if why_not:
            builder.note(why_not)
        if action:
            _remember(builder, action, request)
            actions.append(replace(action, needs_comment=action.needs_comment and bool(comment)))
    return labels.merged(actions)


def expected_label_actions(builder: PlanBuilder) -> list[Action]:
    """The label changes that `assemble` would make of the requests so far."""
    requested = (request.action for request in _distinct(builder.requests))
    changes = (action for action in requested if isinstance(action, AddLabels | RemoveLabel))
    return [action for action, _ in (policy.allowed(builder, a) for a in changes) if action]


def rules_that_write(builder: PlanBuilder) -> set[str]:
    """The ids of the rules for which `assemble` would send something."""
    requests = (request for request in builder.requests if request.rule_id)
    writers = {r.rule_id for r in requests if policy.allowed(builder, r.action)[0]}
    return writers | {match.rule.id for match in builder.speakers}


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


def _remember(builder: PlanBuilder, action: Action, request: Request) -> None:
    match action:
        case AddLabels():
            labels.remember_added(builder.memory, action.labels, request)
        case RemoveLabel():
            labels.forget(builder.memory, action.label)
        case Close() | Reopen():
            builder.memory.closed = isinstance(action, Close)
