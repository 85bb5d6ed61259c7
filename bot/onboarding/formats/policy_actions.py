"""The actions of Microsoft's Policy Service."""

import re
from typing import Any

from bot.onboarding.foreign_yaml import Unusable, as_mapping, as_names, as_text, is_true
from bot.onboarding.formats.policy_conditions import named
from bot.onboarding.translation import exact
from bot.onboarding.writing import Yaml, literal

_PLACEHOLDER = re.compile(r"@?\$\{(\w+)\}")
_PLACEHOLDERS = {
    "issueAuthor": "@{{ reporter }}",
    "contextualAuthor": "@{{ author }}",
    "assignees": "{% for login in assignees %}@{{ login }} {% endfor %}",
    "label": "{{ label }}",
    "number": "{{ number }}",
}
_PLAIN: dict[str, Yaml] = {
    "closeIssue": {"close": ["completed"]},
    "reopenIssue": {"reopen": ["yes"]},
    "lockIssue": {"lock": ["yes"]},
}


def action_of(item: Any) -> Yaml:
    """Keys of `then`, each with a list."""
    name, details = named(item)
    details = as_mapping(details)
    label = as_text(details.get("label"))
    if name == "addLabel" and label:
        return {"label": [literal(label)]}
    if name == "removeLabel" and label:
        return {"unlabel": [literal(exact(label))]}
    if name == "addReply":
        return {"reply": [_reply(as_text(details.get("reply")))]}
    if name == "assignTo":
        logins = as_names(details.get("user")) + as_names(details.get("users"))
        if is_true(details.get("author")):
            logins.append("{{ reporter }}")
        if logins:
            return {"assign": logins}
    if name == "mentionUsers" and (logins := as_names(details.get("mentionees"))):
        mentions = " ".join(f"@{login}" for login in logins)
        template = as_text(details.get("replyTemplate")) or mentions
        reply = {"reply": [_reply(re.sub(r"@?\$\{mentionees\}", lambda _: mentions, template))]}
        return reply | ({"assign": logins} if is_true(details.get("assignMentionees")) else {})
    if name in _PLAIN and details:
        raise Unusable(f"the meaning of `{next(iter(details))}` under `{name}` is not known")
    if name in _PLAIN:
        return _PLAIN[name]
    raise Unusable(f"Followup has no action like `{name}`")


def _reply(text: str) -> str:
    def filled(placeholder: re.Match[str]) -> str:
        if placeholder[1] not in _PLACEHOLDERS:
            raise Unusable(f"no variable stands for {placeholder[0]}")
        return _PLACEHOLDERS[placeholder[1]]

    return _PLACEHOLDER.sub(filled, literal(text))
