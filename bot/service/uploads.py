"""Read webhook bodies. Until its signature is checked, anyone may have sent one."""

import asyncio
from dataclasses import dataclass, field

from aiohttp import web

MAX_BODY = 25 * 1024 * 1024  # GitHub's own limit
MAX_UNVERIFIED = 64_000_000  # bytes in all unfinished bodies; with buffers that is under 100 MB
READ_SECONDS = 10.0  # after which GitHub has given up on the delivery


class Oversized(Exception):
    """The body is over `MAX_BODY`."""


@dataclass(eq=False, slots=True)
class _Upload:
    deadline: asyncio.Timeout
    # One growing buffer would waste as much again.
    chunks: list[bytes] = field(default_factory=list)
    size: int = 0


class Uploads:
    """When there is no room, the oldest unfinished body is dropped. GitHub's arrive at once."""

    def __init__(self) -> None:
        self._held = 0  # bytes
        self._unfinished: dict[_Upload, None] = {}  # oldest first

    async def read(self, request: web.Request) -> bytes:
        """Raises `TimeoutError` if the body was too slow, or was dropped to make room."""
        if (request.content_length or 0) > MAX_BODY:
            raise Oversized
        if request.content.is_eof():  # as is usual, all of it came with the headers
            return request.content.read_nowait()
        async with asyncio.timeout(READ_SECONDS) as deadline:
            upload = _Upload(deadline)
            self._unfinished[upload] = None
            try:
                async for chunk in request.content.iter_any():
                    self._append(upload, chunk)
                if upload not in self._unfinished:
                    raise TimeoutError
                return b"".join(upload.chunks)
            finally:
                self._release(upload)

    def _append(self, upload: _Upload, chunk: bytes) -> None:
        if upload.size + len(chunk) > MAX_BODY:
            raise Oversized
        while self._held + len(chunk) > MAX_UNVERIFIED:
            oldest = next(iter(self._unfinished))
            self._release(oldest)
            if not oldest.deadline.expired():
                oldest.deadline.reschedule(0)
        if upload not in self._unfinished:
            raise TimeoutError
        upload.chunks.append(chunk)
        upload.size += len(chunk)
        self._held += len(chunk)

    def _release(self, upload: _Upload) -> None:
        self._unfinished.pop(upload, None)
        self._held -= upload.size
        upload.chunks, upload.size = [], 0
