"""Answers the requests about a position: finds its game, and decides what the asker may see of its stored search."""

from dataclasses import dataclass

from ...games import Game, State
from ...protocol import events, requests
from ...storage.background import in_background
from ...storage.read.archive import Archive
from ...storage.write.journal import Journal
from ..net.connection import Connection
from ..net.rate_limit import Shares
from ..play.hosted_games import HostedGames
from ..play.registry import MatchRegistry
from . import explorer, queries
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
        return await in_background(queries.position, await self._game(request), request)

    async def explore(self, asker: Connection, request: requests.Explore) -> events.Explore:
        async def catch_up() -> bool:
            counting = self.stats_process.catch_up()
            return await (counting if asker.trusted else self.shares.of(asker.identity).step_aside(counting))

        game, with_search = await self._game(request), requests.Book.role in asker.roles
        return await explorer.explore(self.archive, game, request, catch_up, with_search, self._contested(asker, game))

    async def look_up(self, asker: Connection, request: requests.Book) -> events.Book:
        game = await self._game(request)
        return await explorer.look_up(self.archive, game, request, self._contested(asker, game))

    async def remember(self, request: requests.Remember) -> None:
        await explorer.remember(self.journal, await self._game(request), request)

    async def _game(self, request: requests.PositionRequest) -> Game:
        if self.hosted_games.offers(request.game):
            return self.hosted_games.find(request.game)
        return await in_background(self.hosted_games.find_stored, request.game)  # a new seed runs the game's own code

    def _contested(self, asker: Connection, game: Game) -> list[State]:
        """Where a ladder's match stands, the book is shut to all but an organiser: an entrant could use any name."""
        return [] if asker.admin else self.registry.in_ladders(game)
