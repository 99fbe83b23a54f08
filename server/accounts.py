"""Who a `hello` is. Tokens are stored only as digests."""

from __future__ import annotations

import asyncio
import hashlib
import hmac
import secrets
from collections import OrderedDict
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any
from weakref import WeakValueDictionary

from ..protocol.errors import Refused
from ..protocol.names import GUEST_PREFIX, HOUSE_PREFIX, is_reserved, name_key
from ..protocol.passes import make_pass
from ..protocol.requests import Hello, Member
from ..storage.archive import Archive
from ..storage.journal import Journal
from ..storage.rows import Account
from .connection import Identity
from .ids import new_id

_RECENT = 20_000


def _same_secret(given: str | None, expected: str) -> bool:
    return hmac.compare_digest((given or "").encode(), expected.encode())


def _digest(key: str, token: str) -> str:
    """A name salts its token. A guest is found by the token alone, which the server made at random."""
    salt = "" if key.startswith(GUEST_PREFIX) else key
    return hashlib.sha256(f"{salt}/{token}".encode()).hexdigest()


def _new_token() -> str:
    return secrets.token_urlsafe(24).replace("-", "x")  # a leading dash would look like an option, or a formula


class Accounts:
    def __init__(self, archive: Archive, journal: Journal, admin_token: str, closed: bool) -> None:
        self._archive = archive
        self._journal = journal
        self._admin_token = admin_token
        self._closed = closed
        # By key, or a guest's by digest. A player whose clock runs can thus come back while the database is away.
        self._recent: OrderedDict[str, Account] = OrderedDict()
        self._claims: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    def pass_for(self, name: str, ladder: str = "") -> str:
        return make_pass(self._admin_token, name, ladder)

    def has_pass(self, hello: Hello) -> bool:
        """Whether it is a house bot, or a ladder's local entrant."""
        return hello.name is not None and _same_secret(hello.token, self.pass_for(hello.name, hello.ladder or ""))

    async def sign_in(self, hello: Hello, on_new: Callable[[], None]) -> tuple[Identity, str, str]:
        """The identity, the name as it was registered, and the token. Raises `Refused`, as may `on_new`.

        That is called before an account is made.
        """
        if hello.admin_token is not None and not _same_secret(hello.admin_token, self._admin_token):
            raise Refused("unauthorized", "that is not this server's admin token", "admin_token")
        open_door = not self._closed or hello.admin_token is not None
        if hello.name is None:
            if hello.ladder is not None:
                raise Refused("unauthorized", "a ladder's entrant needs a name")
            if not open_door:
                raise _closed()
            return await self._guest(hello.token, on_new)

        key, ladder_key = name_key(hello.name), hello.ladder and name_key(hello.ladder)
        if ladder_key or key.startswith(HOUSE_PREFIX):
            if self.has_pass(hello):
                return Identity(key, ladder_key), hello.name, hello.token or ""
            if not ladder_key:
                raise Refused("unauthorized", f"the name {hello.name} is reserved for a house bot")
        if ladder_key and open_door:  # before the name is registered for nothing
            await self._require_place(key, ladder_key)
        name, token = await self._named(hello.name, hello.token or _new_token(), open_door, on_new)
        if ladder_key and not open_door:  # after, so that a stranger learns nothing
            await self._require_place(key, ladder_key)
        return Identity(key, ladder_key), name, token

    async def _named(self, name: str, token: str, open_door: bool, on_new: Callable[[], None]) -> tuple[str, str]:
        key = name_key(name)
        async with self._claims.setdefault(key, asyncio.Lock()):
            account = self._recent.get(key) or await self._archive.account(key)
            if account is None and open_door:
                if is_reserved(name):
                    raise Refused(
                        "unauthorized", f"names that begin with {GUEST_PREFIX} or {HOUSE_PREFIX} are reserved"
                    )
                on_new()
                account = Account(key, name, _digest(key, token))
                await self._journal.add_player(account)
            if account is not None:
                self._keep(key, account)
        fits = account is not None and _same_secret(_digest(key, token), account.token_digest)
        if account is None or not (open_door or (fits and account.roster is not None)):
            raise _closed()
        if not fits:
            raise Refused("unauthorized", f"the name {account.name} is taken; give its token, or choose another name")
        return account.name, token

    async def _require_place(self, key: str, ladder_key: str) -> None:
        """An account may join a standing ladder, or one that names it, but never in a local bot's place."""
        ladder = await self._archive.ladder(ladder_key, whole=False)
        if ladder is None:
            raise Refused("not_found", "there is no such ladder; its organiser must open it first")
        entrant = next((each for each in ladder.entrants if each["current"] and name_key(each["name"]) == key), None)
        if entrant is not None and entrant["local"]:
            raise Refused("unauthorized", f"the organiser of {ladder.name} runs a bot of that name; choose another")
        if entrant is None and ladder.settings["pairs"] is not None:
            raise Refused("unauthorized", f"{ladder.name} has no entrant of that name; ask its organiser to add you")

    async def _guest(self, token: str | None, on_new: Callable[[], None]) -> tuple[Identity, str, str]:
        digest = _digest(GUEST_PREFIX, token or "")
        account = token and (self._recent.get(digest) or await self._archive.account_by_token(digest))
        if not account or token is None:
            on_new()
            name, token = GUEST_PREFIX + new_id(7), _new_token()
            await self._journal.add_player(account := Account(name, name, _digest(name, token)))
        self._keep(account.token_digest, account)
        return Identity(account.key), account.name, token

    def _keep(self, handle: str, account: Account) -> None:
        self._recent[handle] = account
        self._recent.move_to_end(handle)
        if len(self._recent) > _RECENT:
            self._recent.popitem(last=False)

    async def enrol(self, members: Sequence[Member]) -> list[dict[str, Any]]:
        """Add to the roster, and return all of it. Only a newcomer gets a token, and so only theirs is known.

        A name that somebody had registered before gets a new token, since that may not have been its owner.
        """
        if any(is_reserved(member.name) for member in members):
            raise Refused("bad_message", f"names that begin with {GUEST_PREFIX} or {HOUSE_PREFIX} are reserved")
        tokens = {}
        for member in members:
            key = name_key(member.name)
            async with self._claims.setdefault(key, asyncio.Lock()):
                old = await self._archive.account(key)
                if old is None or old.roster is None:
                    tokens[key] = _new_token()
                digest = _digest(key, tokens[key]) if key in tokens or old is None else old.token_digest
                store = self._journal.change_player if old else self._journal.add_player
                await store(Account(key, member.name, digest, member.columns))
                self._recent.pop(key, None)
        return [_member(account, tokens.get(account.key)) for account in await self._archive.roster()]

    async def reset_token(self, name: str) -> dict[str, Any]:
        key = name_key(name)
        async with self._claims.setdefault(key, asyncio.Lock()):
            account = await self._archive.account(key)
            if account is None:
                raise Refused("not_found", f"there is no account named {name}")
            token = _new_token()
            await self._journal.change_player(replace(account, token_digest=_digest(key, token)))
            for handle in (key, account.token_digest):
                self._recent.pop(handle, None)
        return _member(account, token)


def _member(account: Account, token: str | None) -> dict[str, Any]:
    return {"name": account.name, "columns": account.roster or {}, "token": token}


def _closed() -> Refused:
    return Refused(
        "unauthorized", "this server is closed: sign in with the name and token that its organiser gave you", "closed"
    )
