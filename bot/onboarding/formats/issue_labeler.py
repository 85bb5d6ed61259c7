"""github/issue-labeler: a label is set if all its JavaScript patterns match the opening post."""

import re
from datetime import UTC, datetime
from typing import Any

from bot.onboarding import foreign_yaml
from bot.onboarding.foreign_regex import NEVER, to_re2
from bot.onboarding.foreign_yaml import Unusable
from bot.onboarding.translation import KINDS, Translation, exact, only, scope_of
from bot.onboarding.workflows import EVENTS_OF, Step
from bot.onboarding.writing import Yaml, literal, one_or_many, slug

USES = "github/issue-labeler"

_LITERAL = re.compile(r"/(.+)/(.*)")
_TRIGGERS = {"opened": "open", "edited": "open", "reopened": "reopen", "closed": "close"}


def translate(step: Step, result: Translation) -> str:
    """Returns the config's name."""
    if not (name := step.inputs.text("configuration-path")):
        raise Unusable("`configuration-path` is missing")
    if _is_on(step, "enable-versioned-regex"):
        raise Unusable("it picks its config by a version in each issue")
    actions = {
        kind: [a for a in _TRIGGERS if any(step.runs_on(event, a) for event in EVENTS_OF[kind])]
        for kind in KINDS
    }
    if not (kinds := [kind for kind in KINDS if actions[kind]]):
        raise Unusable("it does not run when an issue is opened, edited, closed or reopened")
    _check_start(step, [action for kind in kinds for action in actions[kind]])
    path = step.config(result.root, name)
    file, on = result.name(path), list(dict.fromkeys(_TRIGGERS[a] for a in actions[kinds[0]]))
    result.differs(
        "Labels by pattern are also set when an edit makes the pattern match, and each is set once."
    )
    if _is_on(step, "include-title") and _is_on(step, "include-body", "1"):
        result.differs("A label's pattern no longer matches from the title on into the body.")
    removes = _is_on(step, "sync-labels") or (step.major is not None and step.major < 3)
    with result.trying(file, "the file", scope_of(kinds)):
        for label, patterns in foreign_yaml.load(path).items():
            with result.trying(file, f"`{label}`", scope_of(kinds)):
                matches = _condition(step, patterns)
                rule = {
                    "id": f"label-{slug(label)}",
                    "on": one_or_many(on),
                    "when": only(kinds) | matches,
                }
                result.add(file, "issue-labeler", rule | {"then": {"label": literal(label)}})
                if removes and matches:
                    rule |= {
                        "id": f"unlabel-{slug(label)}",
                        "when": only(kinds) | {"label": exact(label)},
                    }
                    rule |= {
                        "once": "event",
                        "unless": matches,
                        "then": {"unlabel": literal(label)},
                    }
                    result.add(file, "issue-labeler, for a label that no longer fits", rule)
    return file


def _is_on(step: Step, name: str, default: str = "0") -> bool:
    """It reads a number, so `true` is off."""
    return re.match(r"0*1(?!\d)", step.inputs.text(name, default=default)) is not None


def _check_start(step: Step, actions: list[str]) -> None:
    """Every issue that is opened from now on is after a past `not-before`."""
    try:
        start = datetime.fromisoformat(step.inputs.text("not-before"))
    except ValueError:
        return  # it ignores such a date too
    if set(actions) != {"opened"} or start.replace(tzinfo=start.tzinfo or UTC) > datetime.now(UTC):
        raise Unusable(
            "no condition tests when an issue was opened; remove `not-before` to go without"
        )


def _condition(step: Step, patterns: Any) -> Yaml:
    listed = patterns if isinstance(patterns, list) else [patterns]
    if not all(isinstance(pattern, str) and pattern for pattern in listed):
        raise Unusable("issue-labeler itself would fail on this value")
    parts = [_one(step, pattern) for pattern in listed]
    return {"all": parts} if len(parts) > 1 else next(iter(parts), {})


def _one(step: Step, written: str) -> Yaml:
    pattern, flags = found.groups() if (found := _LITERAL.fullmatch(written)) else (written, "")
    if set(flags) - set("dgimsuy"):
        raise Unusable(f"issue-labeler would take {flags!r} in {written} for flags, and fail")
    has_title, has_body = _is_on(step, "include-title"), _is_on(step, "include-body", "1")
    # It searches the title, an empty line and the body as one text. So the title has no end, and
    # after a title the body has no start.
    in_title = to_re2(pattern, "javascript", flags, end=NEVER)
    in_body = to_re2(pattern, "javascript", flags, start=NEVER if has_title else r"\A")
    if has_title and has_body and in_title != in_body:
        return {"any": [{"regex": in_title, "in": "title"}, {"regex": in_body, "in": "raw"}]}
    if not (has_title or has_body):
        raise Unusable("it reads neither the title nor the body")
    places = [place for place, is_read in (("title", has_title), ("raw", has_body)) if is_read]
    return {"regex": in_body if has_body else in_title, "in": one_or_many(places)}
