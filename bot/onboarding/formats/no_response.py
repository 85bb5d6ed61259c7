"""no-response, the App and the Action: close an issue whose reporter has not answered a label."""

from pathlib import Path
from typing import Any

from bot.model import DAY, MINUTE
from bot.onboarding import foreign_yaml
from bot.onboarding.translation import Translation, exact
from bot.onboarding.workflows import Inputs, Step
from bot.onboarding.writing import duration, literal

USES = "lee-dohm/no-response"
CONFIG = ".github/no-response.yml"
DEFAULT_LABEL = "more-information-needed"

_DEFAULT_COMMENT = (
    "Closing, as we have not heard back and cannot go on without the details that we asked for. "
    "Reply here with them and this reopens."
)


def translate(step: Step, result: Translation) -> None:
    step.check_scheduled()
    inputs = step.inputs
    label = inputs.text("responserequiredlabel", default=DEFAULT_LABEL)
    wait = inputs.days("daysuntilclose", default=14) // DAY * DAY
    comment = inputs.text("closecomment", default=_DEFAULT_COMMENT)
    answer: Any = {
        "github.event.comment.user.id": "reporter",
        "github.event.issue.user.id": "reporter",
        "github.event.comment.user.login": "reporter",
        "github.event.issue.user.login": "reporter",
        "github.event.issue.labels.*.name": f"{label}\n",
        "github.event.issue.pull_request": False,
    }
    _add(result, step.file, label, wait, comment)
    if step.runs_on("issue_comment", "created", answer):
        _add_answered(result, step.file, label)


def translate_config(path: Path, result: Translation) -> None:
    file = result.name(path)
    with result.trying(file, "the file", "issue"):
        inputs = Inputs.of(foreign_yaml.load(path))
        label = inputs.text("responserequiredlabel", default=DEFAULT_LABEL)
        comment = inputs.text("closecomment") if inputs.has("closecomment") else _DEFAULT_COMMENT
        mode = "" if inputs.flag("perform", default=True) else "shadow"
        _add(result, file, label, inputs.days("daysuntilclose", default=14), comment, mode)
        _add_answered(result, file, label, mode)


def _add(
    result: Translation, file: str, label: str, wait: float, comment: str, mode: str = ""
) -> None:
    reply = {"reply": literal(comment)} if comment.lower() not in ("", "false") else {}
    rule = {
        "id": "no-response",
        "mode": mode,
        "on": {"label": exact(label)},
        "after": duration(max(wait, MINUTE)),
        "when": {"kind": "issue", "state": "open"},
        "then": reply | {"close": "completed"},
    }
    result.add(file, "no-response", rule)
    result.statuses(label)


def _add_answered(result: Translation, file: str, label: str, mode: str = "") -> None:
    rule = {
        "id": "responded",
        "mode": mode,
        "on": "comment",
        "once": "event",
        "when": {"author": "reporter", "label": label},
        "then": {"unlabel": literal(label), "reopen": "yes"},
    }
    result.add(file, "no-response", rule)
