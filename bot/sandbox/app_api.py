"""The endpoints that concern the App itself."""

from secrets import token_urlsafe

from aiohttp import web

from bot.sandbox.gate import GITHUB, Denied, installation_of, page, require_app
from bot.sandbox.shapes import stamp

routes = web.RouteTableDef()


@routes.get("/app")
async def app(request: web.Request) -> web.Response:
    return web.json_response(require_app(request).shapes.app())


@routes.get("/user")
async def user(request: web.Request) -> web.Response:
    if installation_of(request) is not None:
        raise Denied(403, "Resource not accessible by integration")
    return web.json_response(request.config_dict[GITHUB].shapes.user("someone"))


@routes.get("/app/installations")
async def installations(request: web.Request) -> web.Response:
    github = require_app(request)
    owners = github.installations
    return page(request, list(owners), lambda name: github.shapes.installation(owners[name], name))


@routes.get("/repos/{owner}/{repo}/installation")
async def installation_in(request: web.Request) -> web.Response:
    github = require_app(request)
    repo = github.repos.get("{owner}/{repo}".format(**request.match_info).lower())
    if not repo or repo.owner not in github.installations:
        raise Denied(404, "Not Found")
    return web.json_response(github.shapes.installation(repo.installation, repo.owner))


@routes.post(r"/app/installations/{id:\d+}/access_tokens")
async def mint(request: web.Request) -> web.Response:
    github = require_app(request)
    if (installation := int(request.match_info["id"])) not in github.installations.values():
        raise Denied(404, "Not Found")
    token, expiry = f"ghs_{github.app.id}_{token_urlsafe(380)}", github.now() + 3600
    github.tokens[token] = installation, expiry
    grant = {"token": token, "expires_at": stamp(expiry), "permissions": github.app.permissions}
    return web.json_response(grant, status=201)


@routes.get("/installation/repositories")
async def repositories(request: web.Request) -> web.Response:
    github, installation = request.config_dict[GITHUB], installation_of(request)
    repos = [r for r in dict.fromkeys(github.repos.values()) if r.installation == installation]
    return page(request, repos, github.shapes.repo, under="repositories")


@routes.get("/app/hook/config")
async def hook(request: web.Request) -> web.Response:
    url = require_app(request).app.webhook_url
    config = {"content_type": "json", "insecure_ssl": "0", "secret": "********"}
    return web.json_response(config | ({"url": url} if url else {}))


@routes.get("/app/hook/deliveries")
async def deliveries(request: web.Request) -> web.Response:
    return page(request, require_app(request).hooks.log[::-1], lambda pair: pair[0])


@routes.post(r"/app/hook/deliveries/{id:\d+}/attempts")
async def redeliver(request: web.Request) -> web.Response:
    hooks = require_app(request).hooks
    for entry, webhook in hooks.log:
        if entry["id"] == int(request.match_info["id"]):
            hooks.queue(webhook)
            return web.json_response({}, status=202)
    raise Denied(404, "Not Found")


@routes.post("/app-manifests/{code}/conversions")
async def convert(request: web.Request) -> web.Response:
    github = request.config_dict[GITHUB]
    if not (manifest := github.manifests.pop(request.match_info["code"], None)):
        raise Denied(404, "Not Found")
    app = github.app
    app.events, app.permissions = manifest["default_events"], manifest["default_permissions"]
    app.webhook_url = manifest["hook_attributes"]["url"]
    secrets = {"pem": app.private_key, "webhook_secret": app.webhook_secret, "client_secret": "x"}
    return web.json_response(github.shapes.app() | secrets, status=201)
