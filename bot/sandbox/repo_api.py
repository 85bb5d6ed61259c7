"""The endpoints under a repository."""

from functools import partial

from aiohttp import web

from bot.sandbox.fake_github import API_PATH, GitHub
from bot.sandbox.gate import GITHUB, Denied, caller, installation_of, page
from bot.sandbox.state import Comment, Issue, Repo

routes = web.RouteTableDef()

REPO = "/repos/{owner}/{repo}"
_ISSUE = REPO + r"/issues/{number:\d+}"
_COMMENT = REPO + r"/issues/comments/{comment:\d+}"
_LEGACY_ROLES = {"maintain": "write", "triage": "read"}


def repo_of(request: web.Request, permission: str = "issues") -> tuple[GitHub, Repo]:
    github, installation = request.config_dict[GITHUB], installation_of(request)
    name = "{owner}/{repo}".format(**request.match_info)
    repo = github.repos.get(name.lower())
    if not repo or (installation not in (None, repo.installation) and repo.private):
        raise Denied(404, "Not Found")
    writing = request.method != "GET"
    if repo.name.lower() != name.lower():
        location = github.site + request.raw_path.replace(name, repo.name, 1)
        raise Denied(307 if writing else 301, "Moved Permanently", Location=location)
    granted = github.app.permissions.get(permission)
    refused = granted != "write" or installation != repo.installation if writing else not granted
    if installation and refused:
        needed = {"X-Accepted-GitHub-Permissions": f"{permission}={'write' if writing else 'read'}"}
        raise Denied(403, "Resource not accessible by integration", **needed)
    if writing and repo.archived:
        raise Denied(403, "Repository was archived so is read-only.")
    return github, repo


def _issue(request: web.Request) -> tuple[GitHub, Issue]:
    github, repo = repo_of(request)
    issue = repo.issues.get(int(request.match_info["number"]))
    if issue and issue.head:
        repo_of(request, "pull_requests")
    if not issue or issue.category or github.now() < issue.known_from:
        raise Denied(404, "Not Found")
    if issue.deleted:
        raise Denied(410, "This issue was deleted")
    if moved := issue.moved_to:
        old = f"{API_PATH}/repos/{repo.name}/issues/{issue.number}"
        new = f"{github.api_url}/repos/{moved.repo.name}/issues/{moved.number}"
        raise Denied(301, "Moved Permanently", Location=request.raw_path.replace(old, new))
    return github, issue


def _comment(request: web.Request) -> tuple[GitHub, Comment]:
    github, repo = repo_of(request)
    comment = github.comments.get(int(request.match_info["comment"]))
    if not comment or comment.issue.repo is not repo or github.now() < comment.known_from:
        raise Denied(404, "Not Found")
    if comment.issue.category:
        raise Denied(404, "Not Found")
    return github, comment


async def _comment_body(request: web.Request) -> str:
    if not 0 < len(body := (await request.json())["body"]) <= 65536:
        raise Denied(422, "Body is too long (maximum is 65536 characters)")
    return str(body)


@routes.get(REPO)
async def get_repo(request: web.Request) -> web.Response:
    github, repo = repo_of(request, "metadata")
    return web.json_response(github.shapes.repo(repo))


@routes.get(REPO + "/releases/latest")
async def get_latest_release(request: web.Request) -> web.Response:
    _, repo = repo_of(request, "contents")
    if not repo.latest_tag:
        raise Denied(404, "Not Found")
    return web.json_response({"tag_name": repo.latest_tag})


@routes.get(REPO + "/labels")
async def list_labels(request: web.Request) -> web.Response:
    github, repo = repo_of(request)
    return page(request, repo.labels, github.shapes.label)


@routes.post(REPO + "/labels")
async def create_label(request: web.Request) -> web.Response:
    github, repo = repo_of(request)
    if repo.spelling(name := (await request.json())["name"]) or len(name) > 50:
        raise Denied(422, "Validation Failed")
    repo.labels.append(name)
    return web.json_response(github.shapes.label(name), status=201)


@routes.delete(REPO + "/labels/{name}")
async def delete_label(request: web.Request) -> web.Response:
    _, repo = repo_of(request)
    if not (name := repo.spelling(request.match_info["name"])):
        raise Denied(404, "Not Found")
    for labels in (repo.labels, *(issue.labels for issue in repo.issues.values())):
        labels[:] = [other for other in labels if other != name]
    return web.Response(status=204)


@routes.get(REPO + "/collaborators/{login}/permission")
async def get_permission(request: web.Request) -> web.Response:
    github, repo = repo_of(request, "metadata")
    login = request.match_info["login"]
    role = repo.roles.get(login, "read")
    base = repo.custom_roles.get(role, role)
    levels = ["read", "triage", "write", "maintain", "admin"]
    names = ["pull", "triage", "push", "maintain", "admin"]
    granted = {name: rank <= levels.index(base) for rank, name in enumerate(names)}
    user = (github.shapes.user(login) or {}) | {"role_name": role, "permissions": granted}
    permission = _LEGACY_ROLES.get(base, base)
    return web.json_response({"permission": permission, "role_name": role, "user": user})


@routes.get(REPO + "/contents/{path:.+}")
async def get_file(request: web.Request) -> web.Response:
    github, repo = repo_of(request, "contents")
    tree = repo.commits.get(request.query.get("ref", repo.head), {})
    path = request.match_info["path"]
    if path in tree:
        return web.json_response(github.shapes.file(path, tree[path]))
    if inside := [name for name in tree if name.startswith(f"{path}/")]:
        return web.json_response([github.shapes.file(name, b"") for name in inside])
    raise Denied(404, "Not Found")


