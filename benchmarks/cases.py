"""Run small inputs with known results through `explain`, and list those that come out otherwise.

CASES is JSON Lines, each with `name`, `rules`, `flags`, `text` and `expect`. In `expect`, `fired`,
`missing`, `labels` and `assign` are exact sets, and `facts` are substrings in any case.
"""

import argparse
import json
import sys
import tempfile
from pathlib import Path

from click.testing import CliRunner

from bot.cli import explain_command


def explained(case):
    with tempfile.TemporaryDirectory() as folder:
        rules, text = Path(folder, "rules.yaml"), Path(folder, "post.md")
        rules.write_bytes(case["rules"].encode())
        text.write_bytes(case["text"].encode())
        arguments = [str(text), "--json", "--rules", str(rules), *case["flags"]]
        return json.loads(CliRunner().invoke(explain_command.run, arguments).stdout)


def differences(case):
    result = explained(case)
    assigned = (a.removeprefix("assign ") for a in result["actions"] if a.startswith("assign "))
    result["assign"] = [login for logins in assigned for login in logins.split(", ")]
    for key, expected in case["expect"].items():
        got = result[key]
        if key == "facts":
            holds = all(
                value.lower() in got.get(name, "").lower() for name, value in expected.items()
            )
        else:
            holds = sorted(map(str, got)) == sorted(expected)
        if not holds:
            yield f"{case['name']}: {key} should be {expected}, but is {got}"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", type=Path, metavar="CASES")
    cases = [json.loads(line) for line in parser.parse_args().cases.read_bytes().splitlines()]
    failures = [found for case in cases if (found := list(differences(case)))]
    for failure in failures:
        print(*failure, sep="\n")
    print(f"{len(cases) - len(failures)} of {len(cases)} cases hold.")
    sys.exit(bool(failures))
