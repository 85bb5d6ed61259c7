"""Find a repository by its id. After a rename, another repository can take its old name."""

from collections.abc import AsyncIterator
from itertools import count

from msgspec.structs import replace

from bot.github import wire
from bot.github.api import PER_PAGE, Api
from bot.github.reads import unless_gone
from bot.model import Repository


async def as_it_is_now(api: Api, repository: Repository) -> Repository | None:
    """With its present name and visibility, or `None` if the installation has lost it."""

    def updated(entry: wire.NamedRepository) -> Repository:
        return replace(repository, name=entry.full_name, is_public=not entry.private)

    holder = await unless_gone(api.item(wire.NamedRepository, f"/repos/{repository.name}"))
    if holder and holder.id == repository.id:
        return updated(holder)
    async for entry in installed_repositories(api):
        if entry.id == repository.id:
            return updated(entry)
    return None


async def installed_repositories(api: Api) -> AsyncIterator[wire.NamedRepository]:
    for page in count(1):
        url = f"/installation/repositories?per_page={PER_PAGE}&page={page}"
        listed = (await api.item(wire.RepositoryPage, url)).repositories
        for entry in listed:
            yield entry
        if len(listed) < PER_PAGE:
            return
