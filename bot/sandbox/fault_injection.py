"""Make the API misbehave in the ways that GitHub's does."""

import asyncio
import random
import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Literal

from aiohttp import web

Respond = Callable[[], Awaitable[web.StreamResponse]]
Kind = Literal[
    "status",
    "drop",
    "hang",
    "html",
    "late",
    "primary",
    "secondary",
    "redirect",
    "unresolved",
    "inaccessible",
    "too quickly",
    "timeout",
]


@dataclass
class Fault:
    """`request` is a pattern for "METHOD /path". With `lands`, a write takes effect all the same.

    A GraphQL request's path is "/graphql/" and its operation's name.
    `seconds` is how long a hang, a late listing or a limit lasts. A secondary limit without it
    sends no `retry-after`.
    """

    kind: Kind
    request: str = ""
    lands: bool = False
    status: int = 502
    seconds: float = 0
    location: str = ""
    times: float = 1
    chance: float = 1


class Faults:
    def __init__(self) -> None:
        self.armed: list[Fault] = []
        self.random = random.Random(0)
        self.latency = 0.0
        self.lag = 0.0  # seconds for which the API does not know a person's new post
        self.requests_left: int | None = None  # of the hourly quota, if it is to seem low

    def add(self, *faults: Fault) -> None:
        self.armed += faults

    def take(self, request: str) -> Fault | None:
        for fault in self.armed:
            applies = fault.times > 0 and re.search(fault.request, request)
            if applies and self.random.random() < fault.chance:
                fault.times -= 1
                return fault
        return None


_GRAPHQL_ERRORS = {
    "primary": ("RATE_LIMITED", "API rate limit exceeded for installation ID 1."),
    "secondary": ("RATE_LIMITED", "You have exceeded a secondary rate limit."),
    "unresolved": ("NOT_FOUND", "Could not resolve to a node with the global id of 'D_kwDO'"),
    "inaccessible": ("FORBIDDEN", "Resource not accessible by integration"),
    "too quickly": ("UNPROCESSABLE", "was submitted too quickly"),
    "timeout": (None, "Something went wrong while executing your query."),
}


def _graphql_error(fault: Fault, now: float) -> web.Response:
    """It has status 200."""
    kind, message = _GRAPHQL_ERRORS[fault.kind]
    response = web.json_response({"data": None, "errors": [{"type": kind, "message": message}]})
    if fault.kind == "primary":
        response.headers["x-ratelimit-remaining"] = "0"
        response.headers["x-ratelimit-reset"] = str(int(now + fault.seconds))
    elif fault.kind == "secondary" and fault.seconds:
        response.headers["retry-after"] = str(int(fault.seconds))
    return response


async def misbehave(
    fault: Fault, request: web.Request, respond: Respond, now: float
) -> web.StreamResponse:
    if fault.lands:
        await respond()
    if request.path.endswith("/graphql") and fault.kind in _GRAPHQL_ERRORS:
        return _graphql_error(fault, now)
    match fault.kind:
        case "drop" | "hang":
            await asyncio.sleep(fault.seconds)
            if request.transport:
                request.transport.abort()
            return web.Response(status=599)
        case "html":
            page = "<html><body>Unicorn! This page is taking too long.</body></html>"
            return web.Response(status=fault.status, text=page, content_type="text/html")
        case "redirect":
            return web.Response(status=fault.status, headers={"Location": fault.location})
        case "primary":
            reset = str(int(now + fault.seconds))
            message = "API rate limit exceeded for installation."
            headers = {"x-ratelimit-remaining": "0", "x-ratelimit-reset": reset}
        case "secondary":
            message = "You have exceeded a secondary rate limit."
            headers = {"retry-after": str(int(fault.seconds))} if fault.seconds else {}
        case "unresolved":
            errors = [{"message": "Could not resolve to a node with the global id of 'I_kwDO'"}]
            invalid = {"message": "Validation Failed", "errors": errors}
            return web.json_response(invalid, status=fault.status)
        case "inaccessible":
            message, headers = "Resource not accessible by integration", {}
        case _:
            message, headers = "Injected fault", {}
    return web.json_response({"message": message}, status=fault.status, headers=headers)
