"""Add and remove labels, and keep off those that a person removed."""

from collections.abc import Iterable

from msgspec.structs import replace

from bot.engine import policy, wording
from bot.engine.builder import Match, PlanBuilder, Request
from bot.model import Label, Person, RuleState
from bot.model.actions import Action, AddLabels, RemoveLabel
from bot.model.queries import ExistingLabels
from bot.rules.effects import RequestedLabel


def resolve_names(builder: PlanBuilder, match: Match) -> None:
    """Replace the names and globs that the rule asks for with real labels.

    A label that a user named must exist. A command that names a wrong one gets a reply.
    """
    requested = match.requested
    named = tuple(r.name for r in requested.labels + requested.unlabels if r.from_user)
    existing = builder.context.get(ExistingLabels(named)) if named else {}
    unknown = [name for name in dict.fromkeys(named) if name not in existing]
    requested.labels = [
        RequestedLabel(existing[r.name]) if r.from_user else r
        for r in requested.labels
        if not r.from_user or r.name in existing
    ]
    barred = [r.name for r in requested.labels if match.is_command and _is_barred(builder, r.name)]
    if requested.user_picks_labels and (unknown or barred or not requested.labels):
        requested.unlabels = []  # a typo in a command that replaces all labels must remove none
    if match.is_command and (unknown or barred):
        requested.paragraphs.append(wording.labels_refused(unknown, barred))
    if requested.unlabels:
        thread = builder.context.thread_now()
        if match.event.actor.this_app:  # it also sees the labels that this event is about to set
            thread = thread.with_labels(match.event.thread.labels)
        requested.unlabels = [
            RequestedLabel(label)
            for label in thread.labels
            if any(unlabel.names(label) for unlabel in requested.unlabels)
        ]


def _is_barred(builder: PlanBuilder, label: Label) -> bool:
    overruled = policy.is_overruled(
        builder, AddLabels((label,), builder.context.rules.is_status(label))
    )
    return overruled and label not in builder.context.thread_now().labels


def request_changes(builder: PlanBuilder, match: Match) -> None:
    """A command is a person's decision, so other rules do not put back a label that it removed."""
    requested, dismissed = match.requested, builder.memory.removed_by_command
    for label in (r.name for r in requested.unlabels):
        if match.event.actor.this_app:  # a label of this same event may have triggered the rule
            builder.cancel(AddLabels((label,)))
        builder.request(RemoveLabel(label), match)
        if match.is_command and not builder.context.rules.is_status(label):
            dismissed.add(label)
    for label in (r.name for r in requested.labels):
        if match.is_command:
            dismissed.discard(label)
        # The event's labels save a lookup, unless a command or a removal may have outdated them.
        may_be_off = (
            label not in builder.event.thread.labels
            or requested.unlabels
            or match.event.actor.this_app
        )
        if label in dismissed:
            builder.note(f"label {label}: left out, because a person has decided otherwise")
        elif may_be_off or match.is_command:
            is_announced = bool(match.rule.wait and requested.paragraphs)
            builder.request(AddLabels((label,), are_announced=is_announced), match)
        else:
            builder.already_on.append((match.rule.id, label))


def note_removal(builder: PlanBuilder, label: Label, by: Person) -> None:
    """A person's removal is a verdict on the label, unless it is a status."""
    if not (by.bot or builder.context.rules.is_status(label)):
        builder.memory.removed_by_person.add(label)
    forget(builder.memory, label)


def remember_added(memory: RuleState, labels: Iterable[Label], request: Request) -> None:
    for label in labels:
        forget(memory, label)
        memory.labelled[label] = request.rule_id
        if request.is_commanded:
            memory.commanded.add(label)


def forget(memory: RuleState, label: Label) -> None:
    memory.labelled.pop(label, None)
    memory.commanded.discard(label)


def merged(actions: list[Action]) -> list[Action]:
    """The actions, with the labels that can be added together in one request."""
    result: list[Action] = []
    for action in actions:
        for position, earlier in enumerate(result):
            if (
                isinstance(action, AddLabels)
                and isinstance(earlier, AddLabels)
                and replace(action, labels=earlier.labels) == earlier
            ):
                result[position] = replace(earlier, labels=earlier.labels + action.labels)
                break
        else:
            result.append(action)
    return result
