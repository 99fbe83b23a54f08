"""Signs each `hello` in, having checked its token with server/tokens.py, and keeps the class roster."""

import asyncio
from collections import OrderedDict
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, replace
from importlib.metadata import version
from weakref import WeakValueDictionary

from ..ladder.schedule import read_entrants
from ..protocol.errors import Refused
from ..protocol.maps import RosterMember
from ..protocol.names import GUEST_PREFIX, HOUSE_PREFIX, is_reserved, name_key
from ..protocol.passes import is_organiser_pass, make_organiser_pass, make_pass, make_worker_token
from ..protocol.requests import Hello, Member
from ..storage.read.archive import Archive
from ..storage.rows import Account
from ..storage.write.journal import Journal
from .ids import new_id
from .net.connection import Identity
from .settings import Settings
from .tokens import check_token, new_token, same_secret, token_digest, with_member_token

_RECENT = 20_000  # accounts that are kept in memory
_BROWSER_S = 30 * 24 * 3600  # for which an organiser stays signed in, after the last visit
_WORKER = "(worker)"  # which no name has for its key
_RESERVED = f"names that begin with {GUEST_PREFIX} or {HOUSE_PREFIX} are reserved"

GiveName = Callable[[Account, Account], Awaitable[None]]  # stores a new account in place of a guest's


@dataclass(frozen=True)
class SignedIn:
    identity: Identity
    name: str  # as it was registered
    token: str
    has_pass: bool = False  # as house bots and a ladder's local entrants do


