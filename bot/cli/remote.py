"""Read a repository from the command line, with `GITHUB_TOKEN`."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from bot.cli import Failure
from bot.cli.configuration import environment, explaining_setup_faults
from bot.cli.terminal import err
from bot.github.api import Api
from bot.github.reads import Reads
from bot.github.retrying import RetryingTransport
from bot.github.session import open_session
from bot.github.transport import Server, Token
from bot.model.errors import PermanentError


def api_url() -> str:
    with explaining_setup_faults():
        return environment().api_url


@asynccontextmanager
async def reading(repository: str) -> AsyncIterator[Reads]:
    token = environment().get("GITHUB_TOKEN")
    async with open_session(api_url()) as session:
        try:
            transport = RetryingTransport(Server(session, api_url()), Token(token), err.print)
            yield Reads(Api(transport), repository)
        except PermanentError as error:
            advice = (
                "that GITHUB_TOKEN can read it" if token else "set GITHUB_TOKEN if it is private"
            )
            raise Failure(f"{error}. Check the name {repository}, and {advice}.") from None
