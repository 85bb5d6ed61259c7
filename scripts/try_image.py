"""Run a buildah container as its image says, against the sandbox, and check how it behaves."""

import asyncio
import base64
import json
import os
import signal
import subprocess
import sys
from pathlib import Path

from benchmarks.processes import free_port, until
from bot.sandbox import GitHub, serving


def descendants(pid):
    for task in Path(f"/proc/{pid}/task").iterdir():
        for child in map(int, (task / "children").read_text().split()):
            yield child
            yield from descendants(child)


async def main(container):
    described = subprocess.check_output(["buildah", "inspect", container])
    config = json.loads(described)["Docker"]["config"]
    assert "/data" in config["Volumes"], "the database has no volume"
    async with serving(GitHub()) as github:
        port = free_port()
        key = base64.b64encode(github.app.private_key.encode()).decode()
        variables = {"GITHUB_PRIVATE_KEY": key, "HOST": "127.0.0.1", "PORT": port}
        options = [f"--env={k}={v}" for k, v in (github.environment() | variables).items()]
        run = ["buildah", "run", *options, container, "--"]

        def healthy():
            probe = [*run, *config["Healthcheck"]["Test"][1:]]
            return subprocess.run(probe, capture_output=True, check=False).returncode == 0

        assert not healthy(), "the health check passes with no service"
        process = await asyncio.create_subprocess_exec(*run, *config["Entrypoint"], *config["Cmd"])
        try:
            await until(healthy, "the health check passes")
            github.app.webhook_url = f"http://127.0.0.1:{port}/webhook"
            issue = github.open_issue(github.create_repo("acme/net"), "ada", "Memory grows")
            github.comment(issue, "ben", "MXNET_MKLDNN_CACHE_SIZE=0 does not help.")
            await until(lambda: issue.labels == ["MKLDNN"], "the label is set")
            assert "MXNET_MKLDNN_CACHE_NUM" in github.replies(issue)[0]
            service = list(descendants(process.pid))[-1]
            assert Path(f"/proc/{service}").stat().st_uid != 0, "the service runs as root"
            os.kill(service, signal.SIGTERM)
            assert await asyncio.wait_for(process.wait(), 10) == 0, "SIGTERM is not a clean stop"
        finally:
            if process.returncode is None:
                for pid in [*descendants(process.pid), process.pid]:
                    os.kill(pid, signal.SIGKILL)
    print("The image answered a webhook without being root, and stopped cleanly.")


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1]))
