"""Find a repository by its id. After a rename, another repository can take its old name."""

from collections.abc import AsyncIterator
from itertools import count

from bot.github import wire
from bot.github.api import PER_PAGE, Api
from bot.github.reads import unless_gone
from bot.model import Repository


async def current_name(api: Api, repository: Repository) -> str | None:
    """The name that leads to this repository now, or `None` if the installation has lost it."""
    holder = await unless_gone(api.item(wire.NamedRepository, f"/repos/{repository.name}"))
    if holder and holder.id == repository.id:
        return holder.full_name
    async for entry in installed_repositories(api):
        if entry.id == repository.id:
            return entry.full_name
    return None


async def installed_repositories(api: Api) -> AsyncIterator[wire.NamedRepository]:
    for page in count(1):
        url = f"/installation/repositories?per_page={PER_PAGE}&page={page}"
        listed = (await api.item(wire.RepositoryPage, url)).repositories
        for entry in listed:
            yield entry
        if len(listed) < PER_PAGE:
            return
