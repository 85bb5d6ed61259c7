"""Find a repository by its id. After a rename, another repository can take its old name."""

from msgspec import Struct

from bot.github.api import PER_PAGE, Api
from bot.github.reads import unless_gone
from bot.model import Repository


class _Named(Struct):
    id: int
    full_name: str


class _Page(Struct):
    repositories: list[_Named]


async def current_name(api: Api, repository: Repository) -> str | None:
    """The name that leads to this repository now, or `None` if the installation has lost it."""
    holder = await unless_gone(api.item(_Named, f"/repos/{repository.name}"))
    if holder and holder.id == repository.id:
        return holder.full_name
    page = 1
    while True:
        url = f"/installation/repositories?per_page={PER_PAGE}&page={page}"
        listed = (await api.item(_Page, url)).repositories
        if found := next((entry for entry in listed if entry.id == repository.id), None):
            return found.full_name
        if len(listed) < PER_PAGE:
            return None
        page += 1
