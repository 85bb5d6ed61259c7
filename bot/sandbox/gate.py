"""What every API request passes through: credentials, faults, ETags, pages and the call log."""

import asyncio
import hashlib
import json
import re
from collections.abc import Awaitable, Callable, Sequence
from email.utils import formatdate
from functools import cache
from math import ceil
from typing import Any, TypeVar

import jwt
from aiohttp import web
from cryptography.hazmat.primitives.serialization import load_pem_private_key

from bot.sandbox.fake_github import API_PATH, GRAPHQL_PATH, WORKFLOW, WORKFLOW_TOKEN, GitHub
from bot.sandbox.fault_injection import misbehave
from bot.sandbox.state import Call, Comment, Json

T = TypeVar("T")
Handler = Callable[[web.Request], Awaitable[web.StreamResponse]]

GITHUB = web.AppKey("github", GitHub)


class Denied(Exception):
    def __init__(self, status: int, message: str, **headers: str) -> None:
        self.response = web.json_response({"message": message}, status=status, headers=headers)


@cache
def _public_key(pem: str) -> Any:
    return load_pem_private_key(pem.encode(), None).public_key()


def _credential(request: web.Request) -> str:
    return request.headers.get("Authorization", "").partition(" ")[2]


def require_app(request: web.Request) -> GitHub:
    github = request.config_dict[GITHUB]
    unchecked: Any = {"verify_exp": False, "verify_iat": False, "require": ["iss", "iat", "exp"]}
    try:
        key = _public_key(github.app.private_key)
        claims = jwt.decode(_credential(request), key, ["RS256"], options=unchecked)
    except jwt.InvalidTokenError:
        raise Denied(401, "A JSON web token could not be decoded") from None
    if claims["iss"] not in (str(github.app.id), github.app.client_id):
        raise Denied(404, "Integration not found")
    if not claims["iat"] <= github.now() < claims["exp"] <= github.now() + 600:
        raise Denied(401, "The claims 'iat' and 'exp' do not fit the present time")
    return github


def installation_of(request: web.Request) -> int | None:
    """The caller's installation, or `None` for a person, who may only read."""
    github = request.config_dict[GITHUB]
    token = _credential(request)
    is_graphql = request.path == GRAPHQL_PATH  # which always needs a token
    if token in (github.personal_token, "") and (request.method == "GET" or (is_graphql and token)):
        return None
    installation, expiry = github.tokens.get(token, (0, 0))
    if expiry <= github.now() or installation not in github.installations.values():
        raise Denied(401, "Bad credentials")
    return installation


def caller(request: web.Request) -> str:
    """The login under which a write appears."""
    github = request.config_dict[GITHUB]
    if _credential(request) == github.personal_token:
        return "someone"
    return WORKFLOW if _credential(request).startswith(WORKFLOW_TOKEN) else github.app.login


def page_size(request: web.Request) -> int:
    return min(int(request.query.get("per_page", 30)), 100)


def page(
    request: web.Request, items: Sequence[T], shape: Callable[[T], Json], under: str = ""
) -> web.Response:
    size = page_size(request)
    number = int(request.query.get("page", 1))
    shown = [shape(item) for item in items[(number - 1) * size : number * size]]
    response = web.json_response({under: shown, "total_count": len(items)} if under else shown)
    if number * size < len(items):
        pages = {"next": number + 1, "last": ceil(len(items) / size)}
        links = (f'<{request.url.update_query(page=n)}>; rel="{rel}"' for rel, n in pages.items())
        response.headers["Link"] = ", ".join(links)
    return response


def _comment_made(github: GitHub, reply: Any) -> Comment | None:
    if not isinstance(reply, dict):
        return None
    added = (reply.get("data") or {}).get("addDiscussionComment")
    return github.comments.get(added["comment"]["databaseId"] if added else reply.get("id", 0))


@web.middleware
async def gate(request: web.Request, handler: Handler) -> web.StreamResponse:
    github = request.config_dict[GITHUB]
    path, body = request.path.removeprefix(API_PATH), await request.read()

    async def respond() -> web.StreamResponse:
        try:
            return await handler(request)
        except Denied as denied:
            return denied.response
        except web.HTTPNotFound:
            return Denied(404, "Not Found").response

    sent: Any = json.loads(body) if body else None
    if path == GRAPHQL_PATH:  # faults and the call log know it by its operation's name
        path = "/graphql/" + "".join(re.findall(r"^\s*(?:query|mutation) (\w+)", sent["query"]))
    if github.faults.latency:
        await asyncio.sleep(github.faults.latency)
    fault = github.faults.take(f"{request.method} {path}")
    if fault and fault.kind != "late":
        response = await misbehave(fault, request, respond, github.now())
    else:
        response = await respond()
    text = response.text if isinstance(response, web.Response) else None
    reply = json.loads(text) if text and response.content_type == "application/json" else None
    if fault and fault.kind == "late" and (comment := _comment_made(github, reply)):
        comment.listed_from = github.now() + fault.seconds
    if request.method == "GET" and response.status == 200 and text:
        etag = response.headers["ETag"] = f'"{hashlib.sha1(text.encode()).hexdigest()}"'
        if request.headers.get("If-None-Match") == etag:
            response, reply = web.Response(status=304, headers={"ETag": etag}), None
    call = Call(request.method, path, sent, response.status, reply, github.now(), {**request.query})
    github.calls.append(call)
    response.headers["Date"] = formatdate(github.now(), usegmt=True)
    response.headers.setdefault("x-ratelimit-limit", "5000")
    left = github.faults.requests_left or 4999 - len(github.calls) % 3000
    response.headers.setdefault("x-ratelimit-remaining", str(left))
    response.headers.setdefault("x-ratelimit-reset", str(int(github.now()) + 3600))
    return response
