"""Who a `hello` is. Tokens are stored only as digests."""

from __future__ import annotations

import asyncio
import hashlib
import hmac
import secrets
from weakref import WeakValueDictionary

from ..protocol.errors import Refused
from ..protocol.names import GUEST_PREFIX, HOUSE_PREFIX, name_key
from ..protocol.passes import make_pass
from ..protocol.requests import Hello
from ..storage.archive import Archive
from ..storage.journal import Journal
from ..storage.rows import Account
from .connection import Identity
from .ids import new_id


def same_secret(given: str | None, expected: str) -> bool:
    return hmac.compare_digest((given or "").encode(), expected.encode())


def _digest(key: str, token: str) -> str:
    """A name salts its token. A guest is found by the token alone, which the server made at random."""
    salt = "" if key.startswith(GUEST_PREFIX) else key
    return hashlib.sha256(f"{salt}/{token}".encode()).hexdigest()


class Accounts:
    def __init__(self, archive: Archive, journal: Journal, admin_token: str) -> None:
        self._archive = archive
        self._journal = journal
        self._admin_token = admin_token
        self._claims: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def sign_in(self, hello: Hello) -> tuple[Identity, str, str]:
        """The identity, the name as it was registered, and the token. Raises `Refused`."""
        if hello.name is None:
            if hello.ladder is not None:
                raise Refused("unauthorized", "a ladder's entrant needs a name and its pass")
            return await self._guest(hello.token)
        key = name_key(hello.name)
        if hello.ladder is not None or key.startswith(HOUSE_PREFIX):
            expected = make_pass(self._admin_token, hello.name, hello.ladder or "")
            if not same_secret(hello.token, expected):
                why = f"is no entrant of {hello.ladder}" if hello.ladder else "is reserved for a house bot"
                raise Refused("unauthorized", f"the name {hello.name} {why}")
            return Identity(key, hello.ladder and name_key(hello.ladder)), hello.name, expected

        token = hello.token or secrets.token_urlsafe(24)
        async with self._claims.setdefault(key, asyncio.Lock()):
            account = await self._archive.account(key)
            if account is None:
                if key.startswith(GUEST_PREFIX):
                    raise Refused("unauthorized", f"names that begin with {GUEST_PREFIX} are reserved for guests")
                account = Account(key, hello.name, _digest(key, token))
                await self._journal.add_player(account)
        if not same_secret(_digest(key, token), account.token_digest):
            raise Refused("unauthorized", f"the name {account.name} is taken; give its token, or choose another name")
        return Identity(key), account.name, token

    async def _guest(self, token: str | None) -> tuple[Identity, str, str]:
        if token is not None and (account := await self._archive.account_by_token(_digest(GUEST_PREFIX, token))):
            return Identity(account.key), account.name, token
        name, token = GUEST_PREFIX + new_id(7), secrets.token_urlsafe(24)
        await self._journal.add_player(Account(name, name, _digest(name, token)))
        return Identity(name), name, token
