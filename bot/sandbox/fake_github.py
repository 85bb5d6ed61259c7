"""What people and Apps can do on the stand-in. Each change sends the webhook that GitHub would."""

import time
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from itertools import count

from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from bot.sandbox.fault_injection import Faults
from bot.sandbox.hooks import Hooks
from bot.sandbox.shapes import Shapes
from bot.sandbox.state import App, Call, Comment, Entry, Issue, Json, Repo

API_PATH = "/api/v3"
GRAPHQL_PATH = "/api/graphql"
WORKFLOW = "github-actions[bot]"
WORKFLOW_TOKEN = "ghs_workflow"  # how such a token starts


@cache
def _private_key() -> str:
    key = rsa.generate_private_key(65537, 2048)
    form = serialization.PrivateFormat.TraditionalOpenSSL
    return key.private_bytes(
        serialization.Encoding.PEM, form, serialization.NoEncryption()
    ).decode()


class GitHub:
    def __init__(self, now: Callable[[], float] = time.time) -> None:
        self.now = now
        self.app = App(_private_key())
        self.hooks = Hooks(self.app, now)
        self.faults = Faults()
        self.calls: list[Call] = []
        self.repos: dict[str, Repo] = {}  # by lower-case name, former names included
        self.installations: dict[str, int] = {}  # by owner
        self.comments: dict[int, Comment] = {}
        self.tokens: dict[str, tuple[int, float]] = {}  # installation and expiry
        self.personal_token = "ghp_sandbox"  # reads everything, writes nothing
        self.manifests: dict[str, Json] = {}  # by one-time code
        self.account_ids: dict[str, int] = {}  # of logins that have changed hands
        self.ids = count(1001)
        self.site = ""
        self.console_url = ""  # linked from the issue page
        self.suggestions: list[tuple[str, str]] = []  # who could write what on that page

    @property
    def api_url(self) -> str:
        return self.site + API_PATH

    @property
    def shapes(self) -> Shapes:
        return Shapes(self.app, self.site, self.api_url, self.account_ids)

    def environment(self) -> dict[str, str]:
        """The variables that point a service here."""
        return {
            "GITHUB_API_URL": self.api_url,
            "GITHUB_APP_ID": str(self.app.id),
            "GITHUB_PRIVATE_KEY": self.app.private_key,
            "GITHUB_WEBHOOK_SECRET": self.app.webhook_secret,
        }

    def workflow_environment(self, repo: Repo) -> dict[str, str]:
        """The variables of a workflow's job in this repository, without its event."""
        token = f"{WORKFLOW_TOKEN}{next(self.ids)}"
        self.tokens[token] = repo.installation, self.now() + 6 * 3600
        return {
            "GITHUB_API_URL": self.api_url,
            "GITHUB_TOKEN": token,
            "GITHUB_REPOSITORY": repo.name,
        }

    def replies(self, issue: Issue) -> list[str]:
        return [c.body or "" for c in issue.comments if c.author in (self.app.login, WORKFLOW)]

    def create_repo(
        self, name: str, labels: Iterable[str] = (), roles: Mapping[str, str] | None = None
    ) -> Repo:
        """A repository with the App installed on it."""
        installation = self.installations.setdefault(name.partition("/")[0], next(self.ids))
        repo = Repo(
            next(self.ids), name, installation, labels=list(labels), roles=dict(roles or {})
        )
        self.repos[name.lower()] = repo
        return repo

    def rename(self, repo: Repo, name: str) -> None:
        repo.name = name
        self.repos[name.lower()] = repo

    def rename_label(self, repo: Repo, old: str, new: str) -> None:
        """As on GitHub, the threads' timelines keep the old name."""
        for labels in (repo.labels, *(issue.labels for issue in repo.issues.values())):
            labels[:] = [new if name == old else name for name in labels]

    def rename_account(self, old: str, new: str) -> None:
        """Its posts show the new login, and the old one is free for someone else."""
        self.account_ids |= {new: self.shapes.account_id(old), old: next(self.ids)}
        for repo in self.repos.values():
            for issue in repo.issues.values():
                posts: list[Issue | Comment] = [issue, *issue.comments]
                for post in posts:
                    post.author = new if post.author == old else post.author

    def uninstall(self, owner: str) -> None:
        installation = {"id": self.installations.pop(owner)}
        self.hooks.emit("installation", {"action": "deleted", "installation": installation})

    def announce_removal(self, repo: Repo) -> None:
        """Only the webhook. The API goes on serving the repository, as if it were added again."""
        removal = {"action": "removed", "repositories_removed": [{"id": repo.id}]}
        installation = {"installation": {"id": repo.installation}}
        self.hooks.emit("installation_repositories", removal | installation)

    def push(self, repo: Repo, files: Mapping[str, str | bytes | None]) -> None:
        """Commit to the default branch. `None` deletes a file."""
        repo.head = self._commit(repo, files)
        commits = [{"added": [], "modified": list(files), "removed": []}]
        self._emit("push", repo, "someone", ref="refs/heads/main", after=repo.head, commits=commits)

    def open_issue(
        self,
        repo: Repo,
        author: str | None,
        title: str,
        body: str | None = "",
        *,
        files: Mapping[str, str | bytes | None] | None = None,
        labels: Iterable[str] = (),
        issue_type: str = "",
        category: str = "",
    ) -> Issue:
        """With `files`, a pull request that changes them; with a `category`, a discussion.

        The labels and the type are set as by a form.
        """
        now = self.now()
        issue = Issue(next(self.ids), repo, len(repo.issues) + 1, author, title, body, now, now)
        if files is not None:
            issue.head, issue.changed_files = self._commit(repo, files), list(files)
        issue.known_from = now + self.faults.lag
        repo.issues[issue.number] = issue
        issue.labels, issue.type, issue.category = list(labels), issue_type, category
        self._announce(issue, "created" if category else "opened", author)
        for label in issue.labels:
            self.record(issue, "labeled", author or "ghost", label)
        return issue

    def comment(
        self, issue: Issue, author: str | None, body: str | None, parent: Comment | None = None
    ) -> Comment:
        now = self.now()
        comment = Comment(next(self.ids), issue, author, body, now, now, parent=parent)
        if author not in (self.app.login, WORKFLOW):
            comment.known_from = comment.listed_from = now + self.faults.lag
        issue.comments.append(comment)
        self.comments[comment.id] = comment
        self._announce(comment, "created", author)
        return comment

    def edit(
        self, post: Issue | Comment, body: str | None = None, *, title: str = "", by: str = ""
    ) -> None:
        changes: Json = {}
        if body is not None:
            changes["body"], post.body = {"from": post.body or ""}, body
        if title and isinstance(post, Issue):
            changes["title"], post.title = {"from": post.title}, title
        post.updated = self.now()
        if isinstance(post, Comment):
            post.edited = post.updated
        self._announce(post, "edited", by or post.author, changes=changes)

    def delete(self, post: Issue | Comment, by: str) -> None:
        if isinstance(post, Issue):
            post.deleted = True
        else:
            post.issue.comments.remove(self.comments.pop(post.id))
        self._announce(post, "deleted", by)

    def hide(self, comment: Comment, reason: str) -> None:
        """A blank shows it again. Either updates the comment, and sends no webhook."""
        comment.hidden_as, comment.updated = reason, self.now()

    def accept_answer(self, comment: Comment, by: str) -> None:
        comment.issue.answer = comment
        self._announce(comment.issue, "answered", by, answer=self.shapes.comment(comment))

    def label(self, issue: Issue, name: str, by: str) -> None:
        """An unknown label is created, as GitHub does."""
        if not (spelt := issue.repo.spelling(name)):
            issue.repo.labels.append(spelt := name)
        if spelt not in issue.labels:
            issue.labels.append(spelt)
            self.record(issue, "labeled", by, spelt)

    def unlabel(self, issue: Issue, name: str, by: str) -> None:
        issue.labels.remove(name)
        self.record(issue, "unlabeled", by, name)

    def set_type(self, issue: Issue, name: str, by: str) -> None:
        """A blank removes it."""
        former, issue.type = issue.type, name
        event = "issue_type_" + ("removed" if not name else "changed" if former else "added")
        issue.timeline.append(Entry(next(self.ids), event, by, self.now(), name, former))
        named = self.shapes.issue_type(name or former)
        self._announce(issue, "typed" if name else "untyped", by, type=named)

    def assign(self, issue: Issue, login: str, by: str) -> None:
        issue.assignees.append(login)
        self.record(issue, "assigned", by, login)

    def unassign(self, issue: Issue, login: str, by: str) -> None:
        issue.assignees.remove(login)
        self.record(issue, "unassigned", by, login)

    def close(self, issue: Issue, by: str, reason: str = "completed") -> None:
        issue.state, issue.state_reason, issue.closed = "closed", reason, self.now()
        self.record(issue, "closed", by)

    def reopen(self, issue: Issue, by: str) -> None:
        issue.state, issue.state_reason, issue.closed = "open", "reopened", None
        self.record(issue, "reopened", by)

    def lock(self, issue: Issue, by: str, reason: str | None = None) -> None:
        issue.locked, issue.lock_reason = True, reason
        self.record(issue, "locked", by)

    def transfer(self, issue: Issue, to: Repo, by: str) -> Issue:
        number, now = len(to.issues) + 1, self.now()
        moved = Issue(next(self.ids), to, number, issue.author, issue.title, issue.body, now, now)
        issue.moved_to = to.issues[number] = moved
        self._announce(issue, "transferred", by, changes={"new_issue": self.shapes.issue(moved)})
        self._announce(moved, "opened", by, changes={"old_issue": self.shapes.issue(issue)})
        return moved

    def push_to(self, pull: Issue, by: str) -> None:
        """Like a review, it shows in neither the comments nor the issue's events."""
        pull.head = self._commit(pull.repo, {})
        self._announce(pull, "synchronize", by)

    def review(self, pull: Issue, by: str) -> None:
        pull.updated = self.now()
        about = self.shapes.issue(pull) | {"head": {"sha": pull.head}}
        self._emit("pull_request_review", pull.repo, by, action="submitted", pull_request=about)

    def rerun_check(self, pull: Issue, by: str, *, from_fork: bool = False) -> None:
        pulls = [] if from_fork else [{"number": pull.number}]
        run = {"id": next(self.ids), "head_sha": pull.head, "pull_requests": pulls}
        self._emit("check_run", pull.repo, by, action="rerequested", check_run=run)

    def record(self, issue: Issue, event: str, by: str, subject: str = "") -> None:
        issue.timeline.append(Entry(next(self.ids), event, by, self.now(), subject))
        label = {"label": self.shapes.label(subject)} if event.endswith("labeled") else {}
        self._announce(issue, event, by, **label)

    def _commit(self, repo: Repo, files: Mapping[str, str | bytes | None]) -> str:
        tree = {**repo.commits.get(repo.head, {}), **files}
        sha = f"{next(self.ids):040x}"
        repo.commits[sha] = {
            path: content.encode() if isinstance(content, str) else content
            for path, content in tree.items()
            if content is not None
        }
        return sha

    def _announce(self, post: Issue | Comment, action: str, by: str | None, **more: object) -> None:
        issue = post if isinstance(post, Issue) else post.issue
        issue.updated = self.now()
        shape = self.shapes.issue(issue)
        if issue.category:
            event, about = "discussion", {"discussion": self.shapes.discussion(issue)}
            if isinstance(post, Comment):
                event, about["comment"] = "discussion_comment", self.shapes.comment(post)
        elif isinstance(post, Comment):
            event, about = "issue_comment", {"issue": shape, "comment": self.shapes.comment(post)}
        elif issue.head:
            del shape["pull_request"]
            event, about = "pull_request", {"pull_request": shape | {"head": {"sha": issue.head}}}
        else:
            event, about = "issues", {"issue": shape}
        self._emit(event, issue.repo, by, action=action, **about, **more)

    def _emit(self, event: str, repo: Repo, by: str | None, **payload: object) -> None:
        # An App that may write checks gets their events without subscribing.
        if event in (*self.app.events, "check_run") and repo.owner in self.installations:
            shapes = self.shapes
            context = {"repository": shapes.repo(repo), "sender": shapes.user(by or "ghost")}
            self.hooks.emit(event, payload | context | {"installation": {"id": repo.installation}})
