"""Turns a search into a book entry, and starts a later search from it.

An entry holds the result for one position, and its *branches*: what the transposition table knows of the top of the
tree below it. They are named by the moves that lead to them, since keys may differ from one process to the next.
"""

import base64
import hashlib
import json
import zlib
from collections import deque
from functools import cache
from pathlib import Path
from typing import NamedTuple

from ... import games
from ...games import Game, builtin_names
from ...games.fast.position import Position, legal_moves
from .. import search
from ..search.deepening import Report
from ..search.table import NO_MOVE, TranspositionTable
from ..turn import BookEntry

_RESULT = ("move", "win_in", "margin", "proved", "depth")  # the fields that an entry and a `Report` have alike
_MOST_BRANCHES = 400
_WORK = 1 << 30  # what a restored branch claims to have cost, so that the table keeps it
_STORED_BITS = 0xFFFF  # the part of a move that the table holds


class _Branch(NamedTuple):
    parent: int  # its place in the list, or -1 for the root
    move: str  # from the parent
    score: int
    best_move: str | None
    depth: int
    bound: int


@cache
def evaluation_version(game: Game) -> str:
    """A digest of the search and of the game's knowledge, so that any change to either leaves old entries behind."""
    digest = hashlib.sha256(game.rules_version.encode())
    for path in sources_of_evaluation(game):
        # Text is read as text, so that it is the same whatever ends its lines.
        digest.update(path.read_text(encoding="utf-8").encode() if path.suffix == ".py" else path.read_bytes())
    return digest.hexdigest()[:16]


def sources_of_evaluation(game: Game) -> list[Path]:
    """The code and the weights on which a search of `game` depends: the search, and all of games/ but other games."""
    root = Path(games.__file__).parent
    others = [root / name for name in builtin_names() if name != game.name]
    files = [*sorted(Path(search.__file__).parent.rglob("*")), *sorted(root.rglob("*"))]
    return [path for path in files if path.suffix in (".py", ".bin") and not any(map(path.is_relative_to, others))]


def entry_of(report: Report, position: Position | None, table: TranspositionTable, salt: int) -> BookEntry | None:
    """`report` is of a whole depth. One of max^n comes without a `position`, and has no branches."""
    if not report.depth or (position is not None and position.can_repeat and report.score == 0):
        return None  # in a game with repetition, that is the score of one
    branches = [] if position is None or report.proved else _collect_branches(position, table, salt)
    packed = base64.b64encode(zlib.compress(json.dumps(branches, separators=(",", ":")).encode())).decode()
    result = {name: getattr(report, name) for name in _RESULT}
    return BookEntry(**result, score=report.score, bound=report.bound or "exact", pv=list(report.pv), branches=packed)


def report_of(entry: BookEntry) -> Report:
    result = {name: getattr(entry, name) for name in _RESULT}
    result |= dict.fromkeys(("nodes", "ms", "table_probes", "table_hits", "table_cutoffs", "table_fill"), 0)
    score = int(entry.score) if entry.score == int(entry.score) else entry.score  # the wire has made it a float
    bound = None if entry.bound == "exact" else entry.bound
    return Report(**result, score=score, pv=tuple(entry.pv), bound=bound)


def _collect_branches(root: Position, table: TranspositionTable, salt: int) -> list[_Branch]:
    """It goes breadth first, so a parent comes before its children."""
    branches: list[_Branch] = []
    waiting = deque([(-1, "", root.copy())])
    while waiting and len(branches) < _MOST_BRANCHES:
        parent, reached_by, position = waiting.popleft()
        if not table.peek(position.key() ^ salt):
            continue
        score, stored_move, depth, bound = table.score, table.move, table.depth, table.bound
        if position.can_repeat and score == 0:
            depth = 0  # only its move is of use
        if stored_move != NO_MOVE and position.has_symmetry:
            stored_move = position.from_canonical(stored_move)
        moves = legal_moves(position)
        best_move = next((text for text, move in moves.items() if (move & _STORED_BITS) == stored_move), None)
        branches.append(_Branch(parent, reached_by, score, best_move, depth, bound))
        if len(branches) + len(waiting) < _MOST_BRANCHES:
            for text, move in moves.items():
                position.push(move)
                if not position.finished() and table.peek(position.key() ^ salt):
                    waiting.append((len(branches) - 1, text, position.copy()))
                position.pop()
    return branches


def restore_branches(entry: BookEntry, root: Position, table: TranspositionTable, salt: int) -> None:
    """Put the entry's branches in the table, where it has nothing deeper."""
    rows = json.loads(zlib.decompress(base64.b64decode(entry.branches))) if entry.branches else []
    reached: list[tuple[Position, dict[str, int]]] = []  # for each branch so far: its position and its legal moves
    for branch in map(_Branch._make, rows):
        if branch.parent < 0:
            position = root.copy()
        else:
            parent, moves = reached[branch.parent]
            position = parent.copy()
            position.push(moves[branch.move])
        moves = legal_moves(position)
        reached.append((position, moves))
        move = NO_MOVE if branch.best_move is None else moves[branch.best_move]
        if branch.best_move is not None and position.has_symmetry:
            move = position.to_canonical(move)
        key = position.key() ^ salt
        if not table.peek(key) or table.depth < branch.depth:
            table.store(key, branch.score, move, branch.depth, branch.bound, _WORK)
