"""What one client, player or address may ask of a server. docs/reference/server.md has the table."""

from __future__ import annotations

import re
import time
from collections.abc import Iterable
from dataclasses import dataclass, fields

from ..games.errors import quoted
from ..protocol import limits


@dataclass(frozen=True)
class Limits:
    frame_bytes: int = limits.FRAME_BYTES
    nesting: int = limits.NESTING
    messages_per_s: int = 50
    message_burst: int = 300
    work_ms_per_s: int = 250
    work_burst_ms: int = 3_000
    hello_s: int = 30
    connections: int = 20_000
    address_connections: int = 1_000
    address_accounts: int = 1_000  # new ones in an hour
    player_connections: int = 100
    player_seeks: int = 20
    player_challenges: int = 100
    player_invitations: int = 20
    player_matches: int = 100
    player_given_plies: int = 500_000
    bot_matches: int = 1_000
    match_plies: int = 5_000
    reviews: int = 20
    player_reviews: int = 3
    review_plies: int = 1_000

    @classmethod
    def parse(cls, settings: Iterable[str]) -> Limits:
        """From texts such as `hello_s=10`. Raises `ValueError`."""
        names = [each.name for each in fields(cls)]
        chosen = {}
        for setting in filter(str.strip, (part for text in settings for part in text.split(","))):
            typed, _, value = (part.strip() for part in setting.partition("="))
            name = typed.lower().replace("-", "_")
            if name not in names:
                raise ValueError(f"there is no limit {quoted(typed)}; the limits are {', '.join(names)}")
            least, most = _RANGES.get(name, (1, 10**9))
            if not re.fullmatch("[0-9][0-9_]{0,12}", value) or not least <= int(value.replace("_", "")) <= most:
                raise ValueError(
                    f"{name} is a whole number from {least:,} to {most:,}, as in {name}={getattr(cls, name)}"
                )
            chosen[name] = int(value.replace("_", ""))
        return cls(**chosen)


_RANGES = {
    "frame_bytes": (1 << 10, 64 << 20),
    "nesting": (4, 200),  # an organiser's requests need 4
    "match_plies": (1, limits.MOVES),
}


class TokenBucket:
    """A token bucket: `most` at once, which come back at `per_s`."""

    __slots__ = ("_at_s", "_left", "_most", "_per_s")

    def __init__(self, most: float, per_s: float) -> None:
        self._most = self._left = most
        self._per_s = per_s
        self._at_s = time.monotonic()

    def take(self, count: int = 1) -> bool:
        """While one is left, it may go into debt."""
        self.give(0)
        if self._left < 1:
            return False
        self._left -= count
        return True

    def give(self, count: float) -> None:
        now_s = time.monotonic()
        self._left = min(self._most, self._left + count + (now_s - self._at_s) * self._per_s)
        self._at_s = now_s

    def owed_s(self) -> float:
        """How long it will stay in debt."""
        self.give(0)
        return max(0, -self._left / self._per_s)

    def is_full(self) -> bool:
        self.give(0)
        return self._left >= self._most
