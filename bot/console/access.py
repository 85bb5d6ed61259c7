"""Who may use the console: the token's holder, by header or by a signed session cookie."""

import hmac
from collections.abc import Awaitable, Callable
from secrets import token_hex

from aiohttp import web

from bot.console.rendering import CSRF, SERVICE, render
from bot.model import HOUR
from bot.store import StoreError

routes = web.RouteTableDef()

COOKIE = "followup_session"
SESSION = 12 * HOUR

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'self'; script-src 'self'; connect-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def _sign(request: web.Request, message: str) -> str:
    token = request.app[SERVICE].context.settings.console_token
    return hmac.new(token.encode(), message.encode(errors="replace"), "sha256").hexdigest()


def _is_token(request: web.Request, offered: str) -> bool:
    """Digests are compared, so the time taken tells neither the token nor its length."""
    token = request.app[SERVICE].context.settings.console_token
    return hmac.compare_digest(_sign(request, f"token {offered}"), _sign(request, f"token {token}"))


def _same(offered: str, expected: str) -> bool:
    return offered.isascii() and hmac.compare_digest(offered, expected)


def _session(request: web.Request) -> str | None:
    """The cookie holds its expiry and a signature, so any replica can check it."""
    session, _, signature = request.cookies.get(COOKIE, "").rpartition(".")
    if not _same(signature, _sign(request, f"session {session}")):
        return None
    expiry = int(session.partition(".")[0])
    return session if request.app[SERVICE].context.now() < expiry else None


@web.middleware
async def guard(
    request: web.Request, handler: Callable[[web.Request], Awaitable[web.StreamResponse]]
) -> web.StreamResponse:
    try:
        response = await _refusal(request) or await handler(request)
    except StoreError:
        response = web.Response(status=503, text="The database does not answer. Try again soon.")
    except web.HTTPException as answer:
        answer.headers.update(_HEADERS)
        raise
    response.headers.update(_HEADERS)
    return response


async def _refusal(request: web.Request) -> web.Response | None:
    posting = request.method not in ("GET", "HEAD")
    if posting and request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site"):
        return web.Response(status=403, text="Posts from other sites are refused.")
    if request.path.startswith(("/console/login", "/console/static/")):
        return None
    scheme, _, offered = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() == "bearer" and _is_token(request, offered.strip()):
        return None
    if not (session := _session(request)):
        response = render(request, "login", 401)
        response.headers["WWW-Authenticate"] = "Bearer"
        return response
    request[CSRF] = _sign(request, f"csrf {session}")
    if posting and not _same(str((await request.post()).get("csrf", "")), request[CSRF]):
        return web.Response(status=403, text="This form has expired. Reload the page.")
    return None


@routes.get("/login")
async def login_form(request: web.Request) -> web.Response:
    return render(request, "login")


@routes.post("/login")
async def log_in(request: web.Request) -> web.Response:
    if not _is_token(request, str((await request.post()).get("token", "")).strip()):
        return render(request, "login", 401, wrong=True)
    return admit(request)


def admit(request: web.Request) -> web.Response:
    """Start a session, and go to the first page."""
    session = f"{int(request.app[SERVICE].context.now()) + SESSION}.{token_hex(8)}"
    response = web.Response(status=303, headers={"Location": "/console/"})
    response.set_cookie(
        COOKIE,
        f"{session}.{_sign(request, f'session {session}')}",
        max_age=SESSION,
        path="/console",
        httponly=True,
        samesite="Strict",
        secure=request.secure or request.headers.get("X-Forwarded-Proto") == "https",
    )
    return response


@routes.post("/logout")
async def log_out(request: web.Request) -> web.Response:
    response = web.Response(status=303, headers={"Location": "/console/login"})
    response.del_cookie(COOKIE, path="/console")
    return response
