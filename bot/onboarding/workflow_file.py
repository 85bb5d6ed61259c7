"""Write the workflow that runs Followup, and find one that does."""

import json
from collections.abc import Iterator
from pathlib import Path

from minijinja import Environment

from bot.onboarding import foreign_yaml
from bot.onboarding.foreign_yaml import Unusable, as_text
from bot.onboarding.workflow_needs import PULL_REQUEST_EVENT, TYPES, Needs
from bot.onboarding.workflows import Step, steps_in
from bot.onboarding.writing import dump

WORKFLOW_PATH = ".github/workflows/followup.yml"
UNKNOWN_ACTION = "OWNER/followup@COMMIT"

_TEMPLATE = Path(__file__).parents[1] / "data/workflow.yml.jinja"
_NUMBERS = " || ".join(f"github.event.{t}.number" for t in ("issue", "pull_request", "discussion"))


def workflow_text(needs: Needs, uses: str = "", earlier: Step | None = None) -> str:
    """The action, its inputs and the runner are kept from an `earlier` step."""
    keys, job = (earlier.keys, earlier.job) if earlier else ({}, {})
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
        uses=uses or as_text(keys.get("uses")) or UNKNOWN_ACTION,
        inputs=dump({"with": keys["with"]}, 8) if keys.get("with") else "",
        runner=dump({"runs-on": job.get("runs-on", "ubuntu-latest")}, 4),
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
    """Raises `Unusable` if a workflow that speaks of Followup cannot be read."""
    steps: list[Step] = []
    for path in foreign_yaml.yaml_files(root / ".github/workflows"):
        file = path.relative_to(root).as_posix()
        try:
            steps += steps_in(path, file)
        except Unusable as error:
            if path.stem == "followup" or b"followup" in foreign_yaml.read_bytes(path):
                raise Unusable(f"{file}: {error}") from None
    return [step for step in steps if step.is_followup]
