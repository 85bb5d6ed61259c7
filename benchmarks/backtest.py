"""Time `followup backtest` on an export and on ten times that, with its peak memory."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path


def measure(export):
    command = [sys.executable, "-m", "bot", "backtest", "--json", export]
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        result = json.load(process.stdout)
        usage = os.wait4(process.pid, 0)[2]
    took, megabytes = time.perf_counter() - start, usage.ru_maxrss / 1024
    print(f"{result['threads']:7,} threads: {took:5.1f} s, {megabytes:.0f} MB")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("export", type=Path, help="JSON Lines of threads")
    export = parser.parse_args().export
    measure(export)
    with tempfile.NamedTemporaryFile(suffix=".jsonl") as tenfold:
        for _ in range(10):
            tenfold.write(export.read_bytes())
        tenfold.flush()
        measure(tenfold.name)
