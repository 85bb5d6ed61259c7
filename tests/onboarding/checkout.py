"""A repository's files, and what `import` makes of them."""

import textwrap

from bot.onboarding import imported_file, importing
from bot.replay.review import review
from bot.rules import RulesFile


def checkout(folder, files):
    root = folder / "widget"
    for name, content in files.items():
        path = root / (name[1:] if name.startswith("/") else f".github/{name}")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(
            content if isinstance(content, bytes) else textwrap.dedent(content).encode()
        )
    return root


def workflow(uses, inputs="{}", on="schedule", condition="true"):
    return f"""
    on: {on}
    jobs:
      triage:
        if: {condition}
        steps:
          - uses: {uses}
            with: {inputs}
    """


def imported(folder, files):
    """The rules file, which passes `check --strict`, and why anything was skipped."""
    result = importing.translate(checkout(folder, files))
    text = imported_file.rules_file(result)
    found = review([RulesFile(text, "imported")])
    assert (found.faults, found.warnings) == ([], [])
    return text, [skipped.why for skipped in result.skipped if skipped.scope == "issue"]
