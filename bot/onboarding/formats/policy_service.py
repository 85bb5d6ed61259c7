"""Microsoft's Policy Service. Its format is inferred from public configs, as it has no manual.

A task's conditions are worked out for each kind of event. The events that leave the same
conditions become one rule.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from bot.model import DAY, HOUR
from bot.onboarding import foreign_yaml
from bot.onboarding.foreign_yaml import Unusable, as_list, as_mapping, as_text, is_true
from bot.onboarding.formats.policy_actions import action_of
from bot.onboarding.formats.policy_conditions import Condition, Happening, all_of
from bot.onboarding.translation import KINDS, Scope, Translation, exact, only, scope_of
from bot.onboarding.workflows import Inputs
from bot.onboarding.writing import Yaml, distinct, duration, one_or_many, slug

FOLDER = ".github/policies"

_PAYLOADS = {"issue": "issues", "pull_request": "pull_request"}
_TRIGGERS = {"opened": "open", "closed": "close", "reopened": "reopen", "created": "comment"}
_ANY_LABEL = "*"
_BY_A_PERSON = {"any": [{"author": "reporter"}, {"role": "triage"}]}


@dataclass(frozen=True, slots=True)
class _Task:
    file: str
    name: str
    conditions: list[Any]
    actions: list[Any]
    follows_own_labels: bool = False


def translate_folder(result: Translation) -> None:
    policies: dict[str, Yaml] = {}
    for path in foreign_yaml.yaml_files(result.root / FOLDER):
        with result.trying(result.name(path), "the file", "unknown"):
            policies[result.name(path)] = _settings(path)
    tasks = {file: list(_tasks(file, settings)) for file, settings in policies.items()}
    result.follows_own_labels = any(t.follows_own_labels for each in tasks.values() for t in each)
    not_removed: set[tuple[str, Scope]] = set()  # labels that an untranslated task takes off
    for file, settings in policies.items():
        count = len(result.drafts)
        for number, search in enumerate(as_list(settings.get("scheduledSearches")), 1):
            _translate_search(file, _name(search, f"search {number}"), as_mapping(search), result)
        for task in tasks[file]:
            skipped = len(result.skipped)
            with result.trying(file, f"`{task.name}`", _scope(task)):
                _translate_task(task, result)
            added = islice(reversed(result.skipped), len(result.skipped) - skipped)
            lost = [each.scope for each in added if not each.what.startswith("one action")]
            removed = _values_of(task.actions, ("removeLabel",), "label")
            not_removed |= {(label, scope) for label in removed for scope in lost}
        if len(result.drafts) > count:
            result.replaced[file] = []
    for label, scope in sorted(not_removed):
        for draft in (draft for draft in result.drafts if draft.file in policies):
            when = draft.rule.get("when", {})
            if draft.is_drastic and repr(label) in str(when) and when.get("kind", scope) == scope:
                result.hold_back(draft, f"a task that takes “{label}” off is not translated")


def _settings(path: Path) -> Yaml:
    policy = foreign_yaml.load(path)
    settings = as_mapping(policy.get("configuration")).get("resourceManagementConfiguration")
    if not isinstance(settings, dict):
        raise Unusable("it is not a policy for issues")
    if is_true(policy.get("disabled")) or policy.get("where") not in (None, "", "null", []):
        raise Unusable("it is disabled, or limited by `where`")
    return settings


def _tasks(file: str, settings: Yaml) -> Iterator[_Task]:
    for number, task in enumerate(map(as_mapping, as_list(settings.get("eventResponderTasks"))), 1):
        follows_own_labels = is_true(task.get("triggerOnOwnActions"))
        outer = _Task(file, _name(task, f"task {number}"), [], [], follows_own_labels)
        yield from _flattened(outer, task)


def _name(task: Any, default: str) -> str:
    return " ".join(as_text(as_mapping(task).get("description")).split())[:90] or default


def _flattened(outer: _Task, task: Yaml) -> Iterator[_Task]:
    """A nested `if` becomes a task of its own, with the conditions around it."""
    conditions = outer.conditions + as_list(task.get("if"))
    items = as_list(task.get("then"))
    nested = [item for item in items if isinstance(item, dict) and "if" in item]
    actions = [item for item in items if item not in nested]
    if "else" in task:
        actions.append("else")  # so that it is listed as left out
    own = _Task(outer.file, outer.name, conditions, actions, outer.follows_own_labels)
    if actions:
        yield own
    for inner in nested:
        yield from _flattened(own, inner)


def _values_of(tree: Any, names: tuple[str, ...], key: str) -> Iterator[str]:
    """The `key` of each item with one of these names, at any depth."""
    children = tree.items() if isinstance(tree, dict) else enumerate(as_list(tree, texts=False))
    for name, child in children:
        if name in names:
            yield as_text(as_mapping(child).get(key))
        yield from _values_of(child, names, key)


def _happenings(task: _Task, kind: str) -> list[Happening]:
    labels = [*dict.fromkeys(_values_of(task.conditions, ("labelAdded", "labelRemoved"), "label"))]
    plain = [
        Happening(kind, _PAYLOADS[kind], action)
        for action in ("opened", "closed", "reopened", "edited")
    ]
    comments = [Happening(kind, "issue_comment", action) for action in ("created", "edited")]
    changes = [
        Happening(kind, _PAYLOADS[kind], action, label)
        for action in ("labeled", "unlabeled")
        for label in (*labels, _ANY_LABEL)
    ]
    return plain + comments + changes


def _may_hold(task: _Task, happening: Happening) -> bool:
    try:
        return all_of(task.conditions, happening) is not False
    except Unusable:
        return True


def _unseen(task: _Task, kind: str) -> list[str]:
    """The actions that the task names and responds to, but that rules do not see."""
    seen = {*_TRIGGERS, "edited", "labeled", "unlabeled", ""}
    named = {action.lower() for action in _values_of(task.conditions, ("isAction",), "action")}
    return [a for a in sorted(named - seen) if _may_hold(task, Happening(kind, _PAYLOADS[kind], a))]


def _scope(task: _Task) -> Scope:
    on_issues = any(_may_hold(task, happening) for happening in _happenings(task, "issue"))
    return "issue" if on_issues or _unseen(task, "issue") else "pull_request"


def _translate_task(task: _Task, result: Translation) -> None:
    groups: list[tuple[Condition, list[Any], list[str]]] = []  # with their triggers and kinds
    for kind in KINDS:
        for condition, triggers in _by_condition(task, kind, result):
            alike = next((g for g in groups if g[:2] == (condition, triggers)), None)
            if alike:
                alike[2].append(kind)
            else:
                groups.append((condition, triggers, [kind]))
    if not groups:
        raise Unusable("it responds only to events that rules do not see")
    for kind in KINDS:
        if unseen := _unseen(task, kind):
            what = f"`{task.name}`, when {' or '.join(unseen)}"
            result.skip(task.file, what, "rules do not see that event", kind)
    then = _then(task, _scope(task), result)
    # With `labels_from: self`, a rule that is not to follow the App's own labels must say so.
    is_guarded = result.follows_own_labels and not task.follows_own_labels
    for condition, triggers, kinds in groups:
        when = only(kinds) | (condition if isinstance(condition, dict) else {})
        by_label = [trigger for trigger in triggers if is_guarded and isinstance(trigger, dict)]
        guarded = when | {"all": [*when.get("all", ()), _BY_A_PERSON]}
        for on, holds in (([t for t in triggers if t not in by_label], when), (by_label, guarded)):
            if on:
                rule = {"id": _id(then), "on": one_or_many(on), "once": "event"} | _split(holds)
                result.add(task.file, f"Policy Service, `{task.name}`", rule | {"then": then})


def _by_condition(
    task: _Task, kind: str, result: Translation
) -> Iterator[tuple[Condition, list[Any]]]:
    left = {each: all_of(task.conditions, each) for each in _happenings(task, kind)}
    conditions = [condition for condition in left.values() if condition is not False]
    for condition in distinct(conditions):
        group = [happening for happening in left if left[happening] == condition]
        triggers = _triggers(group, list(left))
        if edits := sum(each.action == "edited" for each in group):  # of the opening, or a comment
            triggers += _edit_trigger(task, kind, result) if edits == 1 else ["edit"]
        if triggers:
            yield condition, triggers


def _edit_trigger(task: _Task, kind: str, result: Translation) -> list[str]:
    """`on: edit` is for the opening post and comments alike, and the task is for just one.

    Taking a label off too often does little harm, while missing an edit could close on an answer.
    """
    keys = _then(task, _scope(task), result).keys()
    if keys & {"unlabel", "reopen"} and keys <= {"unlabel", "reopen", "label"}:
        result.differs("What takes a label off after an edit does so for any post's edit.")
        return ["edit"]
    why = "`on: edit` cannot tell the opening post from a comment"
    result.skip(task.file, f"`{task.name}`, when edited", why, scope_of([kind]))
    return []


def _triggers(group: list[Happening], every: list[Happening]) -> list[Any]:
    triggers: list[Any] = [_TRIGGERS[each.action] for each in group if each.action in _TRIGGERS]
    for action, key in (("labeled", "label"), ("unlabeled", "unlabel")):
        labels = [each.label for each in group if each.action == action]
        if not labels:
            continue
        if _ANY_LABEL not in labels:
            triggers.append({key: one_or_many([exact(label) for label in labels])})
        elif len(labels) == sum(each.action == action for each in every):
            triggers.append({key: _ANY_LABEL})
        else:
            raise Unusable("a rule cannot respond to all labels but one")
    return triggers


def _translate_search(file: str, name: str, search: Yaml, result: Translation) -> None:
    filters = as_list(search.get("filters"))
    waits = [item for item in filters if isinstance(item, dict) and "noActivitySince" in item]
    task = _Task(file, name, [f for f in filters if f not in waits], as_list(search.get("actions")))
    kinds = [kind for kind in KINDS if _may_hold(task, Happening(kind))]
    with result.trying(file, f"`{name}`", scope_of(kinds)):
        if not kinds:
            raise Unusable("no thread fits its filters")
        days = [Inputs.of(wait["noActivitySince"]).days("days", default=0) for wait in waits]
        if not any(days):
            result.differs(
                "A scheduled search without `noActivitySince` waits until the thread has been "
                "idle for an hour, or a day if it ran daily."
            )
        usual = HOUR if "hourly" in str(search.get("frequencies")) else DAY
        then = _then(task, scope_of(kinds), result)
        rule = {"id": _id(then), "on": {"idle": duration(max(days, default=0) or usual)}}
        conditions = {kind: all_of(task.conditions, Happening(kind)) for kind in kinds}
        are_alike = conditions[kinds[0]] == conditions[kinds[-1]]
        for group in [kinds] if are_alike else [[kind] for kind in kinds]:
            condition = conditions[group[0]]
            when = only(group) | (condition if isinstance(condition, dict) else {})
            when.setdefault("state", ["open", "closed"])
            result.add(file, f"Policy Service, `{name}`", rule | _split(when) | {"then": then})


def _then(task: _Task, scope: Scope, result: Translation) -> Yaml:
    """An action that cannot be translated is listed, and the others are kept."""
    then: dict[str, list[str]] = {}
    problems = []
    for item in task.actions:
        try:
            for key, values in action_of(item).items():
                then[key] = list(dict.fromkeys([*then.get(key, ()), *values]))
        except Unusable as error:
            if "addReply" in str(item) or "mentionUsers" in str(item):
                raise  # the rest would happen without its explanation
            problems.append(str(error))
    if problems and not then:
        raise Unusable(problems[0])
    for problem in problems:
        result.skip(task.file, f"one action of `{task.name}`", problem, scope)
    result.statuses(*then.get("label", ()))
    return {key: one_or_many(values) for key, values in then.items()}


def _split(when: Yaml) -> Yaml:
    """A rule has a key of its own for exceptions. There, the `in` beside them does not apply."""
    unless = when.get("unless", {})
    return {
        "when": {key: value for key, value in when.items() if key != "unless"},
        "unless": unless["any"] if unless.keys() == {"any"} else unless,
    }


def _id(then: Yaml) -> str:
    key = next(key for key in ("close", "reopen", "label", "unlabel", *then) if key in then)
    subject = slug(as_list(then[key])[0]) if key.endswith("label") else ""
    return f"{key}-{subject}" if subject else key
