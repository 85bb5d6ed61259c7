"""Authenticate as the App, and as each of its installations."""

import asyncio
import base64
import binascii
import re
from collections.abc import AsyncIterator
from contextlib import suppress

import jwt
from cachetools import LRUCache, TTLCache
from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives.asymmetric.rsa import RSAPrivateKey
from cryptography.hazmat.primitives.serialization import load_pem_private_key
from msgspec import Struct

from bot.github import wire
from bot.github.api import Api, convert
from bot.github.client import Client
from bot.github.transport import Server, Transport
from bot.model import MINUTE, Person
from bot.model.errors import TransientError

PERMISSIONS = {
    "issues": "write",
    "pull_requests": "write",
    "contents": "read",
    "checks": "write",
    "metadata": "read",
}
EVENTS = ("issue_comment", "issues", "pull_request", "push")
REVIEW_EVENT = "pull_request_review"  # without it, `on: activity` learns of a review later
# Only rules with `kind: discussion`, and a search of discussions, need these.
DISCUSSION_PERMISSIONS = {"discussions": "write"}
DISCUSSION_EVENTS = ("discussion", "discussion_comment")

_PEM = re.compile(r"(-----BEGIN [A-Z ]+-----)(.*?)(-----END [A-Z ]+-----)", re.DOTALL)


def load_key(text: str) -> RSAPrivateKey:
    """Read a PEM as it survives in a variable: whole, with literal `\\n`, or in base64."""
    if "-----" not in text:
        with suppress(binascii.Error, ValueError):
            text = base64.b64decode(text).decode()
    if pem := _PEM.search(text.replace("\\r", "").replace("\\n", "\n")):
        with suppress(ValueError, TypeError, UnsupportedAlgorithm):
            lines = "\n".join([pem[1], *pem[2].split(), pem[3]])
            if isinstance(key := load_pem_private_key(lines.encode(), None), RSAPrivateKey):
                return key
    raise ValueError("not an RSA private key in PEM form")


class Registration(Struct):
    slug: str
    html_url: str = ""
    permissions: dict[str, str] = {}
    events: list[str] = []


class _Grant(Struct):
    token: str
    permissions: dict[str, str] | None = None


class App:
    def __init__(
        self, server: Server, app_id: str, key: RSAPrivateKey, former_login: str = ""
    ) -> None:
        self.server = server
        self.former_login = former_login
        self.api = Api(Transport(server, self))
        self._drift = 0.0  # for which the JWT's times are corrected
        self.installations: LRUCache[int, Installation] = LRUCache(500)
        self._id = app_id
        self._key = key
        self._login = ""
        self._jwt: TTLCache[float, str] = TTLCache(1, 5 * MINUTE, server.now)

    async def authorization(self) -> str:
        if not (token := self._jwt.get(self._drift)):
            issued = int(self.server.now() + self._drift) - MINUTE
            claims = {"iat": issued, "exp": issued + 9 * MINUTE, "iss": self._id}
            token = self._jwt[self._drift] = jwt.encode(claims, self._key, "RS256")
        return f"Bearer {token}"

    def rejected(self, authorization: str) -> bool:
        """Of the causes of a 401, only a wrong clock can be corrected here."""
        self._jwt.clear()
        self._drift = self.api.transport.drift
        return True

    def installation(self, installation_id: int) -> "Installation":
        if installation_id not in self.installations:
            self.installations[installation_id] = Installation(self, installation_id)
        return self.installations[installation_id]

    async def registration(self) -> Registration:
        return await self.api.item(Registration, "/app")

    async def is_me(self, who: Person, via: wire.ViaApp | None = None) -> bool:
        """`via` alone is not enough, because it is also set when the App acts for a person."""
        if not who.bot:
            return False
        if via and (via.client_id or self._id.isdigit()):
            return self._id in (str(via.id), via.client_id)
        return who.is_named(await self.login())

    async def login(self) -> str:
        self._login = self._login or f"{(await self.registration()).slug}[bot]"
        return self._login

    async def installed(self) -> list[wire.Installed]:
        return [entry async for entry in self.api.items(wire.Installed, "/app/installations")]

    async def installation_in(self, repository: str) -> "Installation":
        found = await self.api.item(wire.Installed, f"/repos/{repository}/installation")
        return self.installation(found.id)

    def deliveries(self) -> AsyncIterator[wire.Delivery]:
        """The webhook's log, newest first."""
        return self.api.items(wire.Delivery, "/app/hook/deliveries")

    async def redeliver(self, delivery: wire.Delivery) -> None:
        await self.api.post(f"/app/hook/deliveries/{delivery.id}/attempts")


class Installation(Client):
    """The App in one account."""

    def __init__(self, app: App, installation_id: int) -> None:
        super().__init__(app.server, app.former_login)
        self.app = app
        self._id = installation_id
        self._grants: TTLCache[int, _Grant] = TTLCache(1, 50 * MINUTE, app.server.now)
        self._minting = asyncio.Lock()

    async def authorization(self) -> str:
        return f"token {(await self._grant()).token}"

    def rejected(self, authorization: str) -> bool:
        if (grant := self._grants.get(self._id)) and authorization.endswith(grant.token):
            self._grants.clear()
        return True

    async def is_me(self, who: Person, via: wire.ViaApp | None) -> bool:
        return await self.app.is_me(who, via)

    async def may(self, permission: str) -> bool:
        granted = (await self._grant()).permissions
        return granted is None or permission in granted

    async def _grant(self) -> _Grant:
        with suppress(KeyError):
            return self._grants[self._id]
        async with self._minting:
            if not (grant := self._grants.get(self._id)):
                url = f"/app/installations/{self._id}/access_tokens"
                try:
                    grant = convert(await self.app.api.post(url), _Grant)
                except TransientError as error:  # the write that wanted this token was never sent
                    raise TransientError(str(error)) from None
                self._grants[self._id] = grant
            return grant
