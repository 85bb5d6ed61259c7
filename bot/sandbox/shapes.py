"""State as GitHub's JSON, with every field that its published schema requires."""

import base64
import hashlib
import zlib
from datetime import UTC, datetime

from bot.sandbox.state import App, Comment, Entry, Issue, Json, Repo

# By role. Only an administrator shows as a member: the others keep their membership private.
ASSOCIATIONS = {"admin": "MEMBER", None: "NONE"}

_USER_LINKS = (
    "avatar events followers following gists organizations received_events repos starred "
    "subscriptions"
)
_REPO_LINKS = (
    "archive assignees blobs branches collaborators comments commits compare contents contributors "
    "deployments downloads events forks git_commits git_refs git_tags hooks issue_comment "
    "issue_events issues keys labels languages merges milestones notifications pulls releases "
    "stargazers statuses subscribers subscription tags teams trees clone git ssh svn"
)
_REPO_COUNTS = (
    "forks forks_count open_issues open_issues_count size stargazers_count watchers watchers_count "
    "network_count subscribers_count"
)
_REPO_FLAGS = "fork has_projects has_wiki has_pages has_discussions disabled"


def stamp(seconds: float) -> str:
    return datetime.fromtimestamp(int(seconds), UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def _links(base: str, names: str) -> Json:
    return {f"{name}_url": f"{base}/{name}" for name in names.split()}


def _node(number: int, **urls: str) -> Json:
    return {"id": number, "node_id": f"N_{number}", **urls}


class Shapes:
    def __init__(self, app: App, site: str, api: str, account_ids: dict[str, int]) -> None:
        self._account_ids = account_ids
        self._app = app
        self._site = site
        self._api = api

    def account_id(self, login: str) -> int:
        return self._account_ids.get(login, zlib.crc32(login.encode()))

    def user(self, login: str | None) -> Json | None:
        if login is None:
            return None
        path = login.replace("[", "%5B").replace("]", "%5D")
        url = f"{self._api}/users/{path}"
        return _node(self.account_id(login), url=url, html_url=f"{self._site}/{path}") | {
            "login": login,
            "type": "Bot" if login.endswith("[bot]") else "User",
            "gravatar_id": "",
            "site_admin": False,
            **_links(url, _USER_LINKS),
        }

    def app(self) -> Json:
        app = self._app
        return _node(app.id, html_url=f"{self._site}/apps/{app.slug}", external_url=self._site) | {
            "slug": app.slug,
            "name": app.slug,
            "client_id": app.client_id,
            "owner": self.user("sandbox"),
            "description": None,
            "permissions": app.permissions,
            "events": app.events,
            "created_at": stamp(0),
            "updated_at": stamp(0),
        }

    def installation(self, number: int, owner: str) -> Json:
        url = f"{self._api}/app/installations/{number}"
        dates = dict.fromkeys(["created_at", "updated_at"], stamp(0))
        return {
            "permissions": self._app.permissions,
            "events": self._app.events,
            **dates,
            **dict.fromkeys(["single_file_name", "suspended_by", "suspended_at"]),
            **_links(url, "access_tokens repositories html"),
            "id": number,
            "app_id": self._app.id,
            "app_slug": self._app.slug,
            "target_id": number,
            "target_type": "Organization",
            "repository_selection": "all",
            # The published schema wants the fields of a user and of an enterprise together.
            "account": {"name": owner, "slug": owner, **dates, **(self.user(owner) or {})},
        }

    def repo(self, repo: Repo) -> Json:
        url = f"{self._api}/repos/{repo.name}"
        return _node(repo.id, url=url, html_url=f"{self._site}/{repo.name}") | {
            "name": repo.name.partition("/")[2],
            "full_name": repo.name,
            "owner": self.user(repo.owner),
            "private": repo.private,
            "archived": repo.archived,
            "default_branch": "main",
            "has_issues": True,
            "has_downloads": False,
            **_links(url, _REPO_LINKS),
            **dict.fromkeys(_REPO_COUNTS.split(), 0),
            **dict.fromkeys(_REPO_FLAGS.split(), False),
            **dict.fromkeys(["description", "homepage", "language", "mirror_url", "license"]),
            **dict.fromkeys(["created_at", "updated_at", "pushed_at"], stamp(0)),
        }

    def label(self, name: str) -> Json:
        number = zlib.crc32(name.encode())
        return _node(number, url=f"{self._api}/labels/{number}") | {
            "name": name,
            "color": "ededed",
            "default": False,
            **dict.fromkeys(["description", "archived_at", "archived_by"]),
        }

    def issue_type(self, name: str) -> Json | None:
        return (
            _node(zlib.crc32(name.encode())) | {"name": name, "description": None} if name else None
        )

    def issue(self, issue: Issue) -> Json:
        repo = f"{self._api}/repos/{issue.repo.name}"
        url, page = f"{repo}/issues/{issue.number}", self.page(issue)
        pull = dict.fromkeys(["url", "html_url", "diff_url", "patch_url"], page)
        return _node(issue.id, url=url, html_url=page, repository_url=repo) | {
            **self._post(issue, issue.repo),
            **_links(url, "comments events labels"),
            **({"pull_request": pull} if issue.head else {}),
            "number": issue.number,
            "title": issue.title,
            "state": issue.state,
            "locked": issue.locked,
            "labels": [self.label(name) for name in issue.labels],
            "assignee": None,
            "assignees": [self.user(login) for login in issue.assignees],
            "milestone": {"title": issue.milestone} if issue.milestone else None,
            "type": self.issue_type(issue.type),
            "comments": len(issue.comments),
            "closed_at": stamp(issue.closed) if issue.closed else None,
        }

    def discussion(self, discussion: Issue) -> Json:
        """As in a webhook. REST has none."""
        answer, shape = discussion.answer, self.issue(discussion)
        for key in ("assignee", "assignees", "milestone", "type", "closed_at"):
            del shape[key]
        return shape | {
            "state": "locked" if discussion.locked else discussion.state,
            "category": {"name": discussion.category, "is_answerable": True},
            "answer_chosen_at": stamp(answer.created) if answer else None,
        }

    def comment(self, comment: Comment) -> Json:
        issue = comment.issue
        repo = f"{self._api}/repos/{issue.repo.name}"
        shape = _node(comment.id, url=f"{repo}/issues/comments/{comment.id}") | {
            **self._post(comment, issue.repo),
            "html_url": f"{self.page(issue)}#issuecomment-{comment.id}",
        }
        if issue.category:
            del shape["performed_via_github_app"]
            return shape | {"parent_id": comment.parent.id if comment.parent else None}
        minimized = {"reason": comment.hidden_as} if comment.hidden_as else None
        return shape | {"issue_url": f"{repo}/issues/{issue.number}", "minimized": minimized}

    def entry(self, entry: Entry) -> Json:
        actor = self.user(entry.actor or "ghost")
        details: Json = {"lock_reason": None}
        if entry.event.endswith("labeled"):
            details = {"label": {"name": entry.subject, "color": "ededed"}}
        elif entry.event.startswith("issue_type"):
            names = {"issue_type": entry.subject, "prev_issue_type": entry.replaces}
            details = {key: self.issue_type(name) for key, name in names.items() if name}
        elif entry.event.endswith("assigned"):
            # As on GitHub, the actor of an assignment is the assignee.
            details = {"assignee": self.user(entry.subject), "assigner": actor}
            actor = details["assignee"]
        return _node(entry.id, url=f"{self._api}/events/{entry.id}") | {
            "event": entry.event,
            "actor": actor,
            "created_at": stamp(entry.at),
            # As on GitHub, an App's label events need not name the App.
            **dict.fromkeys(["commit_id", "commit_url", "performed_via_github_app"]),
            **details,
        }

    def reaction(self, content: str, by: str, at: float) -> Json:
        user = self.user(by)
        return _node(1) | {"user": user, "content": content, "created_at": stamp(at)}

    def file(self, path: str, content: bytes) -> Json:
        small = len(content) <= 1 << 20
        url = f"{self._api}/contents/{path}"
        return {
            "type": "file",
            "name": path.rpartition("/")[2],
            "path": path,
            "sha": hashlib.sha1(content).hexdigest(),
            "size": len(content),
            "encoding": "base64" if small else "none",
            "content": base64.encodebytes(content).decode() if small else "",
            "_links": dict.fromkeys(["git", "html", "self"], url),
            **dict.fromkeys(["url", "git_url", "html_url", "download_url"], url),
        }

    def changed_file(self, path: str) -> Json:
        counts = dict.fromkeys(["additions", "deletions", "changes"], 1)
        links = _links(self._api, "blob raw contents")
        return {"filename": path, "status": "modified", "sha": "0" * 40, **counts, **links}

    def check_run(self, number: int, run: Json) -> Json:
        url = f"{self._api}/check-runs/{number}"
        count = len(run["output"].get("annotations", []))
        output = {"text": None, "annotations_count": count, "annotations_url": url} | run["output"]
        blank = dict.fromkeys(["started_at", "completed_at", "external_id", "check_suite"])
        rest = {"output": output, "app": self.app(), "pull_requests": []}
        return _node(number, url=url, html_url=url, details_url=url) | blank | run | rest

    def page(self, issue: Issue) -> str:
        kind = "discussions" if issue.category else "pull" if issue.head else "issues"
        return f"{self._site}/{issue.repo.name}/{kind}/{issue.number}"

    def _post(self, post: Issue | Comment, repo: Repo) -> Json:
        role = repo.roles.get(post.author or "")
        return {
            "user": self.user(post.author),
            "body": post.body,
            "author_association": ASSOCIATIONS.get(role, "CONTRIBUTOR"),
            "created_at": stamp(post.created),
            "updated_at": stamp(post.updated),
            "performed_via_github_app": self.app() if post.author == self._app.login else None,
        }
