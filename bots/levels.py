"""How the search is held back to play at a `level` from 1 to 4. skill.py has the finer scale of `skill`."""

from typing import NamedTuple

TOP_SKILL = 30


class Handicap(NamedTuple):
    depth: int | None = None
    nodes: int | None = None
    # Even the shallowest search never overlooks a win in one, which would be no fun for a beginner.
    random_move_percent: int = 0


_WEAKEST = Handicap(depth=1, random_move_percent=60)

# In the built-in games, these make about even steps from level 1 to full strength.
_LEVELS = {
    "chess": (_WEAKEST, Handicap(2, None, 25), Handicap(None, 1000, 1), Handicap(nodes=18_000)),
    "connect4": (_WEAKEST, Handicap(2, None, 25), Handicap(4, None, 3), Handicap(nodes=6000)),
    "dotsandboxes": (_WEAKEST, Handicap(2, None, 15), Handicap(None, 1000, 1), Handicap(nodes=18_000)),
    "othello": (_WEAKEST, Handicap(2, None, 25), Handicap(3, None, 5), Handicap(nodes=2000)),
    "tictactoe": (_WEAKEST, Handicap(1, None, 45), Handicap(2, None, 25), Handicap(2, None, 15)),
}
_IN_OTHER_GAMES = (_WEAKEST, Handicap(2, None, 25), Handicap(3, None, 5), Handicap(nodes=54_000))


def handicap_for(game_id: str, level: int) -> Handicap:
    return _LEVELS.get(game_id.partition(",")[0], _IN_OTHER_GAMES)[level - 1]
