"""The rules for one run. They never come from a pull request, which anyone can open."""

import os
from pathlib import Path

from bot.environment import SettingsError
from bot.github.client import Client
from bot.github.reads import Reads
from bot.model import RULES_PATH, StoredFile
from bot.repositories import inheritance
from bot.rules import RuleSet, RulesFile, compile_rules
from bot.rules.loader import read_rules_file
from bot.workflow.job import Job


async def load(job: Job, client: Client, path: Path | None) -> RuleSet:
    fetcher = inheritance.Fetcher(client, job.repository)
    if path:
        content = await _read(job, client, path)
        sources = await fetcher.with_ancestors(StoredFile(job.repository.name, content))
        own = RulesFile(content, str(path))
    elif sources := await fetcher.chain():
        own = inheritance.parse(sources[0])
    else:
        raise SettingsError(
            f"{job.repository.name} has no {RULES_PATH} on its default branch, or the token lacks "
            f"`contents: read`. To write one, run: followup init {RULES_PATH}"
        )
    default = await _read(job, client, job.default_rules) if job.default_rules else None

    def default_file() -> RulesFile:
        if default is None:
            fix = "name a copy of them in FOLLOWUP_RULES, or extend a repository"
            raise SettingsError(f"`extends: default` means a server's rules; {fix}")
        return RulesFile(default, str(job.default_rules))

    return compile_rules(inheritance.with_parents(own, sources[1:], default_file))


async def _read(job: Job, client: Client, path: Path) -> bytes:
    """The checkout may be a pull request's. Then the file is taken from the default branch."""
    if not (in_repository := _path_in_pull_request(job, path)):
        return read_rules_file(path)
    try:
        content = await Reads(client.api, job.repository.name).file(in_repository)
    except ValueError as error:
        raise SettingsError(f"{path}: {error}") from None
    if content is None:
        raise SettingsError(f"{path}: for a pull request, it must be on the default branch")
    return content


def _path_in_pull_request(job: Job, path: Path) -> str | None:
    is_pull_request = job.event is not None and job.event.thread.kind == "pull_request"
    if not (is_pull_request and job.workspace and (job.workspace / ".git").exists()):
        return None
    place = Path(os.path.abspath(path))  # noqa: PTH100 (it must not follow the checkout's links)
    if not place.is_relative_to(job.workspace):
        return None
    return place.relative_to(job.workspace).as_posix()
