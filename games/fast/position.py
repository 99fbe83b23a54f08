"""`Position`, the form of a game that is made for speed: private, mutable, with moves as integers.

It is all that the search sees. Nothing here checks its arguments, and compiled code has no bounds
checks, so only a move that `generate` gave may be pushed.
"""

from __future__ import annotations

from array import array
from typing import Final

# No estimate may lie beyond this on either side; the scores past it are proven wins and losses.
ESTIMATE_LIMIT: Final = (1 << 30) - 1
MARGIN_LIMIT: Final = 1 << 18

# The attributes of a position that turn a technique of the search on. Any may be set to 0.
SWITCHES: Final = (
    "aspiration_window",
    "futility_margin",
    "has_bounds",
    "has_quiescence",
    "has_extensions",
    "has_null_move",
    "has_reductions",
    "has_key_after",
    "has_continuation_history",
    "has_killers",
)


class MoveList:
    """Room for one position's moves, made once and filled again and again."""

    def __init__(self, size: int) -> None:
        self.count = 0
        self.moves = array("i", [0]) * size
        self.hints = array("i", [0]) * size

    def reserve(self, size: int) -> None:
        """Make room for `size` moves, dropping the present ones. For games with no known maximum."""
        if size > len(self.moves):
            self.moves = array("i", [0]) * size
            self.hints = array("i", [0]) * size

    def to_list(self) -> list[int]:
        return [self.moves[index] for index in range(self.count)]


class Bounds:
    """What perfect play can bring the seat to move: at best, and at worst.

    Each is a final margin and, where that is not 0, in how many plies. A quick win and a slow loss are the better ones.
    """

    def __init__(self) -> None:
        self.best = 0
        self.best_plies = 0
        self.worst = 0
        self.worst_plies = 0
        self.only_move = -1  # a game may name the one candidate here, when there is just one


