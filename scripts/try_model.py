"""Run the exchange against a real server. `make model` installs one, and gives its command here.

Its model is too small for anything but the protocol, and for `doctor`'s warning.
"""

import asyncio
import os
import subprocess
import sys

from benchmarks.processes import free_port
from bot.endpoint import Endpoint
from bot.environment import Environment
from bot.rules.ruleset import NO_RULES
from bot.service.model_diagnosis import diagnose_model

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


async def examine(server, port):
    variables = {"FOLLOWUP_LLM_URL": f"http://127.0.0.1:{port}/v1", "FOLLOWUP_LLM_MODEL": MODEL}
    while server.poll() is None:
        result = await diagnose_model(Endpoint.read(Environment(variables)), NO_RULES)
        if "cannot be reached" not in result.text:
            return result.text
        await asyncio.sleep(2)
    return "the server did not start"


if __name__ == "__main__":
    port = free_port()
    command = [sys.argv[1], "serve", MODEL, "--host", "127.0.0.1", "--port", str(port)]
    # With more threads than free cores, it is many times slower.
    with subprocess.Popen(command, env={"OMP_NUM_THREADS": "1", **os.environ}) as server:
        try:
            verdict = asyncio.run(examine(server, port))
        finally:
            server.terminate()
    print(verdict)
    sys.exit("too weak to trust" not in verdict)
