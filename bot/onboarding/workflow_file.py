"""Write the workflow that runs Followup, and find what an existing one lacks."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from minijinja import Environment

from bot.onboarding import foreign_yaml
from bot.onboarding.foreign_yaml import Unusable, as_list, as_mapping, as_text
from bot.onboarding.workflow_needs import PULL_REQUEST_EVENT, TYPES, Needs
from bot.onboarding.workflows import Step, steps_of

WORKFLOW_PATH = ".github/workflows/followup.yml"
UNKNOWN_ACTION = "OWNER/followup@COMMIT"

_TEMPLATE = Path(__file__).parents[1] / "data/workflow.yml.jinja"
_NUMBERS = " || ".join(f"github.event.{t}.number" for t in ("issue", "pull_request", "discussion"))


def workflow_text(needs: Needs, uses: str = UNKNOWN_ACTION) -> str:
    listed = {
        event: ", ".join(name for name in types if name in needs.events[event])
        for event, types in TYPES.items()
        if needs.events.get(event)
    }
    hours = {0: "", 1: "*", 24: "4"}.get(needs.sweep_hours, f"*/{needs.sweep_hours}")
    environment = Environment(trim_blocks=True, keep_trailing_newline=True)
    return environment.render_str(
        _TEMPLATE.read_text(encoding="utf-8"),
        pull_request_types=listed.pop(PULL_REQUEST_EVENT, ""),
        events=list(listed.items()),
        hours=hours,
        permissions=sorted(needs.permissions.items()),
        group="${{ " + _NUMBERS + " || 'sweep' }}",
        conditions=list(_conditions(needs)),
        uses=uses,
    )


def _conditions(needs: Needs) -> Iterator[str]:
    yield "github.event_name == 'schedule'"
    if "pull-requests" in needs.permissions or "issue_comment" not in needs.events:
        yield "|| github.event.sender.type != 'Bot'"
    else:
        yield "|| (github.event.sender.type != 'Bot' && !github.event.issue.pull_request)"
    if apps := json.dumps(needs.followed_apps).replace("'", "''") if needs.followed_apps else "":
        yield f"|| (github.event.label && contains(fromJSON('{apps}'), github.event.sender.login))"


def followup_steps(root: Path) -> list[Step]:
    """In any of the checkout's workflows that can be read."""
    steps: list[Step] = []
    for path in foreign_yaml.yaml_files(root / ".github/workflows"):
        with suppress(Unusable):
            steps += steps_of(path.relative_to(root).as_posix(), foreign_yaml.load(path))
    return [step for step in steps if step.is_followup]


def lacking(steps: list[Step], needs: Needs) -> Iterator[str]:
    """Each is what to add. Several workflows may share the work."""
    for event, types in needs.events.items():
        wanted = [name for name in TYPES[event] if name in types]
        stand_ins = {event, event.removesuffix("_target")}
        absent = [
            t for t in wanted if not any(s.listens_to(e, t) for s in steps for e in stand_ins)
        ]
        if absent:
            yield f"the event {event}: {', '.join(absent)}"
    for name, level in sorted(needs.permissions.items()):
        if not all(_grants(step, name, level) for step in steps):
            yield f"the permission {name}: {level}"
    if needs.sweep_hours and sum(map(_runs_a_day, steps)) < 24 / needs.sweep_hours:
        yield f"a schedule that runs at least every {needs.sweep_hours} h"
    conditions = [" ".join(step.conditions).lower() for step in steps]
    for app in needs.followed_apps:
        if all("'bot'" in text and app not in text for text in conditions):
            yield f"an exception for {app} in the `if` that skips bots"


def _grants(step: Step, name: str, level: str) -> bool:
    if step.inputs.has("token"):  # another token has permissions of its own
        return True
    if isinstance(step.permissions, str):
        return step.permissions in ("write-all", f"{level}-all")
    return step.permissions.get(name) in ("write", level)


def _runs_a_day(step: Step) -> float:
    """Roughly: a schedule that leaves out some days counts as a weekly one."""
    total = 0.0
    for entry in as_list(step.events.get("schedule")):
        if len(fields := as_text(as_mapping(entry).get("cron")).split()) == 5:
            minutes, hours, *days = fields
            total += _count(minutes, 60) * _count(hours, 24) / (1 if set(days) == {"*"} else 7)
    return total


def _count(cron_field: str, size: int) -> int:
    """How many of its `size` values the field names, as in `*/6`, `1-5` or `0,30`."""
    count = 0
    for part in cron_field.split(","):
        if found := re.fullmatch(r"(?:\*|(\d+)(?:-(\d+))?)(?:/([1-9]\d*))?", part):
            first, last, step = found.groups()
            end = int(last or first) + 1 if last or (first and not step) else size
            count += len(range(int(first or 0), end, int(step or 1)))
    return count
