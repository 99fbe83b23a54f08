"""Each game's ratings: one fit over all its rated matches, people and bots together."""

from __future__ import annotations

import asyncio
from collections import Counter, defaultdict

from ..games import Game
from ..ladder.ratings import fit
from ..ladder.standings import compare
from ..protocol import events
from ..storage.archive import Archive
from ..storage.rows import Seat
from .hall import Hall
from .referee import Referee

_MOST_PLAYERS = 1000  # those who have played most; the fit's cost grows with the cube

Player = tuple[str, str | None]  # a key and a version


class Leaderboards:
    """Nothing is stored, so a rating depends neither on the order of matches nor on who is online."""

    def __init__(self, archive: Archive, hall: Hall) -> None:
        self._archive = archive
        self._known: dict[str, events.Leaderboard] = {}
        self._changes = 0
        self._turnstile = asyncio.Lock()
        hall.on_end.append(self._match_ended)

    def _match_ended(self, referee: Referee) -> None:
        if referee.match.terms.rated:
            self.forget()

    def forget(self) -> None:
        self._known.clear()
        self._changes += 1

    async def of(self, game: Game) -> events.Leaderboard:
        async with self._turnstile:
            if game.id in self._known:
                return self._known[game.id]
            changes = self._changes
            board = await asyncio.to_thread(rank, game.id, await self._archive.rated_meetings(game.id))
            if changes == self._changes:
                self._known[game.id] = board
            return board


def rank(game: str, meetings: list[tuple[Seat, Seat, float, float, int]]) -> events.Leaderboard:
    seats: dict[Player, Seat] = {}
    games: Counter[Player] = Counter()
    results: defaultdict[tuple[Player, Player], list[int]] = defaultdict(lambda: [0] * 3)
    for first, second, mine, theirs, count in meetings:
        a, b = ((seat.player_key, seat.version if seat.bot else None) for seat in (first, second))
        seats |= {a: first, b: second}
        games.update({a: count, b: count})
        results[a, b][compare(mine, theirs)] += count
    rated = {player for player, _ in games.most_common(_MOST_PLAYERS)}
    ratings = fit({pairing: counts for pairing, counts in results.items() if rated.issuperset(pairing)})
    standings = [
        {"name": seats[player].name, "version": player[1], "bot": seats[player].bot, "games": games[player]}
        | {"elo": round(rating.elo, 1), "elo_error": rating.error and round(rating.error, 1)}
        for player, rating in sorted(ratings.items(), key=lambda item: -item[1].elo)
    ]
    return events.Leaderboard(game=game, standings=standings)
