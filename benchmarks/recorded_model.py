"""Measure what a language model would pick, where there is no endpoint to call.

This runs `followup backtest` against a stand-in. A request that FOLDER/answers.jsonl does not
answer is saved in FOLDER/requests, under its id. Have a model answer those, each as a line with
`id` and `reply`, and run this again.
"""

import argparse
import asyncio
import json
import os
import sys
import tempfile
from hashlib import sha256
from pathlib import Path

from benchmarks.model_endpoint import ModelEndpoint, serving_model


def answering_from(folder):
    file = folder / "answers.jsonl"
    lines = file.read_text().splitlines() if file.exists() else []
    replies = {each["id"]: each["reply"] for each in map(json.loads, filter(None, lines))}
    (folder / "requests").mkdir(parents=True, exist_ok=True)

    def answer(request):
        text = json.dumps(request, ensure_ascii=False)
        name = sha256(text.encode()).hexdigest()[:10]
        if name not in replies:
            (folder / "requests" / f"{name}.json").write_text(text)
        return replies.get(name, "No answer has been recorded.")

    return answer


async def main(folder, arguments):
    async with serving_model(ModelEndpoint(answering_from(folder))) as endpoint:
        with tempfile.TemporaryDirectory() as cache:
            variables = os.environ | endpoint.environment() | {"FOLLOWUP_CACHE": cache}
            command = sys.executable, "-m", "bot", "backtest", *arguments
            return await (await asyncio.create_subprocess_exec(*command, env=variables)).wait()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("arguments", nargs=argparse.REMAINDER, help="for `followup backtest`")
    options = parser.parse_args()
    sys.exit(asyncio.run(main(options.folder, options.arguments)))
