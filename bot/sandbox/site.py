"""The stand-in's web pages: a thread to write in, and the form that registers an App."""

import json
import re
from itertools import pairwise
from operator import itemgetter
from pathlib import Path
from secrets import token_hex

from aiohttp import web
from markdown_it import MarkdownIt
from minijinja import Environment, safe
from yarl import URL

from bot.sandbox.fake_github import GitHub
from bot.sandbox.gate import GITHUB
from bot.sandbox.state import Comment, Issue, Repo

routes = web.RouteTableDef()

PEOPLE = {"reporter": "ada", "bystander": "ben", "maintainer": "mae"}

_PAGES = Path(__file__).parent / "pages"
_ISSUE = r"/{owner}/{repo}/{kind:issues|discussions}/{number:\d+}"
_POLICY = "default-src 'self'; base-uri 'none'; frame-ancestors 'none'"
_MARKDOWN = MarkdownIt("commonmark", {"html": False, "breaks": True}).disable("image")


def _markdown(text: str | None) -> str:
    html = _MARKDOWN.render(re.sub(r"(?m)^<!--.*-->$", "", text or ""))
    html = re.sub(r"&lt;sub&gt;(.*?)&lt;/sub&gt;", r"<small>\1</small>", html)
    box = '<li class="task"><input type="checkbox" disabled'
    return safe(html.replace("<li>[ ] ", f"{box}> ").replace("<li>[x] ", f"{box} checked> "))


_TEMPLATES = Environment(
    loader=lambda name: (_PAGES / name).read_text(encoding="utf-8"),
    auto_escape_callback=lambda name: "html",
    filters={"markdown": _markdown},
)


def _render(name: str, **variables: object) -> web.Response:
    html = _TEMPLATES.render_template(name, **variables)
    headers = {"Content-Security-Policy": _POLICY, "Cache-Control": "no-store"}
    return web.Response(text=html, content_type="text/html", headers=headers)


def _find(request: web.Request) -> tuple[GitHub, Repo, Issue | None]:
    github = request.app[GITHUB]
    origin = request.headers.get("Origin")
    if request.method == "POST" and origin and origin != str(request.url.origin()):
        raise web.HTTPForbidden(text="Posts from other sites are refused.")
    if not (repo := github.repos.get("{owner}/{repo}".format(**request.match_info).lower())):
        raise web.HTTPNotFound
    if (number := int(request.match_info.get("number", 0))) and number not in repo.issues:
        raise web.HTTPNotFound
    return github, repo, repo.issues.get(number)


def _reason_url(github: GitHub, issue: Issue, post: Issue | Comment) -> str:
    anchor = f"#issuecomment-{post.id}" if isinstance(post, Comment) else f"#issue-{post.id}"
    search = URL("/console/").with_query(q=f"{issue.repo.name}/issues/{issue.number}{anchor}")
    return str(URL(github.console_url).with_query(next=str(search)))


def _people(issue: Issue) -> dict[str, str]:
    return PEOPLE | {"reporter": issue.author or PEOPLE["reporter"]}


def _thread(github: GitHub, issue: Issue) -> dict[str, object]:
    people = _people(issue)

    def post(source: Issue | Comment) -> dict[str, object]:
        role = next((role for role, login in people.items() if login == source.author), "")
        return {
            "id": source.id,
            "author": source.author,
            "role": "App" if source.author == github.app.login else role,
            "body": source.body,
            "edited": isinstance(source, Comment) and source.edited is not None,
            "reactions": source.reactions,
            "is_answered": source in answered,
            "is_reply": isinstance(source, Comment) and source.parent is not None,
            "hidden_as": isinstance(source, Comment) and source.hidden_as,
            "place": ((isinstance(source, Comment) and source.parent) or source).id,
            "why": github.console_url and _reason_url(github, issue, source),
        }

    posts: list[Issue | Comment] = [issue, *issue.comments]
    answered = [one for one, following in pairwise(posts) if following.author == github.app.login]

    items = list(map(post, posts))
    items += [
        {"id": entry.id, "place": entry.id, "note": f"{entry.actor} {entry.event} {entry.subject}"}
        for entry in issue.timeline
    ]
    return {"issue": issue, "entries": sorted(items, key=itemgetter("place", "id"))}


def _path(issue: Issue) -> str:
    return f"/{issue.repo.name}/{'discussions' if issue.category else 'issues'}/{issue.number}"


@routes.get("/")
async def home(request: web.Request) -> web.Response:
    for repo in request.app[GITHUB].repos.values():
        raise web.HTTPFound(f"/{repo.name}/issues/{len(repo.issues) or 'new'}")
    raise web.HTTPNotFound


@routes.get(r"/static/{name:site\.(?:css|js)}")
async def static(request: web.Request) -> web.FileResponse:
    return web.FileResponse(_PAGES / request.match_info["name"])


@routes.get("/{owner}/{repo}/issues/new")
@routes.get(_ISSUE)
async def show(request: web.Request) -> web.Response:
    github, repo, issue = _find(request)
    thread = _thread(github, issue) if issue else {}
    if issue and "fragment" in request.query:
        return _render("thread.html", **thread)
    issues = [(other, _path(other)) for other in repo.issues.values()]
    chosen = request.query.get("as", "reporter")
    around = {"repo": repo.name, "issues": issues, "console": github.console_url}
    choices = {"suggestions": github.suggestions, "labels": repo.labels}
    return _render("issue.html", **choices, people=list(PEOPLE), chosen=chosen, **around, **thread)


@routes.post("/{owner}/{repo}/issues/new")
@routes.post(_ISSUE)
async def write(request: web.Request) -> web.Response:
    github, repo, issue = _find(request)
    form = {name: str(value) for name, value in (await request.post()).items()}
    role = form["as"] if form.get("as") in PEOPLE else "reporter"
    if not issue:
        newcomer = f"newcomer{len(repo.issues) + 1}"  # rules often leave a regular alone
        issue = github.open_issue(repo, newcomer, form.get("title", ""), form.get("body", ""))
    elif form.get("unlabel") in issue.labels:
        github.unlabel(issue, form["unlabel"], PEOPLE["maintainer"])
    elif name := form.get("label", "").strip()[:50]:
        github.label(issue, name, PEOPLE["maintainer"])
    elif "edit" in form:
        posts: list[Issue | Comment] = [issue, *issue.comments]
        for post in (post for post in posts if str(post.id) == form["edit"]):
            github.edit(post, form.get("body", ""))
    elif form.get("body", "").strip():
        parent = next((c for c in issue.comments if str(c.id) == form.get("under")), None)
        github.comment(issue, _people(issue)[role], form["body"], parent)
    raise web.HTTPSeeOther(f"{_path(issue)}?as={role}#write")


@routes.post("/settings/apps/new")
@routes.post("/organizations/{organization}/settings/apps/new")
async def register(request: web.Request) -> web.Response:
    """GitHub would first ask the person to confirm."""
    manifest = json.loads(str((await request.post())["manifest"]))
    if not (manifest.get("url") and manifest.get("hook_attributes", {}).get("url")):
        raise web.HTTPUnprocessableEntity(text="A manifest needs url and hook_attributes.url.")
    code = token_hex(20)
    request.app[GITHUB].manifests[code] = manifest
    state = request.query.get("state", "")
    raise web.HTTPFound(URL(manifest["redirect_url"]).update_query(code=code, state=state))
