"""How the search is held back to play at a level from 1 to 4. benchmarks/levels.py measures the rungs, and picks."""

from typing import NamedTuple


class Handicap(NamedTuple):
    """A slip is a move played at random. Even the shallowest search never overlooks a win in one,
    so without slips the lowest level would be no fun for a beginner."""

    depth: int | None = None
    nodes: int | None = None
    slip: int = 0


RUNGS = (
    Handicap(depth=1, slip=60),
    Handicap(depth=1, slip=45),
    Handicap(depth=1, slip=30),
    Handicap(depth=2, slip=25),
    Handicap(depth=2, slip=15),
    Handicap(depth=3, slip=10),
    Handicap(depth=3, slip=5),
    Handicap(depth=4, slip=3),
    Handicap(nodes=1000, slip=1),
    Handicap(nodes=2000),
    Handicap(nodes=6000),
    Handicap(nodes=18_000),
    Handicap(nodes=54_000),
)

# Each level's place in RUNGS, so that the steps from level 1 to full strength are as even as can be.
_PLACES = {
    "chess": (0, 3, 8, 11),
    "connect4": (0, 3, 7, 10),
    "dotsandboxes": (0, 4, 8, 11),
    "othello": (0, 3, 6, 9),
    "tictactoe": (0, 1, 3, 4),
}
_UNMEASURED = (0, 3, 6, 12)


def handicap_for(game_id: str, level: int) -> Handicap:
    return RUNGS[_PLACES.get(game_id.partition(",")[0], _UNMEASURED)[level - 1]]
