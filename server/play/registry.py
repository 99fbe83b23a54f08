"""Who is here and which matches are running, and which connection plays which seat."""

import asyncio
import logging
from collections import Counter
from collections.abc import AsyncIterator, Callable, Iterable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, nullcontext
from dataclasses import replace
from functools import partial
from typing import TypeVar

from ...games import Game, GameError, State
from ...games.errors import rules_notice
from ...protocol import events
from ...protocol.constants import LONGEST_TIME_MS
from ...protocol.errors import Refused
from ...protocol.names import HOUSE_PREFIX, name_key
from ...records.playing import Ending, Seat
from ...storage.background import in_background
from ...storage.read.archive import Archive
from ...storage.rows import StoredMatch
from ..ids import new_match_id
from ..net.connection import Connection, Identity, Reply
from . import announcements, results
from .draws import new_secret
from .hosted_games import HostedGames
from .match import Match
from .referee import Referee
from .restoring import restore, take_up
from .services import Services
from .terms import Terms

log = logging.getLogger(__name__)

K = TypeVar("K")
T = TypeVar("T")

# Given back to each player of a new match, so that playing one after another is never limited, however fast.
_MESSAGES_FOR_A_MATCH = 10
_LONG_OPENING = 30  # plies
# What one iteration of the loop may spend on the states of a player's matches. A state costs its plies, and these more.
_PLIES_PER_ITERATION, _STATE_PLIES, _VIEW_PLIES = 20_000, 200, 2_000


