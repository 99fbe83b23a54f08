"""Who a `hello` is. Tokens are stored only as digests.

The token of a member of the roster is worked out from the admin token and a random seed, so the organiser can be shown
it again. Such an account's `token_digest` holds the seed, and then the digest of each token that has been shown.
"""

from __future__ import annotations

import asyncio
import base64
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
from ..storage.read.archive import Archive
from ..storage.rows import Account
from ..storage.write.journal import Journal
from .ids import new_id
from .net.connection import Identity

_RECENT = 20_000


def _same_secret(given: str | None, expected: str) -> bool:
    return hmac.compare_digest((given or "").encode(), expected.encode())


def _digest(key: str, token: str) -> str:
    """A name salts its token. A guest is found by the token alone, which the server made at random."""
    salt = "" if key.startswith(GUEST_PREFIX) else key
    return hashlib.sha256(f"{salt}/{token}".encode()).hexdigest()


def _fits(account: Account, token: str) -> bool:
    return any(_same_secret(_digest(account.key, token), each) for each in account.token_digest.split())


def _as_token(secret: bytes) -> str:
    """It has no dash, since one in front would look like an option, or a formula."""
    return base64.urlsafe_b64encode(secret[:24]).decode().replace("-", "x")


def _new_token() -> str:
    return _as_token(secrets.token_bytes())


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
        fits = account is not None and _fits(account, token)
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

    async def enrol(self, members: Sequence[Member], leavers: Sequence[str]) -> list[dict[str, Any]]:
        """Add to the roster, and return all of it, with the tokens of `members`. It is safe to repeat.

        A name that somebody had registered before loses its old token, since that may not have been its owner.
        The `leavers` are taken off the roster first, and keep their accounts.
        """
        if any(is_reserved(member.name) for member in members):
            raise Refused("bad_message", f"names that begin with {GUEST_PREFIX} or {HOUSE_PREFIX} are reserved")
        for key in map(name_key, leavers):
            async with self._claims.setdefault(key, asyncio.Lock()):
                if (old := await self._archive.account(key)) is not None:
                    await self._journal.change_player(replace(old, roster=None))
                    self._recent.pop(key, None)
        tokens, newcomers = {}, set()
        for member in members:
            key = name_key(member.name)
            async with self._claims.setdefault(key, asyncio.Lock()):
                old = await self._archive.account(key)
                if old is None or old.roster is None:
                    newcomers.add(key)
                digests = old.token_digest if old and key not in newcomers else secrets.token_hex()
                account, tokens[key] = self._with_token(Account(key, member.name, digests, member.columns))
                if account != old:
                    await (self._journal.change_player if old else self._journal.add_player)(account)
                    self._recent.pop(key, None)
        return [_member(each, tokens.get(each.key), each.key in newcomers) for each in await self._archive.roster()]

    async def reset_token(self, name: str) -> dict[str, Any]:
        key = name_key(name)
        async with self._claims.setdefault(key, asyncio.Lock()):
            old = await self._archive.account(key)
            if old is None:
                raise Refused("not_found", f"there is no account named {name}")
            if old.roster is None:
                token = _new_token()
                account = replace(old, token_digest=_digest(key, token))
            else:
                account, token = self._with_token(replace(old, token_digest=secrets.token_hex()))
            await self._journal.change_player(account)
            for handle in (key, old.token_digest):
                self._recent.pop(handle, None)
        return _member(account, token, new=True)

    def _with_token(self, account: Account) -> tuple[Account, str]:
        """A member's account, made to accept the token that is returned with it.

        After the admin token has changed that is another token, and those that were handed out before still work.
        """
        seed = account.token_digest.split()[0]
        token = _as_token(hmac.digest(self._admin_token.encode(), f"member:{seed}".encode(), "sha256"))
        if not _fits(account, token):
            account = replace(account, token_digest=f"{account.token_digest} {_digest(account.key, token)}")
        return account, token


def _member(account: Account, token: str | None, new: bool) -> dict[str, Any]:
    """`new` says that any token which the name had before has stopped working."""
    return {"name": account.name, "columns": account.roster or {}, "token": token, "new": new}


def _closed() -> Refused:
    return Refused(
        "unauthorized", "this server is closed: sign in with the name and token that its organiser gave you", "closed"
    )
