"""Find a repository by its id. After a rename, another repository can take its old name."""

from bot.github import wire
from bot.github.api import PER_PAGE, Api
from bot.github.reads import unless_gone
from bot.model import Repository


async def current_name(api: Api, repository: Repository) -> str | None:
    """The name that leads to this repository now, or `None` if the installation has lost it."""
    holder = await unless_gone(api.item(wire.NamedRepository, f"/repos/{repository.name}"))
    if holder and holder.id == repository.id:
        return holder.full_name
    page = 1
    while True:
        url = f"/installation/repositories?per_page={PER_PAGE}&page={page}"
        listed = (await api.item(wire.RepositoryPage, url)).repositories
        if found := next((entry for entry in listed if entry.id == repository.id), None):
            return found.full_name
        if len(listed) < PER_PAGE:
            return None
        page += 1
