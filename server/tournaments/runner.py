"""Takes one tournament through its rounds.

A few times a second it looks at what has happened, and takes the step that is due. So it need not be told of
connections or of endings, and the first step after a restart is like any other. As in a match, each change is
committed before anyone hears of it.
"""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass, field, replace

from ...games import GameError
from ...ladder.tournament.rounds import Pairing, pairings_of
from ...ladder.tournament.state import Tournament
from ...protocol import events
from ...protocol.codec import encode
from ...protocol.errors import Refused
from ...protocol.names import HOUSE_PREFIX
from ...protocol.timecontrol import read_time
from ...storage.background import in_background
from ...storage.rows import Document
from ...storage.write.journal import wall_ms
from ..lobby.fair_play import hurries_the_house
from ..net.connection import Connection, Identity
from ..play.hosted_games import HostedGames
from ..play.match import Match
from ..play.referee import Referee
from ..play.registry import MatchRegistry
from ..play.services import Services
from ..play.terms import Terms
from .reports import report
from .stored import document_of
from .terms import terms_of

log = logging.getLogger(__name__)

LIFETIME_MS = 7 * 24 * 3_600_000  # after which it begins no more rounds
_STEP_S = 0.25
_AFTER_A_FAILURE_S = 5
_FOLLOWERS_PER_ITERATION = 50


@dataclass(frozen=True)
class Context:
    services: Services
    registry: MatchRegistry
    hosted_games: HostedGames
    house_matches: set[str] = field(default_factory=set)  # the ids of all tournaments' matches between house bots


