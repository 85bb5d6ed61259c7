"""Have an installed `followup serve` answer one webhook with the starter rules."""

import asyncio
import json
import sys

from bot.sandbox import GitHub, serving


async def main(command):
    async with serving(GitHub()) as github, asyncio.timeout(60):
        variables = github.environment() | {"PORT": "0"}
        service = await asyncio.create_subprocess_exec(
            command, "serve", env=variables, stderr=asyncio.subprocess.PIPE
        )
        try:
            github.app.webhook_url = json.loads(await service.stderr.readline())["url"] + "/webhook"
            repo = github.create_repo("acme/tool", roles={"mae": "write"})
            issue = github.open_issue(repo, "ada", "Crash", "Segmentation fault")
            github.comment(issue, "mae", "/ask")
            while not issue.labels:
                await asyncio.sleep(0.1)
        finally:
            service.terminate()
        assert await service.wait() == 0


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1]))
