"""The steps of a checkout's workflows, with their inputs and the events on which they run."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bot.model import DAY
from bot.onboarding import expressions, foreign_yaml
from bot.onboarding.expressions import Value
from bot.onboarding.foreign_yaml import Unusable, as_list, as_mapping, as_names, as_text, is_true

EVENTS_OF = {
    "issue": ("issues",),
    "pull_request": ("pull_request", "pull_request_target"),
    "discussion": ("discussion",),
}

PERMISSIONS = {"issue": "issues", "pull_request": "pull-requests", "discussion": "discussions"}

_COMMIT = re.compile(r"@[0-9a-f]{7,40}$")
_VERSION_COMMENT = re.compile(
    r"""([\w./-]+@[0-9a-f]{7,40})["']? +#[^\n]*?\bv?(\d{1,2})(?:\.\d+)*\b"""
)
_OWN_TOKEN = re.compile(r"secrets\.github_token|github\.token", re.IGNORECASE)
_VARIABLE = re.compile(r"\$\{\{\s*env\.(\w+)\s*\}\}")
_USUAL_TYPES = ("opened", "synchronize", "reopened")  # for a pull request event without `types`


@dataclass(frozen=True, slots=True)
class Inputs:
    """A step's `with`, or an App's config. Names are in lower case, as the runner ignores case."""

    values: dict[str, Any]

    @classmethod
    def of(cls, mapping: Any) -> "Inputs":
        return cls({key.lower(): value for key, value in as_mapping(mapping).items()})

    def has(self, name: str) -> bool:
        return name in self.values

    def text(self, *names: str, default: str = "") -> str:
        """The first of these that is not empty."""
        for name in names:
            if not isinstance(value := self.values.get(name, ""), str):
                raise Unusable(f"`{name}` is not a text")
            if "${{" in value:
                raise Unusable(f"`{name}` is computed when the workflow runs")
            if text := as_text(value):
                return text
        return default

    def names(self, *names: str) -> list[str]:
        return as_names(self.text(*names))

    def flag(self, *names: str, default: bool = False) -> bool:
        return is_true(self.text(*names, default=str(default)))

    def days(self, *names: str, default: float) -> float:
        """In seconds."""
        text = self.text(*names, default=str(default))
        if not re.fullmatch(r"-?\d{1,9}(\.\d*)?|-?\.\d+", text):
            raise Unusable(f"{text!r} is not a number of days")
        return round(float(text) * DAY)


@dataclass(frozen=True, slots=True)
class Step:
    file: str
    name: str
    uses: str  # in lower case, without the version
    major: int | None  # of that version, unless it is a commit
    inputs: Inputs
    events: dict[str, Any]
    conditions: list[str]
    keys: dict[str, Any]  # the step as it is written
    job: dict[str, Any]  # with the workflow's keys that the job does not override

    @property
    def is_followup(self) -> bool:
        is_named = "followup" in self.uses.partition("/")[2]
        is_in_its_file = Path(self.file).stem == "followup" and not self.uses.startswith("actions/")
        is_run = "followup run" in as_text(self.keys.get("run"))
        return is_named or is_run or (is_in_its_file and bool(self.uses))

    @property
    def is_unknown_commit(self) -> bool:
        return self.major is None and bool(_COMMIT.search(as_text(self.keys.get("uses"))))

    @property
    def unknown_version(self) -> str:
        return f"no comment such as `# v9` tells which version of {self.uses} the commit is"

    def grants(self, permission: str, level: str) -> bool | None:
        """`None` if that depends on the repository's settings, or on a token of its own."""
        tokens = (str(value) for name, value in self.inputs.values.items() if "token" in name)
        granted = self.job.get("permissions")
        if granted is None or not all(map(_OWN_TOKEN.search, tokens)):
            return None
        if isinstance(granted, dict):
            return granted.get(permission) in ("write", level)
        return granted in ("write-all", f"{level}-all")

    def check_may_write(self, kind: str) -> None:
        if self.grants(PERMISSIONS[kind], "write") is False:
            raise Unusable(f"its job lacks `{PERMISSIONS[kind]}: write`, so it does nothing there")

    def listens_to(self, event: str, action: str) -> bool:
        if event not in self.events:
            return False
        types = as_list(as_mapping(self.events[event]).get("types"))
        return action in (types or (_USUAL_TYPES if event.startswith("pull") else [action]))

    def runs_on(self, event: str, action: str, known: dict[str, Value] | None = None) -> bool:
        """Raises `Unusable` if that depends on more than is known."""
        context = {"github.event_name": event, "github.event.action": action} | (known or {})
        if event in ("issues", "discussion") or event.startswith("pull"):
            context["github.event.pull_request"] = event.startswith("pull")
            context["github.event.issue.pull_request"] = False
        verdicts = {text: expressions.holds(text, context) for text in self.conditions}
        if not self.listens_to(event, action) or False in verdicts.values():
            return False
        for text, verdict in verdicts.items():
            if verdict is None:
                raise Unusable(f"its condition cannot be translated: {' '.join(text.split())}")
        return True

    def check_scheduled(self) -> None:
        """Raises `Unusable` unless the step runs regularly, whatever the thread."""
        if not self.runs_on("schedule", "") and not self.runs_on("workflow_call", ""):
            raise Unusable("it does not run on a schedule")

    def config(self, root: Path, path: str) -> Path:
        if ".." in Path(path).parts or Path(path).is_absolute():
            raise Unusable(f"{path} is outside the repository")
        return root / path


def steps_in(path: Path, file: str) -> Iterator[Step]:
    """`file` is the workflow's name for the user. Raises `Unusable`."""
    content = foreign_yaml.read_bytes(path)
    workflow = foreign_yaml.parse(content)
    pinned = dict(
        _VERSION_COMMENT.findall(content.decode(json.detect_encoding(content), "replace"))
    )
    on = workflow.get("on")
    events = on if isinstance(on, dict) else dict.fromkeys(as_names(on))
    for job_id, job in as_mapping(workflow.get("jobs")).items():
        job = as_mapping(job)  # noqa: PLW2901
        # A job that calls another workflow is taken as its own step.
        for step in map(as_mapping, as_list(job.get("steps")) or [job]):
            uses, _, version = as_text(step.get("uses")).partition("@")
            major = re.fullmatch(r"v?(\d{1,2})(\.\d+)*", pinned.get(f"{uses}@{version}", version))
            variables = {
                k: v
                for part in (workflow, job, step)
                for k, v in as_mapping(part.get("env")).items()
            }
            conditions = (as_text(part.get("if")) for part in (job, step))
            yield Step(
                file,
                as_text(step.get("name")) or uses or job_id,
                uses.lower(),
                int(major[1]) if major else None,
                Inputs.of(_with_variables(as_mapping(step.get("with")), variables)),
                events,
                list(dict.fromkeys(filter(None, conditions))),
                step,
                workflow | job,
            )


def _with_variables(inputs: dict[str, Any], variables: dict[str, Any]) -> dict[str, Any]:
    def value(found: re.Match[str]) -> str:
        return as_text(variables.get(found[1])) or found[0]

    return {k: _VARIABLE.sub(value, v) if isinstance(v, str) else v for k, v in inputs.items()}
