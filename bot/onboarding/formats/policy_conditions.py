"""The conditions of Microsoft's Policy Service, for one kind of event at a time."""

from dataclasses import dataclass
from typing import Any

from bot.onboarding.foreign_regex import to_re2
from bot.onboarding.foreign_yaml import Unusable, as_list, as_mapping, as_text, is_true
from bot.onboarding.translation import exact
from bot.onboarding.writing import Yaml, one_or_many

Condition = bool | Yaml
"""A rule's condition, or true or false if the kind of event decides it."""

_ONLY_WRITE: Yaml = {"role": "write", "unless": {"role": "admin"}}
_PERMISSIONS: dict[str, Yaml] = {
    "read": {"unless": {"role": "write"}},
    "write": _ONLY_WRITE,
    "admin": {"role": "admin"},
}
_MEMBERS = {"owner", "member", "collaborator"}
_PLAIN: dict[str, Yaml] = {
    "isOpen": {"state": "open"},
    "isClosed": {"state": "closed"},
    "isLabeled": {"label": "*"},
    "hasNoLabel": {"unless": {"label": "*"}},
    "isAssignedToSomeone": {"assignee": "*"},
    "isNotAssigned": {"unless": {"assignee": "*"}},
    "isPartOfAnyMilestone": {"milestone": "*"},
}


@dataclass(frozen=True, slots=True)
class Happening:
    kind: str  # of thread
    payload: str = ""  # in lower case, as is the action
    action: str = ""
    label: str = ""


def named(item: Any) -> tuple[str, Any]:
    """An item is a bare name, or a mapping from one name to its details."""
    if isinstance(item, str):
        return item, {}
    if isinstance(item, dict) and len(item) == 1:
        return next(iter(item.items()))
    raise Unusable("an item is neither a name nor a mapping with one key")


def all_of(items: list[Any], happening: Happening) -> Condition:
    parts = _parts(items, happening, decisive=False)
    if isinstance(parts, bool):
        return parts
    joined: Yaml = {}
    exceptions = [part["unless"] for part in parts if part.keys() == {"unless"}]
    for part in parts:
        if part.keys() == {"unless"}:
            continue
        # `in` applies to all that stands beside it, and `unless` is added below.
        if part.keys() & {*joined, "all", "unless"} or ("in" in part and "in" in joined):
            joined.setdefault("all", []).append(part)
        else:
            joined |= part
    return joined | ({"unless": _alternatives(exceptions)} if exceptions else {})


def _any_of(items: list[Any], happening: Happening) -> Condition:
    associations = {
        as_text(as_mapping(details).get("association")).lower(): item
        for item in items
        for name, details in [named(item)]
        if name == "activitySenderHasAssociation"
    }
    is_maintainer = associations.keys() == _MEMBERS
    others = [item for item in items if not (is_maintainer and item in associations.values())]
    parts = _parts(others, happening, decisive=True)
    if parts is True:
        return True
    parts = parts or []
    if is_maintainer:
        parts.append({"author": "maintainer"})
    if _ONLY_WRITE in parts and {"role": "admin"} in parts:
        parts = [
            {"role": "write"},
            *(p for p in parts if p not in (_ONLY_WRITE, {"role": "admin"})),
        ]
    return bool(parts) and _alternatives(parts)


def _alternatives(parts: list[Yaml]) -> Yaml:
    """Several labels, or several authors, become one list."""
    lists: dict[str, list[str]] = {"label": [], "author": []}
    others = []
    for part in parts:
        if len(part) == 1 and (key := next(iter(part))) in lists:
            lists[key] += as_list(part[key])
        else:
            others.append(part)
    others += [{key: one_or_many(values)} for key, values in lists.items() if values]
    return others[0] if len(others) == 1 else {"any": others}


def _parts(items: list[Any], happening: Happening, *, decisive: bool) -> list[Yaml] | bool:
    """An item that cannot be translated matters only if no other decides."""
    parts: list[Yaml] = []
    problem = None
    for item in items:
        try:
            part = _one(*named(item), happening)
        except Unusable as error:
            problem = problem or error
            continue
        if part is decisive:
            return decisive
        if isinstance(part, dict) and part not in parts:
            parts.append(part)
    if problem:
        raise problem
    return parts or not decisive


def _one(name: str, details: Any, happening: Happening) -> Condition:
    match name:
        case "and":
            return all_of(as_list(details), happening)
        case "or":
            return _any_of(as_list(details), happening)
        case "not":
            inner = all_of(as_list(details), happening)
            if isinstance(inner, bool):
                return not inner
            return inner["unless"] if inner.keys() == {"unless"} else {"unless": inner}
        case "payloadType":
            return as_text(details).lower() == happening.payload
        case "isIssue" | "isPullRequest":
            return (name == "isIssue") == (happening.kind == "issue")
        case "titleContains" | "bodyContains" | "commentContains":
            return _text(name, as_mapping(details), happening)
    return _PLAIN.get(name) or _with_details(name, as_mapping(details), happening)


def _with_details(name: str, details: Yaml, happening: Happening) -> Condition:
    label, user = as_text(details.get("label")), as_text(details.get("user"))
    permission = as_text(details.get("permission")).lower()
    match name:
        case "isAction":
            return as_text(details.get("action")).lower() == happening.action
        case "labelAdded" | "labelRemoved" if label:
            action = "labeled" if name == "labelAdded" else "unlabeled"
            return (happening.action, happening.label) == (action, label)
        case "hasLabel" if label:
            return {"label": exact(label)}
        case "isNotLabeledWith" if label:
            return {"unless": {"label": exact(label)}}
        case "isAssignedToUser" if user:
            return {"assignee": user}
        case "isActivitySender" if user or is_true(details.get("issueAuthor")):
            return {"author": f"@{user}" if user else "reporter"}
        case "activitySenderHasPermission" if permission in _PERMISSIONS:
            return _PERMISSIONS[permission]
    raise Unusable(f"no condition stands for `{name}`")


def _text(name: str, details: Yaml, happening: Happening) -> Condition:
    is_comment = happening.payload == "issue_comment"
    if name == "commentContains" and not is_comment:
        return False
    if name == "bodyContains" and is_comment:
        raise Unusable("a rule for comments cannot read the opening post")
    pattern, place = details.get("pattern"), "title" if name == "titleContains" else "raw"
    if not as_text(pattern):
        raise Unusable(f"`{name}` has no pattern")
    if is_true(details.get("isRegex")):
        return {"regex": to_re2(str(pattern), "dotnet"), "in": place}
    return {"contains": pattern, "in": place}
