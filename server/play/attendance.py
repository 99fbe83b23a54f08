"""Who is at each seat of one match, and who is still awaited. Deadlines depend on it."""

from collections.abc import Sequence

from ...records.playing import Seat
from ..net.connection import Connection
from .match import LONG_ABSENCE_MS, SHORT_ABSENCE_MS, Match, Presence


class Attendance:
    def __init__(self, seats: Sequence[Seat], now_ms: int) -> None:
        self.players: list[set[Connection]] = [set() for _ in seats]  # the connections that play each seat
        self.awaited: set[int] = set()  # seats whose clocks wait for them to connect
        self.awaited_until_ms = 0
        self._bots = [index for index, each in enumerate(seats) if each.bot]
        self._away_since_ms = dict.fromkeys(range(len(seats)), now_ms)  # by seat

    def await_the_absent(self, now_ms: int, wait_ms: int | None = None) -> None:
        """Without `wait_ms`, they may take as long as a mover may stay away."""
        if wait_ms is None:
            wait_ms = SHORT_ABSENCE_MS if self._holds_up_a_bot() else LONG_ABSENCE_MS
        self.awaited = {seat for seat, connections in enumerate(self.players) if not connections}
        self.awaited_until_ms = now_ms + wait_ms

    def arrive(self, seat: int, connection: Connection) -> None:
        self.players[seat].add(connection)
        self._away_since_ms.pop(seat, None)
        self.awaited.discard(seat)

    def leave(self, connection: Connection, now_ms: int) -> None:
        for seat, connections in enumerate(self.players):
            if connections == {connection}:
                self._away_since_ms[seat] = now_ms
            connections.discard(connection)

    def of_mover(self, match: Match) -> Presence:
        seat, lag_ms = match.turn or 0, 0
        for connection in self.players[seat]:
            lag_ms = max(lag_ms, connection.socket.lag_ms)
        return Presence(lag_ms, self._away_since_ms.get(seat), self._holds_up_a_bot(seat), seat not in self.awaited)

    def _holds_up_a_bot(self, mover: int | None = None) -> bool:
        """Say whether a player's own bot is connected to any seat but the mover's."""
        for seat in self._bots:
            if seat != mover and any(connection.is_players_bot for connection in self.players[seat]):
                return True
        return False
