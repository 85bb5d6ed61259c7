"""For the scorecard: which rule is behind each write, and which writes a person has undone."""

from collections.abc import Iterator

from bot.engine.builder import PlanBuilder
from bot.engine.marker import read_marker
from bot.model import Attribution
from bot.model.actions import AddLabels, RemoveLabel


def requested(builder: PlanBuilder) -> list[Attribution]:
    """Each rule counts, even where several asked for the same write or none is needed."""
    deeds = [Attribution("comment", rule=match.rule.id) for match in builder.speakers]
    deeds += [Attribution("label", label.casefold(), rule) for rule, label in builder.already_on]
    for request in (request for request in builder.requests if request.rule_id):
        action = request.action
        labels = action.labels if isinstance(action, AddLabels) else [""]
        deeds += [Attribution(action.name, label.casefold(), request.rule_id) for label in labels]
    return list(dict.fromkeys(deeds))


def undone(builder: PlanBuilder) -> Iterator[Attribution]:
    """One without a rule stands for every rule's. Removing a status label is no complaint."""
    event, rules = builder.event, builder.context.rules
    if event.by_bot:
        return
    if event.kind == "unlabel" and not rules.is_status(event.label):
        yield Attribution("label", event.label.casefold())
    if event.kind == "reopen":
        yield Attribution("close")
    if event.kind == "delete_comment" and event.writer.bot and (marker := read_marker(event.body)):
        yield from (Attribution("comment", rule=rule) for rule in marker.rules)
    if builder.has_muted:
        yield Attribution("comment")
    commanded = [request.action for request in builder.requests if request.is_commanded]
    removed = [action.label for action in commanded if isinstance(action, RemoveLabel)]
    added = [name for each in commanded if isinstance(each, AddLabels) for name in each.labels]
    for label in removed:
        if label not in added and not rules.is_status(label):
            yield Attribution("label", label.casefold())
