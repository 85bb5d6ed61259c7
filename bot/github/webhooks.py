"""Check a webhook's signature, and turn its payload into work."""

import hashlib
from collections.abc import Iterator
from urllib.parse import parse_qs

import msgspec
from gidgethub import ValidationFailure, sansio
from msgspec import Struct
from msgspec.structs import replace

from bot.github import wire
from bot.model import (
    RULES_PATH,
    Edit,
    Event,
    EventKind,
    Label,
    Repository,
    RulesProposed,
    RulesPushed,
    Uninstalled,
    Work,
)

_THREAD_ACTIONS: dict[str, EventKind] = {
    "opened": "open",
    "edited": "open",
    "closed": "close",
    "reopened": "reopen",
    "labeled": "label",
    "unlabeled": "unlabel",
}
_COMMENT_ACTIONS: dict[str, EventKind] = {
    "created": "comment",
    "edited": "comment",
    "deleted": "delete_comment",
}
_GONE: dict[str, EventKind] = {"transferred": "gone", "deleted": "gone"}
_KINDS: dict[str, dict[str, EventKind]] = {
    "issue_comment": _COMMENT_ACTIONS,
    "issues": {**_THREAD_ACTIONS, **_GONE, "typed": "type"},
    "pull_request": {**_THREAD_ACTIONS, "synchronize": "activity"},
    "pull_request_review": {"submitted": "activity"},
    "discussion_comment": _COMMENT_ACTIONS,
    "discussion": {**_THREAD_ACTIONS, **_GONE, "created": "open"},
}
_NEW_HEAD = ("opened", "reopened", "synchronize")
_OTHERS = {
    "pull_request": _NEW_HEAD,
    "push": ("",),
    "check_run": ("rerequested",),
    "check_suite": ("rerequested",),
    "installation": ("deleted",),
    "installation_repositories": ("removed",),
}
_COMMITS_LISTED = 20  # a longer push may not list them all


class Malformed(Exception):
    """The body is not what GitHub sends."""


class _Repository(Struct):
    id: wire.Id
    full_name: str
    archived: bool = False
    private: bool = True
    default_branch: str = ""


class _Head(Struct):
    sha: str = ""


class _PullRequest(wire.Issue):
    head: _Head | None = None


class _Was(Struct, rename={"text": "from"}):
    text: str | None = None


class _Changes(Struct):
    title: _Was | None = None
    body: _Was | None = None
    old_issue: wire.Identified | None = None


class _Commit(Struct):
    added: list[str] = []
    modified: list[str] = []
    removed: list[str] = []


class _Numbered(Struct):
    number: wire.Id


class _Check(Struct):
    head_sha: str
    pull_requests: list[_Numbered] = []  # GitHub leaves out those from forks


class _Action(Struct):
    action: str = ""


class _Payload(_Action):
    installation: wire.Identified | None = None
    repository: _Repository | None = None
    sender: wire.User | None = None
    issue: wire.Issue | None = None
    pull_request: _PullRequest | None = None
    discussion: wire.Issue | None = None
    comment: wire.Comment | None = None
    label: wire.Label | None = None
    type: wire.IssueType | None = None
    changes: _Changes | None = None
    check_run: _Check | None = None
    check_suite: _Check | None = None
    ref: str = ""
    after: str = ""
    forced: bool = False
    commits: list[_Commit] = []
    repositories_removed: list[wire.Identified] = []


_ANY = msgspec.json.Decoder(_Action)
_USED = msgspec.json.Decoder(_Payload)


def is_signed(body: bytes, signature: str, secret: str) -> bool:
    """gidgethub alone would also accept SHA-1, and would raise on a non-ASCII signature."""
    if not (signature.startswith("sha256=") and signature.isascii()):
        return False
    try:
        sansio.validate_event(body, signature=signature, secret=secret)
    except ValidationFailure:
        return False
    return True


def is_used(event: str, action: str) -> bool:
    return action in _KINDS.get(event, ()) or action in _OTHERS.get(event, ())


def parse_saved(body: bytes) -> tuple[Event, bool]:
    """The event in a payload without headers, and whether a maintainer seems to have caused it."""
    payload = _decode(body)
    if payload.discussion:
        name = "discussion_comment" if payload.comment else "discussion"
    elif payload.comment:
        name = "issue_comment"
    else:
        name = "pull_request" if payload.pull_request else "issues"
    post = payload.comment or payload.discussion or payload.issue or payload.pull_request
    for work in _work(name, payload, body):
        if isinstance(work, Event) and post:
            trusted = wire.looks_like_maintainer(post.author_association)
            return work, trusted and work.actor == work.writer
    raise Malformed(f"the action {payload.action!r} triggers no rule")


