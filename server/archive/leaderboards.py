"""Each game's ratings: one fit over all its rated matches, people and bots together."""

import asyncio
from collections import Counter, defaultdict
from functools import cache

from ...games import Game
from ...games.catalog import without_seed
from ...ladder.ratings import MOST_PLAYERS, fit
from ...ladder.standings import compare
from ...protocol import events
from ...protocol.maps import RatedPlayer
from ...records.playing import Seat
from ...storage.background import in_background
from ...storage.read.archive import Archive
from ..play.referee import Referee
from ..play.registry import MatchRegistry

Player = tuple[str, str | None]  # a key and a version


class Leaderboards:
    """Fits ratings on demand. None is stored, so none depends on the order of matches or on who is online."""

    def __init__(self, archive: Archive, registry: MatchRegistry) -> None:
        self._archive = archive
        self._changes = 0
        self._changed_at: dict[str | None, int] = {}  # by game, and under None for every game
        self._known: dict[str, tuple[int, events.Leaderboard]] = {}  # each with the changes that it takes in
        self._lock = asyncio.Lock()
        registry.on_end.append(self._match_ended)

    def _match_ended(self, referee: Referee) -> None:
        if referee.match.rated:
            self.forget(without_seed(referee.match.terms.game.id))

    def forget(self, game: str | None = None) -> None:
        self._changes += 1
        self._changed_at[game] = self._changes

    async def of(self, game: Game) -> events.Leaderboard:
        """Get a game's leaderboard. All who ask while one fit is under way share the next."""
        family = without_seed(game.id)
        needed = max(self._changed_at.get(family, 0), self._changed_at.get(None, 0))
        async with self._lock:
            if family not in self._known or self._known[family][0] < needed:
                changes, meetings = self._changes, await self._archive.rated_meetings(family)
                self._known[family] = (changes, await in_background(rank, family, meetings))
        return self._known[family][1].model_copy(update={"game": game.id})


def rank(game: str, meetings: list[tuple[Seat, Seat, float, float, int]]) -> events.Leaderboard:
    """Rate the players in these meetings. Each version of a bot is a player of its own."""
    seats: dict[Player, Seat] = {}
    matches: Counter[Player] = Counter()
    results: defaultdict[tuple[Player, Player], list[int]] = defaultdict(lambda: [0] * 3)
    player_in = cache(_player)  # one tuple for each player, and not two for each meeting
    for first, second, mine, theirs, count in meetings:
        a, b = player_in(first), player_in(second)
        seats[a], seats[b] = first, second
        matches[a] += count
        matches[b] += count
        results[a, b][compare(mine, theirs)] += count
    rated = {player for player, _ in matches.most_common(MOST_PLAYERS)}
    ratings = fit({pairing: counts for pairing, counts in results.items() if rated.issuperset(pairing)})
    standings = [
        RatedPlayer(
            name=seats[player].name,
            version=player[1],
            bot=seats[player].bot,
            games=matches[player],
            elo=round(rating.elo, 1),
            elo_error=round(rating.error, 1),
        )
        for player, rating in sorted(ratings.items(), key=lambda item: -item[1].elo)
    ]
    return events.Leaderboard(game=game, standings=standings)


def _player(seat: Seat) -> Player:
    return seat.player_key, seat.version if seat.bot else None
