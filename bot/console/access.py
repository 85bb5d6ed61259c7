"""Who may use the console: the token's holder, by header or by a signed session cookie."""

from collections.abc import Awaitable, Callable
from hashlib import sha256
from secrets import compare_digest, token_hex
from typing import TypedDict

from aiohttp import web
from itsdangerous import BadData, URLSafeSerializer

from bot.console.rendering import CSRF, SERVICE, own_page, render
from bot.model import HOUR
from bot.model.errors import StoreError
from bot.store import logouts

routes = web.RouteTableDef()

COOKIE = "followup_session"
SESSION = 12 * HOUR

_LARGEST_LOGIN = 4096  # bytes; anyone can post this form
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'self'; script-src 'self'; connect-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


class Session(TypedDict):
    """It lives in a signed cookie, so any replica can check it."""

    expires: float
    csrf: str  # also its id


def _token(request: web.Request) -> str:
    return request.app[SERVICE].context.settings.console_token


def _cookies(request: web.Request) -> URLSafeSerializer:
    return URLSafeSerializer(_token(request), "session", signer_kwargs={"digest_method": sha256})


def _same(offered: str, expected: str) -> bool:
    """Digests are compared, so the time taken tells neither the secret nor its length."""
    digests = (sha256(text.encode(errors="replace")).digest() for text in (offered, expected))
    return compare_digest(*digests)


def _session(request: web.Request) -> Session | None:
    try:
        cookie = request.cookies.get(COOKIE, "").encode(errors="replace")
        session: Session = _cookies(request).loads(cookie)
    except BadData:
        return None
    return session if request.app[SERVICE].context.now() < session["expires"] else None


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
    if scheme.lower() == "bearer" and _same(offered.strip(), _token(request)):
        return None
    session, database = _session(request), request.app[SERVICE].context.database
    if not session or await database.run(logouts.includes, session["csrf"]):
        response = render(request, "login", 401, next="" if posting else request.path_qs)
        response.headers["WWW-Authenticate"] = "Bearer"
        return response
    request[CSRF] = session["csrf"]
    # Log out must work from a page of an earlier login. Other sites' posts were refused above.
    needs_token = posting and request.path != "/console/logout"
    if needs_token and not _same(str((await request.post()).get("csrf", "")), request[CSRF]):
        return web.Response(status=403, text="This form has expired. Reload the page.")
    return None


@routes.get("/login")
async def login_form(request: web.Request) -> web.Response:
    return render(request, "login")


@routes.post("/login")
async def log_in(request: web.Request) -> web.Response:
    if request.content_length is None or request.content_length > _LARGEST_LOGIN:
        return web.Response(status=413, text="That is too long for a token.")
    form = await request.post()
    offered, wanted = str(form.get("token", "")), str(form.get("next", ""))
    if not _same(offered.strip(), _token(request)):
        return render(request, "login", 401, wrong=True, next=wanted)
    return await admit(request, wanted)


async def admit(request: web.Request, wanted: str) -> web.Response:
    """Start a session, and go to the page that was asked for.

    A second login in one browser prolongs its session, so that one Log out ends both.
    """
    context, earlier = request.app[SERVICE].context, _session(request)
    session = Session(expires=context.now() + SESSION, csrf=token_hex(16))
    if earlier and not await context.database.run(logouts.includes, earlier["csrf"]):
        session["csrf"] = earlier["csrf"]
    response = web.Response(status=303, headers={"Location": str(own_page(wanted))})
    response.set_cookie(
        COOKIE,
        _cookies(request).dumps(session),
        max_age=SESSION,
        path="/console",
        httponly=True,
        samesite="Strict",
        secure=request.secure or request.headers.get("X-Forwarded-Proto") == "https",
    )
    return response


@routes.post("/logout")
async def log_out(request: web.Request) -> web.Response:
    if session := _session(request):
        context = request.app[SERVICE].context
        await context.database.run(logouts.add, session["csrf"], context.now() + SESSION)
    response = web.Response(status=303, headers={"Location": "/console/login"})
    response.del_cookie(COOKIE, path="/console")
    return response