def parse_for_workflow(name: str, body: bytes) -> Event | None:
    """The event in a workflow's payload, if it is of a kind that rules see."""
    name, payload = name.removesuffix("_target"), _decode(body)
    if payload.action not in _KINDS.get(name, ()):
        return None
    return next((work for work in _work(name, payload, body) if isinstance(work, Event)), None)


def parse(event: str, body: bytes, *, form: bool = False) -> list[Work] | Uninstalled:
    """The work in a delivery, if any."""
    if form:
        fields = parse_qs(body.decode("latin-1"), encoding="latin-1")
        body = fields.get("payload", [""])[0].encode("latin-1")
    payload = _decode(body, used=event in _KINDS or event in _OTHERS)
    if not is_used(event, payload.action):
        return []
    if event.startswith("installation") and payload.installation:
        removed = tuple(repository.id for repository in payload.repositories_removed)
        return Uninstalled(payload.installation.id, None if event == "installation" else removed)
    work = list(_work(event, payload, body))
    return work if payload.installation else []  # without an installation there is no token


def _decode(body: bytes, *, used: bool = True) -> _Payload:
    try:
        if used:
            return _USED.decode(wire.sanitise(body))
        return _Payload(_ANY.decode(wire.sanitise(body)).action)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise Malformed(str(error)) from None


def event_key(*identity: object) -> str:
    return hashlib.sha256(repr(identity).encode()).hexdigest()[:24]


def _work(event: str, payload: _Payload, body: bytes) -> Iterator[Work]:
    if not (found := payload.repository):
        raise Malformed("the payload has no repository")
    installation = payload.installation.id if payload.installation else 0
    repository = Repository(
        found.id, found.full_name, installation, found.archived, not found.private
    )
    if event == "push":
        if _may_change_rules(payload):
            yield RulesPushed(event_key("push", body), repository, payload.after)
        return
    if check := payload.check_run or payload.check_suite:
        number = check.pull_requests[0].number if check.pull_requests else 0
        yield RulesProposed(event_key("rerun", body), repository, number, check.head_sha)
        return
    post = payload.pull_request if event.startswith("pull_request") else payload.issue
    if event.startswith("discussion"):
        post = payload.discussion and replace(
            payload.discussion, category=payload.discussion.category or wire.Category()
        )
    if not post or (event.endswith("_comment") and not payload.comment):
        raise Malformed("the payload lacks its issue, pull request, discussion or comment")
    kind = _KINDS[event].get(payload.action)
    moved_here = payload.action == "opened" and payload.changes and payload.changes.old_issue
    if kind and not moved_here:
        yield _event(kind, payload, post, repository, body)
    if isinstance(post, _PullRequest) and post.head and payload.action in _NEW_HEAD:
        key = event_key("head", repository.id, post.number, post.head.sha)
        yield RulesProposed(
            key, repository, post.number, post.head.sha, wire.person(payload.sender).id
        )


def _may_change_rules(push: _Payload) -> bool:
    if not push.repository or push.ref != f"refs/heads/{push.repository.default_branch}":
        return False
    if push.forced or not 0 < len(push.commits) < _COMMITS_LISTED:
        return True
    return any(RULES_PATH in c.added + c.modified + c.removed for c in push.commits)


def _event(
    kind: EventKind, payload: _Payload, post: wire.Issue, repository: Repository, body: bytes
) -> Event:
    thread = post.thread(pull_request=isinstance(post, _PullRequest))
    comment = replace(payload.comment, minimized=None).comment() if payload.comment else None
    actor, edit = wire.person(payload.sender), None
    if payload.action == "edited":
        changes = payload.changes or _Changes()
        title = changes.title.text or "" if changes.title else thread.title
        text = wire.text(changes.body.text) if changes.body else (comment or thread).body
        edit = Edit(actor, title, text)
    if kind in ("open", "comment"):
        actor = comment.author if comment else thread.reporter
    # The delivery's GUID is not signed, so the key is made from the signed body.
    if payload.action in ("created", "opened"):
        key = event_key(kind, repository.id, thread.number, comment.id if comment else 0)
    else:
        key = event_key(kind, body)
    at = comment.updated if comment and kind == "comment" else thread.updated
    named = (payload.type or post.type) if kind == "type" else payload.label
    label = Label(named.name if named else "")
    lacks_labels = thread.kind == "discussion" and post.labels is None
    return Event(key, kind, repository, thread, actor, at, comment, label, edit, lacks_labels)
