"""Serve the stand-in on loopback."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import aiohttp
from aiohttp import web

from bot.sandbox import app_api, git_api, graphql_api, listing_api, repo_api, site
from bot.sandbox.fake_github import API_PATH, GRAPHQL_PATH, GitHub
from bot.sandbox.gate import GITHUB, gate


async def _graphql(request: web.Request) -> web.StreamResponse:
    return await gate(request, graphql_api.answer)


@asynccontextmanager
async def serving(github: GitHub, port: int = 0) -> AsyncIterator[GitHub]:
    """The API lies under a path, as on Enterprise Server."""
    api = web.Application(middlewares=[gate])
    api.add_routes([*app_api.routes, *repo_api.routes, *listing_api.routes, *git_api.routes])
    root = web.Application()
    root[GITHUB] = github
    root.add_subapp(API_PATH, api)
    root.router.add_post(GRAPHQL_PATH, _graphql)
    root.add_routes(site.routes)
    runner = web.AppRunner(root, access_log=None, shutdown_timeout=0.1)
    await runner.setup()
    try:
        await web.TCPSite(runner, "127.0.0.1", port, backlog=1024).start()
        github.site = f"http://127.0.0.1:{runner.addresses[0][1]}"
        async with aiohttp.ClientSession() as github.hooks.session:
            yield github
            github.hooks.held = True
            await github.hooks.flush()
    finally:
        await runner.cleanup()