class Runner:
    def __init__(self, context: Context, tournament_id: str, opened_at_ms: int, tournament: Tournament) -> None:
        self.id = tournament_id
        self.tournament = tournament
        self.followers: set[Connection] = set()
        self._context = context
        self._registry = context.registry
        self._time = context.services.time
        self._expires_at_ms = opened_at_ms + LIFETIME_MS
        self._lock = asyncio.Lock()
        self._referees: dict[int, Referee] = {}
        self._waiting_since_ms: dict[int, int] = {}  # by pairing, as are the referees
        self._excused_until_ms = 0  # nobody is absent before then
        self._next_round_at_ms: int | None = None
        self._trouble: str | None = None
        self._report: events.Tournament | None = None
        self._reported: object = None  # what the report was made from
        self._has_news = False

    def take_up(self, referees: Mapping[str, Referee], wait_ms: int) -> None:
        """Follow its matches after a restart, and give the players time to come back, since the server had left."""
        for pairing in self.tournament.undecided:
            if pairing.match is not None and pairing.match in referees:
                self._begin_following(pairing, referees[pairing.match])
        self._excused_until_ms = self._time.now_ms() + wait_ms

    async def run(self) -> None:
        """Return once it has finished, and its followers have been told."""
        has_finished = False
        while not has_finished:
            try:
                async with self._lock:
                    await self._step()
                    await self._renew_report()
                    has_finished = self.tournament.status == "finished"
            except Exception:
                log.exception("Tournament %s waits, since its next step failed", self.id)
                await asyncio.sleep(_AFTER_A_FAILURE_S)
            await self._tell_followers()
            await asyncio.sleep(_STEP_S)

    async def change(self, command: Callable[[Tournament], Tournament]) -> None:
        """Carry out a request. `command` runs in the background, and may raise."""
        async with self._lock:
            if self.tournament.status == "finished":
                raise finished()
            await self._commit(await in_background(command, self.tournament))
            await self._renew_report()

    @asynccontextmanager
    async def changing(self, command: Callable[[Tournament], Tournament]) -> AsyncIterator[Document]:
        """As `change`, for a caller who stores the new document together with other things. No step comes between."""
        async with self._lock:
            after = await in_background(command, self.tournament)
            yield await in_background(document_of, after)
            self.tournament = after
            await self._renew_report()

    async def void(self, match_id: str) -> None:
        """Take note that a match, which may be another tournament's or none's, has been stored as void."""
        if self._pairing_of(match_id) is None:
            return
        async with self._lock:
            if (pairing := self._pairing_of(match_id)) is not None:
                self._referees.pop(pairing.number, None)
                self.tournament = self.tournament.void(pairing)
                if self.tournament.undecided:
                    self._next_round_at_ms = None
                await self._renew_report()

    def _pairing_of(self, match_id: str) -> Pairing | None:
        return next((each for each in pairings_of(self.tournament.rounds) if each.match == match_id), None)

    async def _commit(self, after: Tournament) -> None:
        if after != self.tournament:
            document = await in_background(document_of, after)
            await self._context.services.journal.revise_tournament(self.id, after.status == "finished", document)
            self.tournament = after

    # Steps

    async def _step(self) -> None:
        if self.tournament.status == "finished":
            return
        if wall_ms() > self._expires_at_ms:
            await self._commit(self.tournament.end())
        for pairing in self.tournament.undecided:
            if pairing.number in self._referees:
                await self._follow_match(pairing, self._referees[pairing.number])
            elif pairing.is_waiting:
                await self._await_players(pairing)
            else:
                self._trouble = f"its matches wait for a server that has the rules of {self.tournament.settings.game}"
        if self.tournament.cut_short and self._trouble and not self._referees:
            await self._commit(replace(self.tournament, status="finished"))
        elif self.tournament.status == "running" and not self.tournament.undecided:
            await self._go_on_to_next_round()

    async def _go_on_to_next_round(self) -> None:
        tournament, now_ms = self.tournament, self._time.now_ms()
        if self._next_round_at_ms is None:
            self._next_round_at_ms = now_ms + 1000 * tournament.settings.pause_s
        if now_ms >= self._next_round_at_ms or len(tournament.rounds) >= tournament.planned_rounds:
            await self._commit(await in_background(tournament.next_round))
            self._next_round_at_ms = self._trouble = None

    async def _await_players(self, pairing: Pairing) -> None:
        """Begin the match once both players can take their seats, so that no clock runs for one who is not there."""
        if withdrawn := tuple(seat for seat in (0, 1) if self.tournament.players[pairing.players[seat]].withdrawn):
            return await self._commit(self.tournament.forfeit(pairing, withdrawn))
        if self._must_spare_the_house(pairing):
            return
        is_new = pairing.number not in self._waiting_since_ms
        is_late = self._has_waited_enough(self._waiting_since_ms.setdefault(pairing.number, self._time.now_ms()))
        if not (is_new or is_late or all(map(self._able_connection, pairing.players))):
            return
        if (terms := await self._terms(pairing)) is None:
            return
        if all(able := list(map(self._able_connection, pairing.players))):  # anew, since one may have gone meanwhile
            del self._waiting_since_ms[pairing.number]
            self._begin_following(pairing, self._registry.start(terms, [each for each in able if each]))
        elif is_late:
            await self._commit(self.tournament.forfeit(pairing, tuple(seat for seat in (0, 1) if not able[seat])))

    def _is_among_the_house(self, pairing: Pairing) -> bool:
        return all(self.tournament.players[each].key.startswith(HOUSE_PREFIX) for each in pairing.players)

    def _must_spare_the_house(self, pairing: Pairing) -> bool:
        """House bots that play each other never rest, and slow their answers to people.

        Each tournament may always have one such match, so that none can hold up another.
        """
        running = self._context.house_matches
        return (
            len(running) >= self._context.services.limits.tournament_house_matches
            and self._is_among_the_house(pairing)
            and any(each.match.id in running for each in self._referees.values())
        )

    def _begin_following(self, pairing: Pairing, referee: Referee) -> None:
        self._referees[pairing.number] = referee
        self.tournament = self.tournament.with_pairing(replace(pairing, match=referee.match.id))
        if self._is_among_the_house(pairing) and referee.match.id in self._registry.running:
            self._context.house_matches.add(referee.match.id)

    async def _terms(self, pairing: Pairing) -> Terms | None:
        """Return None while the game cannot be played, as after a restart without its file."""
        settings = self.tournament.settings
        try:
            terms = await in_background(terms_of, self._context.hosted_games, self.id, settings)
        except (Refused, GameError) as error:
            self._trouble = f"its matches cannot begin: {error}"
            self._waiting_since_ms.clear()
            return None
        self._trouble = None
        names = [self.tournament.players[each].name for each in pairing.players]
        rated = terms.rated and not hurries_the_house(read_time(settings.time), names)
        return replace(terms, rated=rated, fixture=pairing.number)

    async def _follow_match(self, pairing: Pairing, referee: Referee) -> None:
        absent = _yet_to_move(referee.match)
        if absent is not None and self._is_overdue(referee, absent):
            await referee.abort(f"{referee.match.seats[absent].name} did not turn up")
        match = referee.match
        if match.id in self._registry.running:
            return
        if match.result is None:  # it could not be stored
            self.tournament = self.tournament.with_pairing(replace(pairing, match=None))
        elif match.result.scores is None and match.fault is None and absent is not None:
            await self._commit(self.tournament.forfeit(replace(pairing, match=None), (absent,)))
        else:
            self.tournament = self.tournament.with_pairing(pairing.with_result(match.id, match.result.scores))
        del self._referees[pairing.number]

    def _is_overdue(self, referee: Referee, seat: int) -> bool:
        """A person's page may be open with nobody at it, so only a first move shows that they have turned up."""
        match = referee.match
        return referee.announced and not match.seats[seat].bot and self._has_waited_enough(match.turn_started_ms)

    def _has_waited_enough(self, since_ms: int) -> bool:
        return self._time.now_ms() > max(since_ms + 1000 * self.tournament.settings.wait_s, self._excused_until_ms)

    def _connections(self, player: int) -> list[Connection]:
        entered, game = self.tournament.players[player], self.tournament.settings.game
        connections = self._registry.connections(Identity(entered.key))
        return [each for each in connections if each.bot == entered.bot and each.plays(game)]

    def _able_connection(self, player: int) -> Connection | None:
        return next((each for each in self._connections(player) if each.has_room()), None)

    # Telling

    async def report(self) -> events.Tournament:
        if self._report is None:
            async with self._lock:
                await self._renew_report()
        assert self._report is not None
        left_ms = None if self._next_round_at_ms is None else max(self._next_round_at_ms - self._time.now_ms(), 0)
        return self._report.model_copy(update={"next_round_ms": left_ms})

    async def _renew_report(self) -> None:
        here = {player for player in range(len(self.tournament.players)) if self._connections(player)}
        facts = (self.tournament, here, self._trouble)
        if facts != self._reported:
            self._report = await in_background(report, self.id, *facts)
            self._reported, self._has_news = facts, True

    async def _tell_followers(self) -> None:
        self.followers = {each for each in self.followers if each.present}
        if not self._has_news:
            return
        self._has_news = False
        message = encode(await self.report()) if self.followers else b""
        for number, follower in enumerate(list(self.followers), 1):
            follower.socket.send(message)
            if number % _FOLLOWERS_PER_ITERATION == 0:
                await asyncio.sleep(0)


def finished() -> Refused:
    return Refused("not_found", "this tournament has finished")


def _yet_to_move(match: Match) -> int | None:
    """Return the seat whose turn it is, or was at the end, if it has made no move."""
    return match.state.turn if match.legal and match.state.turn not in match.movers else None
