"""State as GraphQL's nodes, as one caller sees it. A field with arguments is a function."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from graphql import GRAPHQL_MAX_INT, GraphQLError

from bot.sandbox.fake_github import GitHub
from bot.sandbox.shapes import ASSOCIATIONS, stamp
from bot.sandbox.state import Comment, Issue, Json, Repo

T = TypeVar("T")

REACTIONS = {"THUMBS_UP": "+1", "THUMBS_DOWN": "-1"} | {
    name.upper(): name for name in ("laugh", "confused", "heart", "hooray", "rocket", "eyes")
}


class Refused(GraphQLError):
    def __init__(self, kind: str, message: str) -> None:
        super().__init__(message)
        self.kind = kind


def _connection(items: Sequence[T], shape: Callable[[T], Json]) -> Callable[..., Json]:
    def page(_: Any, first: int, after: str | None = None) -> Json:
        if not 0 < first <= 100:
            raise Refused("EXCESSIVE_PAGINATION", "A page holds between 1 and 100 records.")
        start = int(after or 0)
        return {
            "nodes": map(shape, items[start : start + first]),
            "totalCount": len(items),
            "pageInfo": {"hasNextPage": start + first < len(items), "endCursor": start + first},
        }

    return page


@dataclass(frozen=True)
class Nodes:
    github: GitHub
    installation: int | None  # `None` for a person, who may only read
    login: str

    def check(self, repo: Repo, permission: str, *, writing: bool = False) -> None:
        granted = self.github.app.permissions.get(permission)
        if writing:
            may = granted == "write" and self.installation == repo.installation
        else:
            may = bool(granted) or self.installation is None
        if not may:
            raise Refused("FORBIDDEN", "Resource not accessible by integration")

    def post(self, node_id: str) -> Issue | Comment:
        number, github = int(node_id.removeprefix("N_")), self.github
        threads = (issue for repo in github.repos.values() for issue in repo.issues.values())
        post = github.comments.get(number) or next((i for i in threads if i.id == number), None)
        if not post or not self._is_known(post if isinstance(post, Issue) else post.issue):
            message = f"Could not resolve to a node with the global id of '{node_id}'"
            raise Refused("NOT_FOUND", message)
        return post

    def _is_known(self, thread: Issue) -> bool:
        return thread.known_from <= self.github.now() and not (thread.deleted or thread.moved_to)

    def root(self) -> Json:
        def node(_: Any, **arguments: str) -> Json:
            post = self.post(arguments["id"])
            return self.discussion(post) if isinstance(post, Issue) else self.comment(post)

        return {"repository": self._repository, "node": node, "viewer": {"login": self.login}}

    def _repository(self, _: Any, owner: str, name: str) -> Json:
        repo = self.github.repos.get(f"{owner}/{name}".lower())
        if not repo or (repo.private and self.installation not in (None, repo.installation)):
            message = f"Could not resolve to a Repository with the name '{owner}/{name}'."
            raise Refused("NOT_FOUND", message)
        standing = {n: i for n, i in repo.issues.items() if i.category and self._is_known(i)}

        def label(_: Any, name: str) -> Json | None:
            return self.label(spelt) if (spelt := repo.spelling(name)) else None

        def discussion(_: Any, number: int) -> Json:
            self.check(repo, "discussions")
            if number not in standing:
                message = f"Could not resolve to a Discussion with the number of {number}."
                raise Refused("NOT_FOUND", message)
            return self.discussion(standing[number])

        def discussions(info: Any, states: list[str], **arguments: Any) -> Json:
            self.check(repo, "discussions")
            order = arguments.pop("orderBy")
            listed = sorted(
                (each for each in standing.values() if each.state.upper() in states),
                key=lambda d: (d.updated if order["field"] == "UPDATED_AT" else d.created, d.id),
                reverse=order["direction"] == "DESC",
            )
            return _connection(listed, self.discussion)(info, **arguments)

        return {"label": label, "discussion": discussion, "discussions": discussions}

    def label(self, name: str) -> Json:
        return {"id": self.github.shapes.label(name)["node_id"], "name": name}

    def discussion(self, discussion: Issue) -> Json:
        listed, answer = self._listed(discussion), discussion.answer
        # A deleted comment that has replies stays as a stub.
        tops = {(comment.parent or comment).id: comment.parent or comment for comment in listed}
        return self._post(discussion, discussion.repo) | {
            "__typename": "Discussion",
            "number": discussion.number,
            "title": discussion.title,
            "url": self.github.shapes.page(discussion),
            "updatedAt": stamp(discussion.updated),
            "closed": discussion.state == "closed",
            "closedAt": discussion.closed and stamp(discussion.closed),
            "locked": discussion.locked,
            "category": {"name": discussion.category},
            "answer": self.comment(answer) if answer and answer in listed else None,
            "labels": _connection(discussion.labels, self.label),
            "comments": _connection([tops[key] for key in sorted(tops)], self.comment),
        }

    def comment(self, comment: Comment) -> Json:
        replies = [other for other in self._listed(comment.issue) if other.parent is comment]
        is_deleted = comment.id not in self.github.comments
        return self._post(comment, comment.issue.repo) | {
            "__typename": "DiscussionComment",
            "databaseId": comment.id,
            "lastEditedAt": comment.edited and stamp(comment.edited),
            "deletedAt": stamp(comment.updated) if is_deleted else None,
            "isMinimized": bool(comment.hidden_as),
            "replies": _connection(replies, self.comment),
        }

    def _listed(self, discussion: Issue) -> list[Comment]:
        now = self.github.now()
        return [c for c in discussion.comments if max(c.known_from, c.listed_from) <= now]

    def _post(self, post: Issue | Comment, repo: Repo) -> Json:
        login = post.author or ""
        account = self.github.shapes.account_id(login)
        author = {
            "__typename": "Bot" if login.endswith("[bot]") else "User",
            "login": login.removesuffix("[bot]"),
            "databaseId": account if account <= GRAPHQL_MAX_INT else None,
        }
        return {
            "id": f"N_{post.id}",
            "body": post.body or "",
            "author": author if login else None,
            "authorAssociation": ASSOCIATIONS.get(repo.roles.get(login), "CONTRIBUTOR"),
            "createdAt": stamp(post.created),
            "reactionGroups": [
                {"content": name, "viewerHasReacted": word in post.reactions}
                for name, word in REACTIONS.items()
            ],
        }
