"""Find a checkout's other triage bots, and have each format translated."""

import re
from collections.abc import Callable
from pathlib import Path

from bot.onboarding import known_inputs
from bot.onboarding.foreign_yaml import yaml_files
from bot.onboarding.formats import (
    issue_labeler,
    label_actions,
    lock_threads,
    no_response,
    policy_service,
    stale,
)
from bot.onboarding.translation import Translation
from bot.onboarding.workflows import Step, steps_in

_ACTIONS: dict[str, Callable[[Step, Translation], str | None]] = {
    module.USES: module.translate
    for module in (issue_labeler, label_actions, lock_threads, no_response, stale)
}
_PLUMBING = re.compile(r"actions/(checkout|cache|setup-|create-github-app-token)|harden-runner")
_LOOKS_LIKE_TRIAGE = re.compile(r"issue|stale|lock|label|triage|respon")
_THREAD_EVENTS = {"issues", "issue_comment", "discussion", "discussion_comment"}
_OTHER_APPS = (
    "stale",
    "lock",
    "support",
    "move",
    "reaction",
    "issue_label_bot",
    "issuecomplete",
    "config",
    "fabricbot",
    "in-solidarity",
    "boring-cyborg",
)


TOOLS = (*_ACTIONS, "Microsoft's Policy Service")


def translate(root: Path) -> Translation:
    result, configs = Translation(root), set[str]()
    for path in yaml_files(root / ".github/workflows"):
        with result.trying(result.name(path), "the file", "unknown"):
            steps = list(steps_in(path, result.name(path)))
            configs |= _translate_workflow(steps, result)
    # These two also ran as Apps, with no workflow.
    for module in (label_actions, no_response):
        if module.CONFIG not in configs and (root / module.CONFIG).exists():
            module.translate_config(root / module.CONFIG, result)
            result.replaced[module.CONFIG] = []
    policy_service.translate_folder(result)
    for path in sorted((root / ".github").glob("*.*")):
        if path.stem in _OTHER_APPS and result.name(path) not in configs:
            result.skip(
                result.name(path), "the file", "it is for an App that is not known", "unknown"
            )
    return result


def _translate_workflow(steps: list[Step], result: Translation) -> set[str]:
    """Returns the names of the configs that its steps use."""
    configs: set[str] = set()
    translated: list[Step] = []
    for step in steps:
        count = len(result.drafts)
        if step.uses in _ACTIONS:
            with result.trying(step.file, f"`{step.name}`", "issue"):
                known = known_inputs.as_the_tool_reads_it(step)
                configs.add(_ACTIONS[step.uses](known, result) or "")
            known_inputs.list_untranslated(step, result, count)
            if step.uses == label_actions.USES:
                configs.add(label_actions.CONFIG)
        elif _may_triage(step):
            tool = step.uses or "a script"
            result.skip(step.file, f"`{step.name}`", f"Followup cannot import {tool}", "unknown")
        if len(result.drafts) > count:
            translated.append(step)
    is_for_threads = any(step.events.keys() & _THREAD_EVENTS for step in steps)
    if is_for_threads and not (translated or any(step.is_followup for step in steps)):
        result.left_alone.append(steps[0].file)
    if translated:
        does_more = any(s not in translated and not _PLUMBING.search(s.uses) for s in steps)
        result.replaced[steps[0].file] = [step.name for step in translated] if does_more else []
    return configs


def _may_triage(step: Step) -> bool:
    if _PLUMBING.search(step.uses) or step.is_followup:
        return False
    is_for_issues = step.events.keys() & _THREAD_EVENTS
    is_script = step.uses in ("", "actions/github-script")
    is_scheduled_script = is_script and step.grants("issues", "write") and "schedule" in step.events
    return bool(is_for_issues or is_scheduled_script or _LOOKS_LIKE_TRIAGE.search(step.uses))
