"""The endpoints for a repository's trees and blobs."""

import base64
import hashlib
from collections.abc import Iterator

from aiohttp import web

from bot.sandbox.gate import Denied
from bot.sandbox.repo_api import REPO, repo_of
from bot.sandbox.state import Json

routes = web.RouteTableDef()

Files = dict[str, bytes]


def _blob_sha(content: bytes) -> str:
    return hashlib.sha1(content).hexdigest()


def _tree_sha(files: Files) -> str:
    return _blob_sha(repr(sorted((path, _blob_sha(c)) for path, c in files.items())).encode())


def _folders(files: Files) -> dict[str, Files]:
    """Each folder at any depth, with the files below it."""
    folders: dict[str, Files] = {}
    for path, content in files.items():
        steps = path.split("/")
        for depth in range(1, len(steps)):
            folders.setdefault("/".join(steps[:depth]), {})["/".join(steps[depth:])] = content
    return folders


def _entries(files: Files, url: str) -> Iterator[Json]:
    for path, below in _folders(files).items():
        sha = _tree_sha(below)
        yield {"path": path, "mode": "040000", "type": "tree", "sha": sha, "url": f"{url}/{sha}"}
    for path, content in files.items():
        blob = {"sha": _blob_sha(content), "size": len(content), "url": url}
        yield {"path": path, "mode": "100644", "type": "blob"} | blob


@routes.get(REPO + "/git/trees/{tree}")
async def get_tree(request: web.Request) -> web.Response:
    _, repo = repo_of(request, "contents")
    if not (head := repo.commits.get(repo.head)):
        raise Denied(409, "Git Repository is empty.")
    trees = {_tree_sha(files): files for files in (head, *_folders(head).values())}
    trees |= repo.commits | {"HEAD": head, "main": head}
    if (files := trees.get(request.match_info["tree"])) is None:
        raise Denied(404, "Not Found")
    url, is_recursive = str(request.url), "recursive" in request.query  # whatever its value
    entries = [entry for entry in _entries(files, url) if is_recursive or "/" not in entry["path"]]
    tree = {"sha": _tree_sha(files), "url": url, "tree": entries, "truncated": False}
    return web.json_response(tree)


@routes.get(REPO + "/git/blobs/{sha}")
async def get_blob(request: web.Request) -> web.Response:
    _, repo = repo_of(request, "contents")
    sha = request.match_info["sha"]
    for files in reversed(repo.commits.values()):
        for content in (content for content in files.values() if _blob_sha(content) == sha):
            text = {"content": base64.encodebytes(content).decode(), "encoding": "base64"}
            blob = {"sha": sha, "size": len(content), "node_id": sha, "url": str(request.url)}
            return web.json_response(blob | text)
    raise Denied(404, "Not Found")
