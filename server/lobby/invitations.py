"""Challenges with a seat for whoever has the link. They are stored, so they outlast connections and restarts."""

import asyncio
from dataclasses import replace

from ...games import GameError, load_game
from ...protocol import events
from ...protocol.errors import Refused
from ...protocol.timecontrol import read_time
from ...records.playing import Seat
from ...storage.background import in_background
from ...storage.read.archive import Archive
from ...storage.rows import InvitationTerms, StoredInvitation
from ...storage.write.journal import Journal, wall_ms
from ..ids import new_id
from ..net.connection import Connection, Identity, Reply
from ..play.clock import ClockSetting
from ..play.hosted_games import require_playable
from ..play.registry import MatchRegistry
from ..play.terms import Terms

LIFETIME_MS = 24 * 3_600_000


class Invitations:
    def __init__(self, journal: Journal, archive: Archive, registry: MatchRegistry) -> None:
        self._journal = journal
        self._archive = archive
        self._registry = registry
        self._open: dict[str, StoredInvitation] = {}
        self._concerning: dict[str, dict[str, StoredInvitation]] = {}  # by a player's key
        self._lock = asyncio.Lock()  # so that `_open` only ever holds what is committed

    async def recover(self) -> None:
        for each in sorted(await self._archive.invitations(), key=lambda each: each.expires_at_ms):
            if await in_background(_still_playable, each):
                self._keep(each)

    def _keep(self, invitation: StoredInvitation) -> None:
        """Add or update an open invitation. A new one goes last, so `_open` is in the order of expiry."""
        if invitation.id in self._open:
            self._unlist(self._open[invitation.id])
        self._open[invitation.id] = invitation
        for key in _keys(invitation):
            self._concerning.setdefault(key, {})[invitation.id] = invitation

    def _unlist(self, invitation: StoredInvitation) -> None:
        for key in _keys(invitation):
            del self._concerning[key][invitation.id]
            if not self._concerning[key]:
                del self._concerning[key]

    def __contains__(self, challenge: str) -> bool:
        return challenge in self._open and self._open[challenge].expires_at_ms > wall_ms()

    def has_seated(self, key: str) -> bool:
        concerning = self._concerning.get(key, {}).values()
        return any(each.id in self and _seat_of(each, key) is not None for each in concerning)

    async def issue(self, connection: Connection, seats: list[Identity | None], terms: Terms, reply: Reply) -> None:
        key = _account_key(connection)
        stored_terms: InvitationTerms = {
            "game": terms.game.id,
            "time": terms.time.written() if terms.time else None,
            "rated": terms.rated,
            "start": terms.start,
            "opening": list(terms.opening),
            "by": connection.name,
            "owner": key,
            "reserved": [each.key if each else None for each in seats],
        }
        taken = [connection.seat(terms.game.id) if each == connection.identity else None for each in seats]
        most = connection.limits.player_invitations
        invitation = StoredInvitation(new_id(20), stored_terms, taken, None, wall_ms() + LIFETIME_MS)
        async with self._lock:
            while self._open and (oldest := next(iter(self._open))) not in self:
                self._unlist(self._open.pop(oldest))
            if sum(each.terms["owner"] == key for each in self._concerning.get(key, {}).values()) >= most:
                raise Refused("busy", f"a player may have {most} invitations open; cancel one first")
            await self._journal.add_invitation(invitation)
            self._keep(invitation)
        reply.ok(challenge=invitation.id, rated=terms.rated)
        for each in self._concerned(invitation):
            self._tell(each, invitation)

    async def look_up(self, challenge: str) -> events.Invitation:
        """Describe an invitation, without taking a seat. A used one still leads to its match."""
        if challenge in self:
            return _event(self._open[challenge])
        for stored in await self._archive.invitations(challenge):
            if stored.match_id is not None and stored.expires_at_ms > wall_ms():
                return _event(stored)
        raise _gone()

    async def accept(self, connection: Connection, challenge: str, reply: Reply) -> None:
        key = _account_key(connection)
        async with self._lock:
            invitation = self._require(challenge)
            if _seat_of(invitation, key) is not None:
                return reply.ok()
            reserved = invitation.terms["reserved"]
            free = [seat for seat, each in enumerate(invitation.seats) if each is None and reserved[seat] is None]
            if key not in reserved and not free:
                raise Refused("busy", "the seats that are left are for other players")
            if why := connection.why_full():
                raise Refused("busy", why)
            seat = connection.seat(invitation.terms["game"])
            await self._seat(invitation, reserved.index(key) if key in reserved else free[0], seat, reply)

    async def decline(self, connection: Connection, challenge: str, reply: Reply) -> None:
        """Its owner or a named opponent ends it. Someone who came by the link only gives the seat back."""
        key = _account_key(connection)
        async with self._lock:
            invitation = self._require(challenge)
            if key in invitation.terms["reserved"]:
                await self._journal.drop_invitation(challenge)
                self._unlist(self._open.pop(challenge))
                reply.ok()
                for each in self._concerned(invitation):
                    each.send(events.Declined(challenge=challenge))
            elif (seat := _seat_of(invitation, key)) is not None:
                await self._seat(invitation, seat, None, reply)
            else:
                reply.ok()

    def remind(self, connection: Connection) -> None:
        if connection.identity.ladder_key is None:
            for challenge, invitation in self._concerning.get(connection.identity.key, {}).items():
                if challenge in self:
                    self._tell(connection, invitation)

    async def _seat(self, invitation: StoredInvitation, index: int, seat: Seat | None, reply: Reply) -> None:
        """Put a player in a seat, or free it. The match begins once all are taken."""
        seats = invitation.seats.copy()
        seats[index] = seat
        invitation = replace(invitation, seats=seats)
        if all(seats):
            seated = [each for each in seats if each]
            terms = await in_background(_terms, invitation)
            match = await self._registry.start_invited(terms, seated, invitation.id, reply)
            self._unlist(self._open.pop(invitation.id))
            invitation = replace(invitation, match_id=match)
        else:
            await self._journal.seat_invited(invitation)
            self._keep(invitation)
            reply.ok()
        for each in self._concerned(invitation):
            if each.views:
                each.send(_event(invitation))

    def _require(self, challenge: str) -> StoredInvitation:
        if challenge not in self:
            raise _gone()
        return self._open[challenge]

    def _concerned(self, invitation: StoredInvitation) -> list[Connection]:
        return [connection for key in _keys(invitation) for connection in self._registry.connections(Identity(key))]

    def _tell(self, connection: Connection, invitation: StoredInvitation) -> None:
        if _seat_of(invitation, connection.identity.key) is None:
            connection.send(_challenged(invitation))
        elif connection.views:
            connection.send(_event(invitation))