class MatchRegistry:
    """A person's matches go to all their connections. A bot's match goes to one, which has room for it."""

    def __init__(self, services: Services, archive: Archive, hosted_games: HostedGames) -> None:
        self.running: dict[str, Referee] = {}
        self.on_end: list[Callable[[Referee], None]] = []
        self.house: set[Identity] = set()  # the house bots that are here
        self._services = services
        self._long_openings = asyncio.Lock()
        self._archive = archive
        self._hosted_games = hosted_games
        self._suspended: set[str] = set()  # unfinished matches whose rules this server lacks
        self._connections: dict[Identity, list[Connection]] = {}
        self._entrants: dict[tuple[str, str | None], list[Identity]] = {}  # who is here, by ladder and worker
        self._seated: dict[Identity, list[Referee]] = {}  # the running matches of each player, here or not

    async def recover(self, wait_ms: int, temporary: bool) -> None:
        """Take up every match that the last server left unfinished.

        One whose game is not loaded waits for a server that has it. One whose rules have changed is aborted, though
        a `temporary` server leaves that to the next. Players do not know such a server's address, so it waits for
        them without end.
        """
        missing: Counter[str] = Counter()
        take = partial(take_up, hosted_games=self._hosted_games, most_plies=self._services.limits.match_plies)
        for match in await self._archive.running(take):
            if isinstance(match, Match):
                self._register(match).reopen(LONGEST_TIME_MS if temporary and not match.terms.in_ladder else wait_ms)
            elif match.why is None or temporary:
                self._suspended.add(match.id)
                if not temporary:
                    missing[match.game] += 1
            else:
                log.warning("Match %s is aborted: %s", match.id, match.why)
                await self._services.journal.end_match(match.id, Ending(results.aborted(match.why), False))
        for game, count in missing.items():
            log.warning("Unfinished matches of %s wait for a start with --game %s.py: there are %d", game, game, count)

    async def _recall(self, stored: StoredMatch) -> Referee:
        """Make a referee for a finished match. Raises `GameError`."""
        match = await in_background(restore, stored, self._hosted_games, self._services.limits.match_plies)
        referee = Referee(match, self._services, self._archive, self._ended)
        if (game := match.terms.game).rules_version != stored.summary.rules_version:
            referee.notice = rules_notice(game.name)
        return referee

    def start(self, terms: Terms, players: Sequence[Connection]) -> Referee:
        """Seat `players` in order. They hear of it once the match is stored."""
        referee = self._seat(terms, players)
        self._services.tasks.start(self._open(referee))
        return referee

    async def start_invited(self, terms: Terms, seats: Sequence[Seat], invitation: str, reply: Reply) -> str:
        """The players need not be here. Returns the match's id once it is stored."""
        referee = self._seat(terms, seats)
        await self._open(referee, invitation, reply)
        return referee.match.id

    def _seat(self, terms: Terms, players: Sequence[Connection | Seat]) -> Referee:
        seats = tuple(each if isinstance(each, Seat) else each.seat(terms.game.id) for each in players)
        if all(seat.player_key.startswith(HOUSE_PREFIX) for seat in seats):
            terms = replace(terms, public=True)
        if terms.game.initial.has_chance and not _keeps_its_secret(terms, seats):
            terms = replace(terms, secret=new_secret())
        referee = self._register(Match.create(new_match_id(), terms, seats, self._services.limits.match_plies))
        for seat, player in enumerate(players):
            if isinstance(player, Connection):
                referee.attach(seat, player)
                player.allowance.give(_MESSAGES_FOR_A_MATCH)
            for connection in self.connections(referee.identities[seat]):
                if _may_take(referee, seat, connection):
                    referee.attach(seat, connection)
        return referee

    async def _open(self, referee: Referee, invitation: str | None = None, reply: Reply | None = None) -> None:
        try:
            # Every move in a commit waits for all its rows, so long openings go one at a time.
            queue = self._long_openings if len(referee.match.moves) >= _LONG_OPENING else nullcontext()
            await referee.open(queue, invitation, reply)
        except Exception:
            referee.dismiss()
            raise

    async def find(self, match_id: str) -> Referee:
        """Return a running match's referee, or one made for the occasion that can only answer about a finished one."""
        found = await self._look_up(match_id)
        if isinstance(found, Referee):
            return found
        if match_id in self._suspended:
            raise Refused("not_found", f"the {_suspension(found)}")
        try:
            return await self._recall(found)
        except GameError:
            raise Refused("match_over", f"the match is over. {found.summary.detail}") from None

    async def watch(self, connection: Connection, match_id: str, reply: Reply) -> None:
        """A stored match is answered for even when its rules have changed or gone."""
        found = await self._look_up(match_id)
        if isinstance(found, Referee):
            return await found.watch(connection, reply)
        seated = [Identity.of(seat, found.ladder_key) for seat in found.seats]
        seat = seated.index(connection.identity) if connection.identity in seated else None
        if match_id in self._suspended:
            return reply.send(announcements.record_only(found, seat, f"This {_suspension(found)}."))
        try:
            referee = await self._recall(found)
        except GameError as error:
            notice = rules_notice(found.summary.game.partition(",")[0], error)
            return reply.send(announcements.record_only(found, seat, notice))
        await referee.watch(connection, reply)

    def unwatch(self, connection: Connection, match_id: str) -> None:
        if match_id in connection.watching:
            self.running[match_id].unwatch(connection)

    async def _look_up(self, match_id: str) -> Referee | StoredMatch:
        referee = self.running.get(match_id)
        if referee is not None and referee.announced:
            return referee
        stored = None if referee else await self._archive.match(match_id, reports=False)
        if stored is None or (stored.summary.reason is None and match_id not in self._suspended):
            raise Refused("not_found", "there is no such match")
        return stored

    def connections(self, identity: Identity) -> list[Connection]:
        return self._connections.get(identity, [])

    def is_online(self, name: str) -> bool:
        return Identity(name_key(name)) in self._connections

    def drop_players(self, names: Iterable[str]) -> None:
        """End every connection that has one of these names, in any ladder too."""
        keys = set(map(name_key, names))
        for identity, connections in self._connections.items():
            if identity.key in keys and identity.worker is None:
                for connection in connections:
                    connection.socket.drop()

    @asynccontextmanager
    async def renaming(self, guest: Identity, player: Identity, name: str) -> AsyncIterator[None]:
        """Give a guest's running matches to a name. They stand still during the block, which must store that.

        Raises `Refused` while a new match is being stored, since that may take long.
        """
        held: list[Referee] = []
        async with AsyncExitStack() as stack:
            while others := [each for each in self.matches_of(guest) if each not in held]:  # one may begin meanwhile
                if not others[0].announced:
                    raise Refused("busy", "a match of yours is just beginning; try again in a moment")
                await stack.enter_async_context(others[0].standing_still())
                held.append(others[0])
            yield
            for referee in held:
                if referee.match.id in self.running:
                    _remove(self._seated, guest, referee)
                    self._seated.setdefault(player, []).append(referee)
                    referee.rename(guest, player, name)

    def entrants(self, ladder_key: str, worker: str | None = None) -> list[Connection]:
        """Return the newest connection of each player who has come for that ladder, from that worker or from none."""
        return [self._connections[identity][-1] for identity in self._entrants.get((ladder_key, worker), [])]

    def matches_of(self, identity: Identity) -> list[Referee]:
        return list(self._seated.get(identity, []))

    def everyone(self) -> Iterable[Connection]:
        """Yield one connection of each player."""
        return (connections[0] for connections in self._connections.values())

    def given_plies(self, identity: Identity) -> int:
        """Count the moves in the openings of a player's running matches."""
        return sum(len(each.match.terms.opening) for each in self._seated.get(identity, []))

    def in_ladders(self, game: Game) -> list[State]:
        """Return the positions of the game in which ladders' running matches stand."""
        matches = (referee.match for referee in self.running.values())
        return [each.state for each in matches if each.terms.in_ladder and each.terms.game.id == game.id]

    def arrive(self, connection: Connection) -> None:
        identity = connection.identity
        if identity.ladder_key is not None and identity not in self._connections:
            self._entrants.setdefault((identity.ladder_key, identity.worker), []).append(identity)
        connection.siblings = self._connections.setdefault(identity, [])
        connection.siblings.append(connection)
        if identity.key.startswith(HOUSE_PREFIX):
            self.house.add(identity)

    async def prepare_views(self, identity: Identity) -> None:
        for referee in self.matches_of(identity):
            await referee.prepare_views()

    async def take_seats(self, connection: Connection) -> AsyncIterator[events.State]:
        """Give a connection the matches that are waiting for it, and yield those that it must be told of."""
        spent = 0
        for referee in self.matches_of(connection.identity):
            seat = referee.identities.index(connection.identity)
            if spent > _PLIES_PER_ITERATION:
                spent = 0
                await asyncio.sleep(0)
            if connection.views and _may_take(referee, seat, connection):
                await referee.prepare_views()
            if connection.present and referee.match.id in self.running and _may_take(referee, seat, connection):
                referee.attach(seat, connection)
                if referee.announced:
                    spent += _cost(referee, connection)
                    yield referee.state(seat, connection.views)

    def leave(self, connection: Connection) -> None:
        connection.present, identity = False, connection.identity
        _remove(self._connections, identity, connection)
        if identity not in self._connections:
            self.house.discard(identity)
            if identity.ladder_key is not None:
                _remove(self._entrants, (identity.ladder_key, identity.worker), identity)
        for match_id in list(connection.watching):
            self.running[match_id].unwatch(connection)
        for match_id in list(connection.playing):
            self.running[match_id].detach(connection)

    def hand_over(self, identity: Identity) -> None:
        """Pass a bot's unattended matches to its other connections: at once, as far as that takes little time."""
        spent = 0
        for referee in self._seated.get(identity, []):
            seat = referee.identities.index(identity)
            if referee.players[seat] or not referee.match.seats[seat].bot:
                continue
            connection = next((each for each in self.connections(identity) if _may_take(referee, seat, each)), None)
            if connection is None:
                continue
            if spent > _PLIES_PER_ITERATION or (connection.views and referee.views_are_behind):
                self._services.tasks.start(self._hand_over_the_rest(identity))
                return
            referee.attach(seat, connection)
            if referee.announced:
                spent += _cost(referee, connection)
                connection.send(referee.state(seat, connection.views))

    async def _hand_over_the_rest(self, identity: Identity) -> None:
        for connection in [each for each in self.connections(identity) if each.bot]:
            async for state in self.take_seats(connection):
                connection.send(state)

    def _register(self, match: Match) -> Referee:
        referee = self.running[match.id] = Referee(match, self._services, self._archive, self._ended)
        for identity in referee.identities:
            self._seated.setdefault(identity, []).append(referee)
        return referee

    def _ended(self, referee: Referee) -> None:
        del self.running[referee.match.id]
        for identity in referee.identities:
            _remove(self._seated, identity, referee)
            self.hand_over(identity)
        for listener in self.on_end:
            listener(referee)


def _keeps_its_secret(terms: Terms, seats: Sequence[Seat]) -> bool:
    """An undo's rolls are known to its player, so it gets them again only while the other seats are still bots."""
    return terms.secret is not None and (terms.in_ladder or sum(not seat.bot for seat in seats) == 1)


def _suspension(stored: StoredMatch) -> str:
    return f"match waits, with its clocks stopped, until the server is started with the rules of {stored.summary.game}"


def _may_take(referee: Referee, seat: int, connection: Connection) -> bool:
    """Say whether one of the player's connections should be attached to the seat, and is not yet."""
    match, attached = referee.match, referee.players[seat]
    if match.seats[seat].bot != connection.bot or connection in attached:
        return False
    if connection.bot and (attached or not connection.has_room() or not connection.plays(match.terms.game.id)):
        return False
    # In a ladder, its result would go to another version's rating.
    return not match.terms.in_ladder or connection.version == match.seats[seat].version


def _cost(referee: Referee, connection: Connection) -> int:
    return referee.match.ply + (_VIEW_PLIES if connection.views else _STATE_PLIES)


def _remove(index: dict[K, list[T]], key: K, item: T) -> None:
    index[key].remove(item)
    if not index[key]:
        del index[key]