@routes.get(REPO + r"/pulls/{number:\d+}/files")
async def list_files(request: web.Request) -> web.Response:
    github, issue = _issue(request)
    return page(request, issue.changed_files, github.shapes.changed_file)


@routes.post(REPO + "/check-runs")
async def create_check_run(request: web.Request) -> web.Response:
    github, repo = repo_of(request, "checks")
    run = await request.json()
    if len(run["output"].get("annotations", [])) > 50 or len(run["output"]["summary"]) > 65535:
        raise Denied(422, "Invalid request")
    repo.check_runs.append(run)
    return web.json_response(github.shapes.check_run(next(github.ids), run), status=201)


@routes.post(REPO + "/issues")
async def create_issue(request: web.Request) -> web.Response:
    github, repo = repo_of(request)
    given = await request.json()
    issue = github.open_issue(repo, caller(request), given["title"], given.get("body"))
    return web.json_response(github.shapes.issue(issue), status=201)


@routes.get(_ISSUE)
async def get_issue(request: web.Request) -> web.Response:
    github, issue = _issue(request)
    return web.json_response(github.shapes.issue(issue))


@routes.patch(_ISSUE)
async def update_issue(request: web.Request) -> web.Response:
    github, issue = _issue(request)
    change = await request.json()
    for name in issue.repo.issue_types:  # any other is dropped in silence, as on GitHub
        if change.get("type", "").lower() == name.lower() and name != issue.type:
            github.set_type(issue, name, caller(request))
    if (issue.state, change.get("state")) == ("open", "closed"):
        by_id = {other.id: other for other in issue.repo.issues.values() if not other.head}
        if "duplicate_issue_id" in change and change["duplicate_issue_id"] not in by_id:
            raise Denied(422, "Validation Failed")
        issue.duplicate_of = by_id.get(change.get("duplicate_issue_id"))
        github.close(issue, caller(request), change.get("state_reason", "completed"))
    elif (issue.state, change.get("state")) == ("closed", "open"):
        github.reopen(issue, caller(request))
    return web.json_response(github.shapes.issue(issue))


@routes.put(_ISSUE + "/lock")
async def lock(request: web.Request) -> web.Response:
    github, issue = _issue(request)
    github.lock(issue, caller(request), (await request.json()).get("lock_reason"))
    return web.Response(status=204)


@routes.get(_ISSUE + "/events")
async def list_events(request: web.Request) -> web.Response:
    github, issue = _issue(request)
    return page(request, issue.timeline, github.shapes.entry)


@routes.get(_ISSUE + "/comments")
async def list_comments(request: web.Request) -> web.Response:
    github, issue = _issue(request)
    listed = [comment for comment in issue.comments if comment.listed_from <= github.now()]
    return page(request, listed, github.shapes.comment)


@routes.post(_ISSUE + "/comments")
async def create_comment(request: web.Request) -> web.Response:
    github, issue = _issue(request)
    if issue.locked:
        raise Denied(403, "Unable to create comment because issue is locked.")
    comment = github.comment(issue, caller(request), await _comment_body(request))
    return web.json_response(github.shapes.comment(comment), status=201)


@routes.get(_COMMENT)
async def get_comment(request: web.Request) -> web.Response:
    github, comment = _comment(request)
    return web.json_response(github.shapes.comment(comment))


@routes.patch(_COMMENT)
async def update_comment(request: web.Request) -> web.Response:
    github, comment = _comment(request)
    github.edit(comment, await _comment_body(request), by=caller(request))
    return web.json_response(github.shapes.comment(comment))


@routes.get(_COMMENT + "/reactions")
@routes.get(_ISSUE + "/reactions")
async def list_reactions(request: web.Request) -> web.Response:
    github, post = _comment(request) if "comment" in request.match_info else _issue(request)
    shape = partial(github.shapes.reaction, by=caller(request), at=github.now())
    return page(request, post.reactions, shape)


@routes.post(_COMMENT + "/reactions")
@routes.post(_ISSUE + "/reactions")
async def react(request: web.Request) -> web.Response:
    github, post = _comment(request) if "comment" in request.match_info else _issue(request)
    content = (await request.json())["content"]
    if new := content not in post.reactions:
        post.reactions.append(content)
    reaction = github.shapes.reaction(content, caller(request), github.now())
    return web.json_response(reaction, status=201 if new else 200)


@routes.post(_ISSUE + "/labels")
async def add_labels(request: web.Request) -> web.Response:
    github, issue = _issue(request)
    names = (await request.json())["labels"]
    if any(len(name) > 50 for name in names):
        raise Denied(422, "Validation Failed")
    for name in names:
        github.label(issue, name, caller(request))
    return web.json_response([github.shapes.label(name) for name in issue.labels])


@routes.delete(_ISSUE + "/labels/{name}")
async def remove_label(request: web.Request) -> web.Response:
    github, issue = _issue(request)
    if (name := request.match_info["name"]) not in issue.labels:
        raise Denied(404, "Label does not exist")
    github.unlabel(issue, name, caller(request))
    return web.json_response([github.shapes.label(name) for name in issue.labels])


@routes.post(_ISSUE + "/assignees")
async def assign(request: web.Request) -> web.Response:
    """Those without access are left out in silence, as GitHub does."""
    github, issue = _issue(request)
    for login in (await request.json())["assignees"]:
        if login in (*issue.repo.roles, issue.author) and login not in issue.assignees:
            github.assign(issue, login, caller(request))
    return web.json_response(github.shapes.issue(issue), status=201)