def _account_key(connection: Connection) -> str:
    """An entrant may accept and decline, since its ladder challenges it, but it has no account to take a seat with."""
    if connection.identity.ladder_key is not None:
        raise Refused("unauthorized", "a ladder's entrant plays only in its ladder")
    return connection.identity.key


def _gone() -> Refused:
    return Refused("not_found", "there is no such invitation; it may have been cancelled, or be more than a day old")


def _keys(invitation: StoredInvitation) -> set[str]:
    """Return the keys of everyone who has a seat, or is asked by name."""
    seated = {each.player_key for each in invitation.seats if each}
    return seated | {key for key in invitation.terms["reserved"] if key}


def _seat_of(invitation: StoredInvitation, key: str) -> int | None:
    return next((seat for seat, each in enumerate(invitation.seats) if each and each.player_key == key), None)


def _terms(invitation: StoredInvitation) -> Terms:
    """It runs the game's rules. Raises `GameError` and `Refused`."""
    terms = invitation.terms
    game, time = load_game(terms["game"]), ClockSetting.read(terms["time"])
    begins = require_playable(game, terms["start"], terms["opening"])
    return Terms(game, time, terms["rated"], terms["start"], tuple(terms["opening"]), begins=begins)


def _still_playable(invitation: StoredInvitation) -> bool:
    """Whether its match can begin. The game may have changed or gone since the server last ran."""
    try:
        return _terms(invitation).game.seats == len(invitation.seats)
    except (GameError, Refused):
        return False


def _challenged(invitation: StoredInvitation) -> events.Challenged:
    terms = invitation.terms
    return events.Challenged(
        challenge=invitation.id,
        game=terms["game"],
        time=read_time(terms["time"]),
        by=terms["by"],
        rated=terms["rated"],
        start=terms["start"],
        moves=terms["opening"],
    )


def _event(invitation: StoredInvitation) -> events.Invitation:
    return events.Invitation(
        challenge=invitation.id,
        game=invitation.terms["game"],
        time=read_time(invitation.terms["time"]),
        by=invitation.terms["by"],
        players=[each.name if each else None for each in invitation.seats],
        match=invitation.match_id,
    )