class Accounts:
    def __init__(self, archive: Archive, journal: Journal, admin_token: str, settings: Settings) -> None:
        self.worker_token = settings.worker_token or make_worker_token(admin_token)
        self._archive = archive
        self._journal = journal
        self._admin_token = admin_token
        self._closed = settings.closed
        # By key, or a guest's by digest. A player whose clock runs can thus come back while the database is away.
        self._recent: OrderedDict[str, Account] = OrderedDict()
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    def _lock(self, key: str) -> asyncio.Lock:
        """The lock on a name, so that of two who claim it at once, one gets it."""
        return self._locks.setdefault(key, asyncio.Lock())

    def pass_for(self, name: str, ladder: str = "", worker: str | None = None) -> str:
        """A pass for a worker's bot serves only that worker, and only while the workers' token stays the same."""
        secret = self._admin_token if worker is None else f"{self._admin_token}/{self.worker_token}/{worker}"
        return make_pass(secret, name, ladder)

    def organiser_pass(self) -> str:
        return make_organiser_pass(self._admin_token, _BROWSER_S)

    async def sign_in(self, hello: Hello, on_new: Callable[[], None], give_name: GiveName) -> SignedIn:
        """Check a hello's tokens. Raises `Refused`, as may `on_new`, which is called before an account is made."""
        if (given := hello.admin_token) is not None and not (
            same_secret(given, self._admin_token) or is_organiser_pass(self._admin_token, given)
        ):
            raise Refused("unauthorized", "that is not this server's admin token", "admin_token")
        if hello.worker is not None:
            return self._on_worker(hello, hello.worker)
        admits_anyone = not self._closed or hello.admin_token is not None
        if hello.name is None:
            if hello.ladder is not None:
                raise Refused("unauthorized", "a ladder's entrant needs a name")
            if not admits_anyone:
                raise _closed()
            return await self._guest(hello.token, on_new)

        key, ladder_key = name_key(hello.name), hello.ladder and name_key(hello.ladder)
        has_pass = same_secret(hello.token, self.pass_for(hello.name, hello.ladder or ""))
        if has_pass and (ladder_key or key.startswith(HOUSE_PREFIX)):
            return SignedIn(Identity(key, ladder_key), hello.name, hello.token or "", has_pass)
        if key.startswith(HOUSE_PREFIX) and not ladder_key:
            raise Refused("unauthorized", f"the name {hello.name} is reserved for a house bot")
        if ladder_key and admits_anyone:  # before the name is registered for nothing
            await self._require_place(key, ladder_key)
        signed_in = await self._named(hello.name, hello, admits_anyone, on_new, give_name)
        if ladder_key and not admits_anyone:  # after, so that a stranger learns nothing
            await self._require_place(key, ladder_key)
        return replace(signed_in, identity=Identity(key, ladder_key), has_pass=has_pass)

    def _on_worker(self, hello: Hello, worker: str) -> SignedIn:
        """Sign in a worker, or one of its bots. Neither has an account."""
        name, token = hello.name or "worker", hello.token or ""
        if hello.ladder is not None:
            if not same_secret(token, self.pass_for(name, hello.ladder, worker)):
                raise Refused("unauthorized", "that is not the pass which this worker was given for the bot")
            return SignedIn(Identity(name_key(name), name_key(hello.ladder), worker), name, token, has_pass=True)
        if not same_secret(token, self.worker_token) or hello.slots is None:
            raise Refused(
                "unauthorized", "that is not this server's token for workers; see `plyhall admin worker-token`"
            )
        if hello.version != (release := version("plyhall")):
            raise Refused("bad_protocol", f"the server runs plyhall {release}, and its workers must run that too")
        return SignedIn(Identity(_WORKER, worker=worker), name, token, has_pass=True)

    async def _named(
        self, name: str, hello: Hello, admits_anyone: bool, on_new: Callable[[], None], give_name: GiveName
    ) -> SignedIn:
        key, token, guest = name_key(name), hello.token or new_token(), None
        async with self._lock(key):
            account = self._recent.get(key) or await self._archive.account(key)
            if account is None and admits_anyone:
                if is_reserved(name):
                    raise Refused("unauthorized", _RESERVED)
                if hello.guest_token is not None and (guest := await self._find_guest(hello.guest_token)) is None:
                    raise Refused("unauthorized", "`guest_token`: no guest of this server has that token")
                on_new()
                account = Account(key, name, token_digest(key, token))
                await (give_name(guest, account) if guest else self._journal.add_player(account))
            if account is not None:
                self._keep(key, account)
        fits = account is not None and check_token(account, token)
        if account is None or not (admits_anyone or (fits and account.roster is not None)):
            raise _closed()
        if not fits:
            raise Refused("unauthorized", f"the name {account.name} is taken; give its token, or choose another name")
        return SignedIn(Identity(key), account.name, token)

    async def _require_place(self, key: str, ladder_key: str) -> None:
        """An account may join a ladder that names it, or a standing one without submissions, but as no local bot."""
        ladder = await self._archive.ladder(ladder_key)
        if ladder is None:
            raise Refused("not_found", "there is no such ladder; its organiser must open it first")
        entrant = {name_key(each.name): each for each in read_entrants(ladder.entrants) if each.current}.get(key)
        if entrant is not None and entrant.local:
            raise Refused("unauthorized", f"the organiser of {ladder.name} runs a bot of that name; choose another")
        if entrant is None and (ladder.settings["pairs"] is not None or (ladder.plan or {}).get("intake")):
            raise Refused("unauthorized", f"{ladder.name} has no entrant of that name; ask its organiser to add you")

    async def _guest(self, token: str | None, on_new: Callable[[], None]) -> SignedIn:
        account = token and await self._find_guest(token)
        if not account or token is None:
            on_new()
            name, token = GUEST_PREFIX + new_id(7), new_token()
            account = Account(name, name, token_digest(name, token))
            await self._journal.add_player(account)
        self._keep(account.token_digest, account)
        return SignedIn(Identity(account.key), account.name, token)

    async def _find_guest(self, token: str) -> Account | None:
        digest = token_digest(GUEST_PREFIX, token)
        return self._recent.get(digest) or await self._archive.account_by_token(digest)

    def _keep(self, handle: str, account: Account) -> None:
        self._recent[handle] = account
        self._recent.move_to_end(handle)
        if len(self._recent) > _RECENT:
            self._recent.popitem(last=False)

    async def enrol(self, members: Sequence[Member], leavers: Sequence[str]) -> list[RosterMember]:
        """Add to the roster, and return all of it, with the tokens of `members`. It is safe to repeat.

        A name that somebody had registered before loses its old token, since that may not have been its owner.
        The `leavers` are taken off the roster first, and keep their accounts.
        """
        if any(is_reserved(member.name) for member in members):
            raise Refused("bad_message", _RESERVED)
        for key in map(name_key, leavers):
            async with self._lock(key):
                if (old := await self._archive.account(key)) is not None:
                    await self._journal.change_player(replace(old, roster=None))
                    self._recent.pop(key, None)
        tokens, newcomers = {}, set()
        for member in members:
            key = name_key(member.name)
            async with self._lock(key):
                old = await self._archive.account(key)
                if old is None or old.roster is None:
                    newcomers.add(key)
                account = Account(key, member.name, old.token_digest if old else "", member.columns)
                account, tokens[key] = with_member_token(self._admin_token, account, renew=key in newcomers)
                if account != old:
                    store = self._journal.add_player if old is None else self._journal.change_player
                    await store(account)
                    self._recent.pop(key, None)
        return [_member(each, tokens.get(each.key), each.key in newcomers) for each in await self._archive.roster()]

    async def reset_token(self, name: str) -> RosterMember:
        key = name_key(name)
        async with self._lock(key):
            old = await self._archive.account(key)
            if old is None:
                raise Refused("not_found", f"there is no account named {name}")
            if old.roster is None:
                token = new_token()
                account = replace(old, token_digest=token_digest(key, token))
            else:
                account, token = with_member_token(self._admin_token, old, renew=True)
            await self._journal.change_player(account)
            for handle in (key, old.token_digest):
                self._recent.pop(handle, None)
        return _member(account, token, new=True)


def _member(account: Account, token: str | None, new: bool) -> RosterMember:
    return RosterMember(name=account.name, columns=account.roster or {}, token=token, new=new)


def _closed() -> Refused:
    return Refused(
        "unauthorized", "this server is closed: sign in with the name and token that its organiser gave you", "closed"
    )