class Position:
    """A game writes the rules below, and may offer the search knowledge through the hooks after them.

    A move is a non-negative 31-bit integer. Its low 16 bits should name it from one position to the
    next, and its low 12 nearly so: the search remembers good moves by those.
    """

    def __init__(self, most_moves: int) -> None:
        self.turn = 0
        self.players = 2
        self.most_moves = most_moves
        # Whether a bigger win is the better one (discs, boxes). Otherwise it is the quicker one.
        self.by_margin = False
        # Half the width of the aspiration window, in the units of `evaluate`. 0 turns it off.
        self.aspiration_window = 0
        # What one ply of quiet play may change `evaluate` by, for forward pruning. 0 turns that off.
        self.futility_margin = 0
        # Each of these switches on the hooks that name it. A hook that is off costs nothing.
        self.can_repeat = False
        self.has_chance = False
        self.has_bounds = False
        self.has_quiescence = False
        self.has_extensions = False
        self.has_null_move = False
        self.has_reductions = False
        self.has_symmetry = False
        self.has_key_after = False
        # Whether `key` covers all that a state holds, and is cheap beside the rules, so that `perft` may go by it.
        self.has_full_key = False
        # Whether a good move tends to stay good after the same earlier moves, elsewhere in the tree.
        self.has_continuation_history = False
        # Whether a move that cut off beside this position, at the same ply, tends to do so here too.
        self.has_killers = True
        # Whether a node calls a user's code, and so may take a million times as long as the one before.
        self.may_be_slow = False

    # The rules

    def generate(self, out: MoveList) -> None:
        """Fill `out` with the legal moves, as if `drawn` were false. None means that play is over."""
        raise NotImplementedError

    def push(self, move: int) -> None:
        raise NotImplementedError

    def pop(self) -> None:
        """Take back the last push."""
        raise NotImplementedError

    def copy(self) -> Position:
        """An independent position with the same future. It need not be able to `pop` the past."""
        raise NotImplementedError

    def finished(self) -> bool:
        """Whether there are no moves, or the position is `drawn`."""
        raise NotImplementedError

    def drawn(self) -> bool:
        """Whether a rule ends play although moves remain."""
        return False

    def margin(self) -> int:
        """By how much the seat to move has won a finished two-seat game: negative for a loss."""
        raise NotImplementedError

    def key(self) -> int:
        """64 well-mixed bits for the search's table. Never stored, so it may change between releases."""
        raise NotImplementedError

    def count_moves(self, scratch: MoveList) -> int:
        """How many moves `generate` gives. A game may have a quicker way to count than to list."""
        self.generate(scratch)
        return scratch.count

    def utility(self, seat: int) -> float:
        """What a finished game is worth to `seat`."""
        return self.margin() if seat == self.turn else -self.margin()

    def move_text(self, move: int) -> str:
        """A legal move as the wire spells it."""
        raise NotImplementedError

    # What a margin stands for

    def shown_margin(self, margin: int) -> float:
        """A margin that the search has met, in the game's own units."""
        return margin

    def is_greatest(self, margin: int) -> bool:
        """Whether it is known that no win, or no loss, is bigger than one by this margin."""
        return not self.by_margin

    def is_blurred(self, margin: int) -> bool:
        """Whether the search has met endings of different worth that have this margin."""
        return False

    def sharpen(self, margin: int) -> None:
        """Give different margins to those endings. Every key changes, so the table's old entries are not met again."""
        raise NotImplementedError

    # Time

    def plan_for(self, ms: float) -> None:
        """The search has this long."""

    def overdue(self) -> bool:
        """`may_be_slow`: whether the search should look at the clock now, however few nodes it has visited since."""
        raise NotImplementedError

    def seen_finished(self) -> bool:
        """`may_be_slow`: as `finished`, at the horizon. It may say no, where finding out would take too long."""
        raise NotImplementedError

    # Knowledge

    def evaluate(self) -> int:
        """How good an unfinished position looks for the seat to move, within `ESTIMATE_LIMIT`."""
        return 0

    def shown_score(self, estimate: int) -> float:
        """An estimate in the units that people see."""
        return estimate

    def candidates(self, out: MoveList) -> None:
        """The moves worth searching in an unfinished position. One of perfect play's must be among them."""
        self.generate(out)

    def rank(self, out: MoveList, depth: int) -> None:
        """Give each move a hint; the highest is tried first. `depth` is how far they will be searched.

        The search adds up to 1,000 for a move's history and up to 2,000 for a killer, so hints 4,000
        apart fix the order, and closer ones blend with what the search has learned. With `has_continuation_history`
        it adds or takes up to 3,000 more.
        """
        for index in range(out.count):
            out.hints[index] = 0

    def quiet(self, move: int) -> bool:
        """Whether a cutoff by this move is worth remembering, rather than plain from its hint."""
        return True

    def plies_left(self) -> int:
        """The most plies that play can last, passes aside; 0 if the game cannot tell."""
        return 0

    def find_bounds(self, out: Bounds) -> None:
        """`has_bounds`: set all of `out` to true bounds on an unfinished position."""
        raise NotImplementedError

    def repeats(self) -> bool:
        """`can_repeat`: whether the position stood before, so that the search may call it a draw."""
        raise NotImplementedError

    def threatened(self) -> bool:
        """`has_quiescence`: whether the mover must answer a threat, so that `evaluate` cannot stand."""
        return False

    def noisy(self, out: MoveList) -> None:
        """`has_quiescence`: the moves to play out before trusting `evaluate`, with hints. Every line must end."""
        raise NotImplementedError

    def extension(self) -> int:
        """`has_extensions`: 1 if the move just pushed should not count against the depth, else 0."""
        raise NotImplementedError

    def allows_null_move(self) -> bool:
        """`has_null_move`: whether the mover surely has something better than doing nothing."""
        raise NotImplementedError

    def push_null_move(self) -> None:
        """`has_null_move`: hand the turn over with no move."""
        raise NotImplementedError

    def pop_null_move(self) -> None:
        raise NotImplementedError

    def reducible(self, move: int) -> bool:
        """`has_reductions`: whether `move`, when it comes late in the order, may be searched less deeply."""
        raise NotImplementedError

    def forcing(self, move: int) -> bool:
        """`futility_margin`: whether `move` would leave the other seat `threatened`, so that it is never futile."""
        raise NotImplementedError

    def gain(self, move: int) -> int:
        """`futility_margin`: what `move` takes at once, in the units of `evaluate`."""
        raise NotImplementedError

    def static_exchange(self, move: int) -> int:
        """`futility_margin`: what is left of `gain` after the plain answers to `move`. Negative for a sacrifice."""
        raise NotImplementedError

    def structure(self) -> int:
        """`futility_margin`: a key for what seldom changes. Positions that share it tend to be misjudged alike."""
        raise NotImplementedError

    def key_after(self, move: int) -> int:
        """`has_key_after`: the key that `move` would lead to, far more cheaply than by pushing it.

        Only for a game in which every move ends the turn.
        """
        raise NotImplementedError

    def to_canonical(self, move: int) -> int:
        """`has_symmetry`: symmetric positions share a key; this is `move` in the one that they all stand for."""
        raise NotImplementedError

    def from_canonical(self, move: int) -> int:
        """`has_symmetry`: the inverse. A key collision can bring any 16-bit number here."""
        raise NotImplementedError


def legal_moves(position: Position) -> dict[str, int]:
    """Each move by its text, as if `drawn` were false."""
    out = MoveList(position.most_moves)
    position.generate(out)
    return {position.move_text(move): move for move in out.to_list()}
