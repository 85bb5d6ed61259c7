"""Read exported issues one at a time: from `gh issue list --json` or the REST API."""

import io
import json
import re
from collections.abc import Collection, Iterator
from typing import Any

import msgspec

from bot.github import wire
from bot.replay.history import History
from bot.replay.json_records import ExportError, records

# gh prints a bot as "app/NAME", or in a comment by its bare name.
_BOT = re.compile("app/.+|github-actions|dependabot|stale|codecov")
_REST_NAMES = {
    "author": "user",
    "authorAssociation": "author_association",
    "createdAt": "created_at",
    "closedAt": "closed_at",
    "issueType": "type",
    "url": "html_url",
}


def read_export(file: io.BufferedReader, bots: Collection[str] = ()) -> Iterator[History]:
    """`bots` are further logins to take for bots."""
    names = {name.lower().removesuffix("[bot]") for name in bots}
    text = io.TextIOWrapper(file, json.detect_encoding(file.peek(4)), errors="replace")
    try:
        for line, record in records(text):
            try:
                yield _history(record, names)
            except msgspec.ValidationError as error:
                raise ExportError(f"line {line}: not an issue: {error}") from None
    finally:
        if not file.closed:
            text.detach()


def _history(record: Any, bots: set[str]) -> History:
    issue = _as_rest(record, bots)
    if "number" not in issue or not issue.keys() & {"title", "body"}:
        raise msgspec.ValidationError("each one needs `number`, and `title` or `body`")
    listed = _listed(issue.pop("comments", None))
    comments = [_as_rest(comment, bots) for comment in listed if comment is not None]
    issue["labels"] = _listed(issue["labels"]) if "labels" in issue else None
    assignees = _listed(issue.get("assignees"))
    issue["assignees"] = [{"login": _name(user, "login")} for user in assignees if user]
    issue["milestone"] = {"title": _name(issue.get("milestone"), "title")}
    issue["type"] = {"name": _name(issue.get("type"), "name")}
    if "category" in issue:
        issue["category"] = {"name": _name(issue["category"], "name")}
    issue.pop("id", None)  # gh prints a node's, which is no number
    counted = record.get("comments")  # the REST API's list of issues gives only their number
    issue["comments"] = counted if isinstance(counted, int) else 0
    for comment in comments:
        comment["id"] = comment["id"] if isinstance(comment.get("id"), int) else 0
    issue["state"] = "open" if str(issue.get("state", "open")).lower() == "open" else "closed"
    if "/pull/" in str(issue.get("html_url")) or record.get("state") == "MERGED":
        issue.setdefault("pull_request", {})
    return History.of(
        msgspec.convert(issue, wire.Issue, strict=False),
        msgspec.convert(comments, list[wire.Comment], strict=False),
    )


def _name(thing: Any, key: str) -> str:
    return str((thing.get(key) if isinstance(thing, dict) else thing) or "")


def _listed(items: Any) -> list[Any]:
    """GraphQL wraps a list in `nodes`."""
    items = items.get("nodes") if isinstance(items, dict) else items
    return items if isinstance(items, list) else []


def _as_rest(record: Any, bots: set[str]) -> dict[str, Any]:
    """A post under the REST API's names, whichever tool wrote it. Nulls are left out."""
    if not isinstance(record, dict):
        raise msgspec.ValidationError("expected a JSON object")
    post = {new: record[old] for old, new in _REST_NAMES.items() if old in record} | record
    post = {
        key: value
        for key, value in post.items()
        if value is not None and (value != "" or not key.endswith("_at"))
    }
    if isinstance(user := post.get("user"), dict):
        login = str(user.get("login") or "")
        is_marked = user.get("is_bot") or user.get("type") == "Bot"
        bot = is_marked or _BOT.fullmatch(login) or login.lower() in bots
        is_deleted = login in ("", "app/")  # gh takes a deleted account for a nameless App
        post["user"] = None if is_deleted else {"login": login, "type": "Bot" if bot else "User"}
    return post
