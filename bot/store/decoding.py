"""Read what is stored as JSON, also in the forms that earlier releases wrote."""

import json
from typing import Any

from bot.model import Ledger, Report, Work
from bot.model.codec import decode, encode


def decode_work(stored: bytes) -> Work:
    """Up to 1.1, a wakeup was an event of the kind `clock`."""
    if b'"kind":"clock"' in stored and (old := json.loads(stored)).get("kind") == "clock":
        stored = encode(old | {"type": "Wakeup", "number": old["thread"]["number"]})
    work: Work = decode(stored, Work)
    return work


def decode_ledger(stored: bytes) -> Ledger:
    """Version 1.0 noted a close for want of an answer on the ask."""
    if b'"closed_thread"' in stored:
        old = json.loads(stored)
        for state in (old.get("live", {}), old.get("shadow", {})):
            if any(ask.get("closed_thread") for ask in state.get("asks", ())):
                state["closed_unanswered"] = True
        stored = encode(old)
    ledger: Ledger = decode(stored, Ledger)
    return ledger


def decode_report(stored: bytes) -> Report:
    report = json.loads(stored)
    for task in report.get("tasks", ()):
        if "kind" in task["action"]:
            task["action"] = _upgraded(task["action"])
    if "grounds" not in report:  # up to 1.1
        fired = (
            step for step in report.get("trace", ()) if step["fired"] and not step.get("shadow")
        )
        report["grounds"] = {"fired": [{"rule": step["rule"]} for step in fired]}
    decoded: Report = decode(encode(report), Report)
    return decoded


def _upgraded(old: dict[str, Any]) -> dict[str, Any]:
    """In 1.0 every action had the same fields: `kind`, `values`, `body` and `comment_id`."""
    values, body = old.get("values", []), old.get("body", "")
    new = {**old, "type": old["kind"], "body": body}
    match old["kind"]:
        case "label":
            new["labels"] = values
        case "unlabel":
            new["label"] = values[0]
        case "assign":
            new["logins"] = values
        case "react":
            new["reaction"] = values[0]
        case "close" | "lock" if values:
            new["reason"] = values[0]
        case "check":
            new |= _upgraded_check(body)
    return new


def _upgraded_check(body: str) -> dict[str, Any]:
    """The body was the request to GitHub as JSON, or empty in a finished event."""
    if not body:
        return {"commit": "", "passed": False}
    run = json.loads(body)
    annotations = [
        {"line": note["start_line"], "level": note["annotation_level"], "message": note["message"]}
        for note in run["output"]["annotations"]
    ]
    return {
        **run["output"],
        "commit": run["head_sha"],
        "passed": run["conclusion"] == "success",
        "annotations": annotations,
    }
