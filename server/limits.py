"""What one client, player or address may ask of a server. docs/reference/server.md has the table."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import asdict, dataclass

from ..games.errors import quoted
from ..protocol import constants

_USUAL_RANGE = (1, 10**9)
_RANGES = {
    "frame_bytes": (1 << 10, 64 << 20),
    "nesting": (4, 200),  # an organiser's requests need 4
    "match_plies": (1, constants.MOVES),
    "tournament_players": (2, 256),
}


@dataclass(frozen=True)
class Limits:
    frame_bytes: int = constants.FRAME_BYTES
    nesting: int = constants.NESTING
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
    player_stored_mib: int = 256
    player_versions: int = 500
    tournaments: int = 200  # that have not finished
    address_tournaments: int = 10  # that have not finished, or were opened in the last hour
    player_tournaments: int = 3
    tournament_players: int = 64
    tournament_house_bots: int = 8
    tournament_house_matches: int = 8
    reviews: int = 20
    player_reviews: int = 3
    review_plies: int = 1_000

    @classmethod
    def parse(cls, settings: Iterable[str]) -> Limits:
        """Read texts such as `hello_s=10,nesting=8`. Raises `ValueError`."""
        parts = [part for text in settings for part in text.split(",") if part.strip()]
        return cls(**dict(map(_read_limit, parts)))


def _read_limit(setting: str) -> tuple[str, int]:
    defaults = asdict(Limits())
    typed, _, value = (part.strip() for part in setting.partition("="))
    name = typed.lower().replace("-", "_")
    if name not in defaults:
        raise ValueError(f"there is no limit {quoted(typed)}; the limits are {', '.join(defaults)}")
    least, most = _RANGES.get(name, _USUAL_RANGE)
    number = int(value.replace("_", "")) if re.fullmatch("[0-9][0-9_]{0,12}", value) else None
    if number is None or not least <= number <= most:
        raise ValueError(f"{name} is a whole number from {least:,} to {most:,}, as in {name}={defaults[name]}")
    return name, number
