"""Fetch a repository's rules file and the files that it extends."""

from collections.abc import Awaitable, Callable, Sequence
from functools import partial

from bot.github.client import Client
from bot.github.reads import Reads
from bot.model import RULES_PATH, Repository, StoredFile
from bot.model.errors import PermanentError, TransientError
from bot.rules import Fault, RulesError, RulesFile
from bot.rules.faults import Position
from bot.runner.attempts import Compute, call_directly

MAX_CHAIN = 5


def file_name(repository: str) -> str:
    return f"{repository}/{RULES_PATH}"


def parse(source: StoredFile) -> RulesFile:
    return RulesFile(source.content, file_name(source.repository))


def files_of(sources: Sequence[StoredFile], default: Callable[[], RulesFile]) -> list[RulesFile]:
    return with_parents(parse(sources[0]), sources[1:], default)


def with_parents(
    own: RulesFile, parents: Sequence[StoredFile], default: Callable[[], RulesFile]
) -> list[RulesFile]:
    files = [own, *map(parse, parents)]
    return [*files, default()] if files[-1].extends == "default" else files


class Fetcher:
    """Reads rules files with one repository's token."""

    def __init__(
        self, client: Client, repository: Repository, compute: Compute = call_directly
    ) -> None:
        self._client = client
        self._repository = repository
        self._compute = compute

    async def chain(self) -> tuple[StoredFile, ...]:
        """The files that apply, nearest first. If there are none, the server's file applies."""
        if await self._client.may("contents"):
            for name in dict.fromkeys([self._repository.name, f"{self._repository.owner}/.github"]):
                if first := await self.file(name):
                    return await self.with_ancestors(first)
        return ()

    async def file(self, name: str, commit: str | None = None) -> StoredFile | None:
        """The file in the repository called `name`, if there is one that the App may read."""
        try:
            content = await Reads(self._client.api, name).file(RULES_PATH, commit)
        except ValueError as error:
            raise RulesError([Fault(Position(file_name(name)), str(error))]) from None
        except PermanentError as error:
            # A new token can be refused for a moment, though it has the permission.
            if error.status == 403 and not await self._client.may("contents"):
                return None
            raise TransientError(str(error)) from None
        return None if content is None else StoredFile(name, content)

    async def with_ancestors(
        self, first: StoredFile, may_read: Callable[[str], Awaitable[bool]] | None = None
    ) -> tuple[StoredFile, ...]:
        sources, owner = [first], self._repository.owner
        while True:
            file = await self._compute(partial(parse, sources[-1]), len(sources[-1].content))
            if (name := file.extends) in ("", "default"):
                return tuple(sources)
            if name.partition("/")[0].casefold() != owner.casefold():
                problem = f"only repositories of {owner} can be extended"
            elif name.casefold() in (source.repository.casefold() for source in sources):
                problem = f"extending {name} makes a cycle"
            elif len(sources) == MAX_CHAIN:
                problem = f"a chain of `extends` has at most {MAX_CHAIN} files"
            elif may_read and not await may_read(name):
                problem = f"a pull request is checked against {name} only if it is public or in use"
            elif parent := await self.file(name):
                sources.append(parent)
                continue
            else:
                problem = f"{name} has no {RULES_PATH}, or the App is not installed there"
            raise RulesError([*file.faults, Fault(file.extends_at, problem)])
