"""The service's configuration, from the environment."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from cryptography.hazmat.primitives.asymmetric.rsa import RSAPrivateKey

from bot.endpoint import Endpoint
from bot.environment import Environment, SettingsError
from bot.github.auth import load_key
from bot.github.transport import TIMEOUT

MIN_CONSOLE_TOKEN = 16


@dataclass(frozen=True, slots=True)
class Settings:
    app_id: str
    private_key: RSAPrivateKey = field(repr=False)
    webhook_secret: str = field(repr=False)
    api_url: str
    rules: Path
    database_url: str = field(repr=False)
    host: str
    port: int
    owners: frozenset[str]
    pacing: bool
    settle_seconds: float
    dry_run: bool
    former_login: str
    cache: Path
    cache_bytes: float
    llm: Endpoint | None
    llm_limit: int
    llm_private: bool
    console_token: str = field(repr=False)
    timeout: float = TIMEOUT

    @classmethod
    def read(cls, env: Environment) -> "Settings":
        """Raises `SettingsError` with a line for each variable that is wrong."""
        readers: dict[str, Callable[[], Any]] = {
            "app_id": lambda: _app_id(env),
            "private_key": lambda: _private_key(env),
            "webhook_secret": lambda: env.secret(
                "GITHUB_WEBHOOK_SECRET", "the secret of the App's webhook"
            ),
            "api_url": lambda: env.api_url,
            "port": lambda: int(env.number("PORT", 8080, 65535)),
            "pacing": lambda: env.switch("FOLLOWUP_PACING", "on"),
            "settle_seconds": lambda: env.number("FOLLOWUP_SETTLE_SECONDS", 120, 3600),
            "dry_run": lambda: env.switch("FOLLOWUP_DRY_RUN", "off"),
            "cache_bytes": lambda: 1e6 * env.number("FOLLOWUP_CACHE_MEGABYTES", 2000, 10_000_000),
            "llm": lambda: Endpoint.read(env),
            "llm_limit": lambda: int(env.number("FOLLOWUP_LLM_LIMIT", 500, 10_000_000)),
            "llm_private": lambda: env.switch("FOLLOWUP_LLM_PRIVATE", "off"),
            "console_token": lambda: _console_token(env),
        }
        values, problems = {}, []
        for name, read in readers.items():
            try:
                values[name] = read()
            except SettingsError as error:
                problems.append(str(error))
        if problems:
            raise SettingsError("\n".join(problems))
        return cls(
            rules=env.rules,
            cache=env.cache,
            former_login=env.former_login,
            database_url=env.database_url,
            host=env.get("HOST", "127.0.0.1"),
            owners=frozenset(env.get("FOLLOWUP_OWNERS").casefold().replace(",", " ").split()),
            **values,
        )

    def serves(self, owner: str) -> bool:
        return not self.owners or owner.casefold() in self.owners


def _app_id(env: Environment) -> str:
    if not (app_id := env.get("GITHUB_APP_ID")):
        raise SettingsError("set GITHUB_APP_ID to the App's id; `followup setup` registers one")
    return app_id


def _private_key(env: Environment) -> RSAPrivateKey:
    try:
        return load_key(env.secret("GITHUB_PRIVATE_KEY", "the App's private key"))
    except ValueError as error:
        fix = "give the content of the .pem file, or its path in GITHUB_PRIVATE_KEY_FILE"
        raise SettingsError(f"GITHUB_PRIVATE_KEY is {error}; {fix}") from None


def _console_token(env: Environment) -> str:
    token = env.get("FOLLOWUP_CONSOLE_TOKEN")
    if 0 < len(token) < MIN_CONSOLE_TOKEN:
        raise SettingsError(
            f"FOLLOWUP_CONSOLE_TOKEN needs at least {MIN_CONSOLE_TOKEN} characters; "
            "`openssl rand -hex 24` makes one"
        )
    return token
