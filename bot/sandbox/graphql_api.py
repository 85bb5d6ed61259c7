"""The GraphQL endpoint and its mutations. As on GitHub, a failure has status 200."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import graphql
from aiohttp import web

from bot.sandbox.gate import GITHUB, caller, installation_of
from bot.sandbox.graphql_nodes import REACTIONS, Nodes, Refused
from bot.sandbox.state import Comment, Issue, Json


@cache
def schema() -> graphql.GraphQLSchema:
    return graphql.build_schema(Path(__file__).with_name("schema.graphql").read_text())


@cache
def _parsed(query: str) -> tuple[graphql.DocumentNode, list[graphql.GraphQLError]]:
    document = graphql.parse(query)
    return document, graphql.validate(schema(), document)


async def answer(request: web.Request) -> web.Response:
    nodes = Nodes(request.config_dict[GITHUB], installation_of(request), caller(request))
    sent = await request.json()
    document, errors = _parsed(sent["query"])
    reply: Json = {}
    if not errors:
        root = nodes.root() | {name: _resolver(nodes, run) for name, run in _MUTATIONS.items()}
        result = graphql.execute_sync(schema(), document, root, None, sent.get("variables"))
        reply["data"], errors = result.data, result.errors or []
    if errors:
        reply["errors"] = list(map(_described, errors))
    return web.json_response(reply, headers={"x-ratelimit-resource": "graphql"})


def _described(error: graphql.GraphQLError) -> Json:
    if isinstance(cause := error.original_error or error, Refused):
        return {"type": cause.kind, "message": cause.message, "path": error.path}
    return {"message": error.message, "extensions": {"code": "invalid"}}


Mutation = Callable[[Nodes, Json], Json | None]


def _resolver(nodes: Nodes, run: Mutation) -> Callable[..., Json]:
    return lambda _, **arguments: run(nodes, arguments["input"]) or {}


def _target(nodes: Nodes, node_id: str) -> Any:
    """The post that is written to, if the caller may."""
    post = nodes.post(node_id)
    thread = post if isinstance(post, Issue) else post.issue
    permission = "discussions" if thread.category else "pull_requests" if thread.head else "issues"
    nodes.check(thread.repo, permission, writing=True)
    if thread.repo.archived:
        raise Refused("FORBIDDEN", "Repository was archived so is read-only")
    return post


def _add_comment(nodes: Nodes, given: Json) -> Json:
    discussion = _target(nodes, given["discussionId"])
    parent = _target(nodes, given["replyToId"]) if given.get("replyToId") else None
    if discussion.locked:
        raise Refused("UNPROCESSABLE", "Discussion is locked")
    if parent and parent.parent:
        raise Refused("UNPROCESSABLE", "Parent comment is already in a thread, cannot reply to it")
    comment = nodes.github.comment(discussion, nodes.login, given["body"], parent)
    return {"comment": nodes.comment(comment)}


def _update_comment(nodes: Nodes, given: Json) -> None:
    nodes.github.edit(_target(nodes, given["commentId"]), given["body"], by=nodes.login)


def _labels(nodes: Nodes, given: Json) -> tuple[Issue, list[str]]:
    thread = _target(nodes, given["labelableId"])
    by_id = {nodes.label(name)["id"]: name for name in thread.repo.labels}
    if not by_id.keys() >= set(given["labelIds"]):
        raise Refused("NOT_FOUND", "Could not resolve to a node with the global id of a label")
    return thread, [by_id[node_id] for node_id in given["labelIds"]]


def _add_labels(nodes: Nodes, given: Json) -> None:
    thread, names = _labels(nodes, given)
    for name in names:
        nodes.github.label(thread, name, nodes.login)


def _remove_labels(nodes: Nodes, given: Json) -> None:
    thread, names = _labels(nodes, given)
    for name in (name for name in names if name in thread.labels):
        nodes.github.unlabel(thread, name, nodes.login)


def _react(nodes: Nodes, given: Json) -> None:
    post, content = _target(nodes, given["subjectId"]), REACTIONS[given["content"]]
    if content not in post.reactions:
        post.reactions.append(content)


def _minimize(nodes: Nodes, given: Json) -> None:
    if not isinstance(post := _target(nodes, given["subjectId"]), Comment):
        raise Refused("NOT_FOUND", "Could not resolve to Minimizable node")
    nodes.github.hide(post, given["classifier"].lower().replace("_", "-"))


def _close(nodes: Nodes, given: Json) -> None:
    if (discussion := _target(nodes, given["discussionId"])).state == "open":
        nodes.github.close(discussion, nodes.login, given.get("reason", "RESOLVED").lower())


def _reopen(nodes: Nodes, given: Json) -> None:
    if (discussion := _target(nodes, given["discussionId"])).state == "closed":
        nodes.github.reopen(discussion, nodes.login)


def _lock(nodes: Nodes, given: Json) -> None:
    nodes.github.lock(_target(nodes, given["lockableId"]), nodes.login, given.get("lockReason"))


_MUTATIONS: dict[str, Mutation] = {
    "addDiscussionComment": _add_comment,
    "updateDiscussionComment": _update_comment,
    "addLabelsToLabelable": _add_labels,
    "removeLabelsFromLabelable": _remove_labels,
    "addReaction": _react,
    "minimizeComment": _minimize,
    "closeDiscussion": _close,
    "reopenDiscussion": _reopen,
    "lockLockable": _lock,
}
