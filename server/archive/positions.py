"""Answers the requests about a position: its view, its statistics, and what the asker may see of its stored search."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import cast

from ...games import Game, State
from ...games.contract import chances_of, is_legal, open_moves, played
from ...games.digests import digest_of
from ...games.state import formatted
from ...protocol import events, requests
from ...protocol.analysis import BookEntry
from ...protocol.errors import Refused
from ...protocol.maps import ExploredMove, StoredSearch
from ...storage.background import in_background
from ...storage.read.archive import Archive
from ...storage.read.positions import PositionStatistics
from ...storage.rows import Document
from ...storage.write.journal import Journal
from ..net.connection import Connection
from ..net.rate_limit import Shares
from ..play.hosted_games import HostedGames, follow
from ..play.registry import MatchRegistry
from ..play.views import view_or_blank
from .stats_process import StatsProcess


@dataclass(frozen=True)
class Positions:
    archive: Archive
    journal: Journal
    hosted_games: HostedGames
    registry: MatchRegistry
    stats_process: StatsProcess
    shares: Shares

    async def describe(self, request: requests.Position) -> events.Position:
        return await in_background(_described, await self._game(request), request)

    async def explore(self, asker: Connection, request: requests.Explore) -> events.Explore:
        async def catch_up() -> bool:
            counting = self.stats_process.catch_up()
            return await (counting if asker.trusted else self.shares.of(asker.identity).step_aside(counting))

        game, with_search = await self._game(request), requests.Book.role in asker.roles
        return await explore(self.archive, game, request, catch_up, with_search, self._contested(asker, game))

    async def look_up(self, asker: Connection, request: requests.Book) -> events.Book:
        game = await self._game(request)
        _, digest, is_contested = await in_background(_locate, game, request, self._contested(asker, game))
        stored = None if is_contested else await self.archive.book_entry(digest, request.evaluation)
        return events.Book(finding=None if stored is None else BookEntry.model_validate(stored))

    async def remember(self, request: requests.Remember) -> None:
        state, digest, _ = await in_background(_locate, await self._game(request), request, ())
        if chances_of(state) or not is_legal(state, request.finding.move):
            raise Refused("illegal_move", str(state.illegal(request.finding.move)))
        await self.journal.keep_book_entry(digest, request.evaluation, request.finding.model_dump())

    async def _game(self, request: requests.PositionRequest) -> Game:
        if self.hosted_games.offers(request.game):
            return self.hosted_games.find(request.game)
        return await in_background(self.hosted_games.find_stored, request.game)  # a new seed runs the game's own code

    def _contested(self, asker: Connection, game: Game) -> list[State]:
        """Where a ladder's match stands, the book is shut to all but an organiser: an entrant could use any name."""
        return [] if asker.admin else self.registry.in_ladders(game)


def _described(game: Game, request: requests.Position) -> events.Position:
    reached = follow(game, request.start, request.moves)
    with game.guard():
        legal, chances = open_moves(reached.state), chances_of(reached.state)
    view = view_or_blank(game, reached.state, reached.last)
    if chances:
        total = sum(chances.values())
        outcomes = {outcome: weight / total for outcome, weight in chances.items()}
        return events.Position(turn=None, legal=[], view=view, rolling=reached.state.turn, outcomes=outcomes)
    return events.Position(turn=reached.state.turn if legal else None, legal=legal, view=view)


async def explore(
    archive: Archive,
    game: Game,
    request: requests.Explore,
    catch_up: Callable[[], Awaitable[bool]],
    with_search: bool = True,
    contested: Sequence[State] = (),
) -> events.Explore:
    """Answer `explore`. `catch_up` has the finished matches counted, and says whether that was done.

    The stored search is kept back in a `contested` position, and one move on from it.
    """
    state, digest, is_contested = await in_background(_locate, game, request, contested)
    complete = not await archive.is_behind(game) or await catch_up()
    found = await archive.position(digest, game.seats)
    stored = await archive.book_entry(digest, None) if with_search and not is_contested else None
    return await in_background(_explored, game, state, found, stored, complete)


def _locate(game: Game, request: requests.PositionRequest, contested: Sequence[State]) -> tuple[State, bytes, bool]:
    """Return the state that a request names, its digest, and whether it or the state before it is contested."""
    reached = follow(game, request.start, request.moves)
    near = [reached.state, reached.last[0]] if reached.last else [reached.state]
    with game.guard():
        keys = {each.key() for each in near} if contested else set()
        return reached.state, digest_of(game, reached.state), any(each.key() in keys for each in contested)


def _explored(
    game: Game, state: State, found: PositionStatistics, entry: Document | None, complete: bool
) -> events.Explore:
    moves = []
    with game.guard():
        for move, counts in sorted(found.moves.items(), key=lambda item: (-item[1].games, item[0])):
            written = formatted(state, move) if is_legal(state, move) else move
            moves.append(cast(ExploredMove, {"move": move, "written": written, **vars(counts)}))
        search = None if entry is None else _shown(state, entry)
        rolling = state.turn if chances_of(state) else None
    return events.Explore(
        **vars(found.total),
        move_orders=found.move_orders,
        moves=moves,
        search=search,
        complete=complete,
        rolling=rolling,
    )


def _shown(state: State, entry: Document) -> StoredSearch:
    """Give a book entry without its tree, and with its best line as people write it."""
    search = cast(StoredSearch, {name: value for name, value in entry.items() if name != "branches"})
    search["written"] = []
    for move in search["pv"]:
        if not is_legal(state, move):
            break
        search["written"].append(formatted(state, move))
        state = played(state, move)
    return search
