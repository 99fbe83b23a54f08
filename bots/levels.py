"""How the search is held back to play at a level from 1 to 4. benchmarks/levels.py measures and picks the handicaps."""

from typing import NamedTuple


class Handicap(NamedTuple):
    depth: int | None = None
    nodes: int | None = None
    # Even the shallowest search never overlooks a win in one, which would be no fun for a beginner.
    random_move_percent: int = 0


HANDICAPS = (
    Handicap(depth=1, random_move_percent=60),
    Handicap(depth=1, random_move_percent=45),
    Handicap(depth=1, random_move_percent=30),
    Handicap(depth=2, random_move_percent=25),
    Handicap(depth=2, random_move_percent=15),
    Handicap(depth=3, random_move_percent=10),
    Handicap(depth=3, random_move_percent=5),
    Handicap(depth=4, random_move_percent=3),
    Handicap(nodes=1000, random_move_percent=1),
    Handicap(nodes=2000),
    Handicap(nodes=6000),
    Handicap(nodes=18_000),
    Handicap(nodes=54_000),
)

# Each level's place in HANDICAPS, so that the steps from level 1 to full strength are as even as can be.
_PLACES = {
    "chess": (0, 3, 8, 11),
    "connect4": (0, 3, 7, 10),
    "dotsandboxes": (0, 4, 8, 11),
    "othello": (0, 3, 6, 9),
    "tictactoe": (0, 1, 3, 4),
}
_UNMEASURED = (0, 3, 6, 12)


def handicap_for(game_id: str, level: int) -> Handicap:
    return HANDICAPS[_PLACES.get(game_id.partition(",")[0], _UNMEASURED)[level - 1]]
