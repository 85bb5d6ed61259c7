"""Errors that are told apart by what to do next."""

import re


class GitHubError(Exception):
    """The message names the request and the cause, and never holds a credential."""


class TransientError(GitHubError):
    """Try again soon. With `unsure`, a write may have taken effect all the same."""

    def __init__(self, message: str, *, unsure: bool = False) -> None:
        super().__init__(message)
        self.unsure = unsure


class RateLimited(GitHubError):
    """Send nothing before `until`: for the whole installation, or else for this event."""

    def __init__(self, message: str, until: float, *, is_for_all: bool = True) -> None:
        super().__init__(message)
        self.is_for_all = is_for_all
        self.until = until


class PermanentError(GitHubError):
    """Trying again would change nothing."""

    def __init__(self, message: str, status: int = 0) -> None:
        super().__init__(message)
        self.status = status

    @property
    def read_only(self) -> bool:
        return self.status == 403 and re.search("(is|was) (locked|archived)", str(self)) is not None

    @property
    def may_be_lag(self) -> bool:
        """GitHub also answers so for what is too new to have reached all its servers."""
        return self.status == 404 or (self.status == 422 and "Could not resolve" in str(self))

    @property
    def was_deleted(self) -> bool:
        return self.status == 410 and "issue was deleted" in str(self)

    @property
    def gone(self) -> bool:
        return self.status in (301, 404, 410)


class Unavailable(Exception):
    """A lookup that the event can do without has no answer. The message says why."""


class StoreError(Exception):
    """The database cannot be used. The message holds no password and no stored value."""
