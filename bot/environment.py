"""Read environment variables, and say what is wrong with one."""

import math
import os
from collections.abc import Mapping
from pathlib import Path

from yarl import URL

_SWITCH = {"on": True, "true": True, "yes": True, "1": True}
_SWITCH |= {"off": False, "false": False, "no": False, "0": False}


class SettingsError(Exception):
    """Says what to fix, in one line for each problem."""


class Environment:
    """An empty variable is an unset one, as Compose passes those."""

    def __init__(self, variables: Mapping[str, str] = os.environ) -> None:
        self._variables = variables

    def get(self, name: str, default: str = "") -> str:
        return self._variables.get(name, "").strip() or default

    @property
    def api_url(self) -> str:
        url = self.url("GITHUB_API_URL", "https://HOST/api/v3", "https://api.github.com")
        return str(url).rstrip("/")

    @property
    def database_url(self) -> str:
        return self.get("DATABASE_URL", "sqlite:///followup.db")

    @property
    def rules(self) -> Path:
        return Path(self.get("FOLLOWUP_RULES", "rules.yaml"))

    @property
    def cache(self) -> Path:
        usual = Path(self.get("XDG_CACHE_HOME", "~/.cache"), "followup")
        # Unlike Path's own method, this does not raise for a user without a home.
        return Path(os.path.expanduser(self.get("FOLLOWUP_CACHE") or usual))  # noqa: PTH111

    @property
    def former_login(self) -> str:
        """Every login that Followup can have had is a bot's, so "[bot]" may be left out."""
        login = self.get("FOLLOWUP_FORMER_LOGIN").lstrip("@")
        return login and login.removesuffix("[bot]") + "[bot]"

    def url(self, name: str, example: str, default: str = "") -> URL:
        try:
            url = URL(self.get(name, default))
        except ValueError:
            url = URL()
        if url.scheme not in ("http", "https") or not url.host:
            raise SettingsError(f"{name} must be a URL such as {example}")
        return url

    def secret(self, name: str, what: str) -> str:
        value = self._variables.get(name, "")
        if path := self.get(f"{name}_FILE"):
            if value.strip():
                raise SettingsError(f"both {name} and {name}_FILE are set; unset one")
            try:
                value = Path(path).read_text(encoding="utf-8-sig").rstrip("\r\n")
            except (OSError, UnicodeDecodeError) as error:
                cause = getattr(error, "strerror", "it is not text")
                raise SettingsError(f"{name}_FILE cannot be read: {cause}") from None
        if not value.strip():
            raise SettingsError(f"set {name} or {name}_FILE to {what}")
        return value

    def switch(self, name: str, default: str) -> bool:
        if (value := _SWITCH.get(self.get(name, default).lower())) is None:
            raise SettingsError(f"{name} must be on or off")
        return value

    def number(self, name: str, default: int, most: int) -> float:
        try:
            value = float(self.get(name, str(default)))
        except ValueError:
            value = math.nan
        if not 0 <= value <= most:
            raise SettingsError(f"{name} must be a number from 0 to {most}")
        return value
