"""What a workflow's job is told by its environment."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from bot.endpoint import Endpoint
from bot.environment import Environment, SettingsError
from bot.github import webhooks
from bot.model import Event, Repository

_SWEEPS = ("schedule", "workflow_dispatch")
_THREAD_EVENTS = (
    "issues",
    "issue_comment",
    "pull_request",
    "pull_request_target",
    "pull_request_review",
    "discussion",
    "discussion_comment",
)


@dataclass(frozen=True, slots=True)
class Job:
    token: str = field(repr=False)
    repository: Repository
    api_url: str
    event_name: str
    event: Event | None  # if it is about a thread, and rules can see it
    run_attempt: str  # blank outside Actions
    dry_run: bool
    pacing: bool
    settle_seconds: float
    former_login: str
    default_rules: Path | None  # what `extends: default` means here
    workspace: Path | None
    summary: Path | None
    outputs: Path | None
    cache: Path
    llm: Endpoint | None

    @property
    def is_sweep(self) -> bool:
        return self.event_name in _SWEEPS

    @classmethod
    def read(cls, env: Environment, *, dry_run: bool) -> "Job":
        """Raises `SettingsError` with a line for each variable that is missing."""
        dry_run = dry_run or env.switch("FOLLOWUP_DRY_RUN", "off")
        name = env.get("GITHUB_EVENT_NAME", "schedule" if dry_run else "")
        repository, payload = env.get("GITHUB_REPOSITORY"), env.get("GITHUB_EVENT_PATH")
        problems = []
        if not env.get("GITHUB_TOKEN"):
            problems.append("set GITHUB_TOKEN to the workflow's token, or for --dry-run your own")
        if not re.fullmatch(r"[\w-]+/[\w.-]+", repository):
            problems.append("set GITHUB_REPOSITORY to OWNER/REPO")
        if not name:
            problems.append("set GITHUB_EVENT_NAME, or preview a sweep with --dry-run")
        if name in _THREAD_EVENTS and not payload:
            problems.append("set GITHUB_EVENT_PATH to the file with the event's payload")
        if problems:
            raise SettingsError("\n".join(problems))

        def path(variable: str) -> Path | None:
            return Path(env.get(variable)) if env.get(variable) else None

        return cls(
            token=env.get("GITHUB_TOKEN"),
            repository=Repository(0, repository),
            api_url=env.api_url,
            event_name=name,
            event=_read_event(name, Path(payload)) if name in _THREAD_EVENTS else None,
            run_attempt=env.get("GITHUB_RUN_ATTEMPT"),
            dry_run=dry_run,
            pacing=env.switch("FOLLOWUP_PACING", "on"),
            settle_seconds=env.number("FOLLOWUP_SETTLE_SECONDS", 30, 3600),
            former_login=env.former_login,
            default_rules=path("FOLLOWUP_RULES"),
            workspace=path("GITHUB_WORKSPACE"),
            outputs=path("GITHUB_OUTPUT"),
            cache=env.cache,
            llm=Endpoint.read(env),
            summary=path("GITHUB_STEP_SUMMARY"),
        )


def _read_event(name: str, payload: Path) -> Event | None:
    try:
        return webhooks.parse_for_workflow(name, payload.read_bytes())
    except webhooks.Malformed as error:
        raise SettingsError(f"{payload}: not the payload of a {name} event: {error}") from None
