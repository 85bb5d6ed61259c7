"""GraphQL reports a failure with status 200. This tells which REST status it amounts to."""

import re
from typing import Any

import msgspec
from msgspec import Struct

_LIMITED = re.compile("rate.limit|secondary rate|abuse", re.IGNORECASE)
_STATUSES = {
    "NOT_FOUND": 404,
    "FORBIDDEN": 403,
    "INSUFFICIENT_SCOPES": 403,
    "INTERNAL": 500,
    "SERVICE_UNAVAILABLE": 503,
}


class Failure(Struct):
    message: str = ""
    type: str | None = None
    extensions: dict[str, Any] | None = None

    @property
    def status(self) -> int:
        if _LIMITED.search(f"{self.type} {self.message}"):
            return 429
        if "submitted too quickly" in self.message:
            return 408
        if re.search("(is|was) (locked|archived)", self.message):
            return 403
        is_about_the_query = self.type or self.extensions
        return _STATUSES.get(self.type or "", 422 if is_about_the_query else 500)

    @property
    def is_out_of_points(self) -> bool:
        """GraphQL's own hourly quota is spent. Unlike a secondary limit, that leaves REST free."""
        return self.status == 429 and "secondary" not in self.message


class _Reply(Struct):
    errors: list[Failure] | None = None


def failure_in(content: bytes) -> Failure | None:
    """Partial data beside an error counts for nothing. Of several errors, a limit comes first."""
    try:
        failures = msgspec.json.decode(content, type=_Reply).errors or []
    except msgspec.DecodeError:
        return Failure("a reply that cannot be read")
    return max(failures, key=lambda failure: failure.status == 429, default=None)
