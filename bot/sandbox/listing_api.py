"""The endpoints that list all of a repository's issues or comments, with GitHub's limits."""

from datetime import datetime
from typing import TypeVar

from aiohttp import web

from bot.sandbox.gate import Denied, page, page_size
from bot.sandbox.repo_api import REPO, repo_of
from bot.sandbox.state import Comment, Issue, Repo

Post = TypeVar("Post", Issue, Comment)

routes = web.RouteTableDef()

_LAST_NUMBERED_PAGE = 10
MOST_COMMENTS = 30_000


def _standing(repo: Repo) -> list[Issue]:
    return [i for i in repo.issues.values() if not (i.deleted or i.moved_to or i.category)]


def _arranged(request: web.Request, posts: list[Post], direction: str) -> list[Post]:
    if since := request.query.get("since"):
        moment = datetime.fromisoformat(since).timestamp()
        posts = [post for post in posts if post.updated >= moment]
    by_update = request.query.get("sort") == "updated"
    return sorted(
        posts,
        key=lambda post: (post.updated if by_update else post.created, post.id),
        reverse=request.query.get("direction", direction) == "desc",
    )


@routes.get(REPO + "/issues")
async def list_issues(request: web.Request) -> web.Response:
    """Its links have a cursor, and none is to the last page. A high page needs that cursor."""
    github, repo = repo_of(request)
    query, size = request.query, page_size(request)
    issues = [
        issue for issue in _standing(repo) if query.get("state", "open") in ("all", issue.state)
    ]
    if "pull_requests" not in github.app.permissions:
        issues = [issue for issue in issues if not issue.head]
    if creator := query.get("creator"):
        issues = [i for i in issues if (i.author or "").lower() == creator.lower()]
    for name in filter(None, query.get("labels", "").split(",")):
        issues = [i for i in issues if repo.spelling(name) in i.labels]
    issues, number = _arranged(request, issues, "desc"), int(query.get("page", 1))
    if number > _LAST_NUMBERED_PAGE and "after" not in query:
        raise Denied(422, "Pagination with the page parameter is not supported for large datasets")
    after_each = {f"cursor{issue.id}": position for position, issue in enumerate(issues, 1)}
    start = after_each.get(query.get("after", ""), (number - 1) * size)
    shown = issues[start : start + size]
    response = web.json_response([github.shapes.issue(issue) for issue in shown])
    if start + size < len(issues):
        following = request.url.update_query(page=number + 1, after=f"cursor{shown[-1].id}")
        response.headers["Link"] = f'<{following}>; rel="next"'
    return response


@routes.get(REPO + "/issues/comments")
async def list_all_comments(request: web.Request) -> web.Response:
    """It ends after 30,000 as if there were no more."""
    github, repo = repo_of(request)
    now = github.now()
    listed = [c for issue in _standing(repo) for c in issue.comments if c.listed_from <= now]
    return page(request, _arranged(request, listed, "asc")[:MOST_COMMENTS], github.shapes.comment)
