"""Reads a file of openings: PGN, or one position a line."""

import heapq
import io
import random
import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice

from ..games.contract import is_over
from ..games.errors import BadPosition, GameError, quoted
from ..games.game import LONGEST_POSITION_TEXT, Game, Setup
from .decoding import lines_of
from .move_lines import has_scores, moves_in, tidied
from .pgn.reading import named_game, play_through
from .pgn.syntax import TAG_START, PgnGame, split_games
from .pgn.tags import has_own_pgn
from .sizes import LINES_THAT_SHOW_THE_FORMAT, Unreadable

LARGEST_FILE_BYTES = 64 << 20
MOST_PLIES = 1000

_HEADING = re.compile(r"sep=.?|(fen|epd|obf|position|opening|move|line)s?", re.IGNORECASE)
_FIRST_MOVE = re.compile(r"1 ?\.")
_MOVE_NUMBER = re.compile(r"(?<!\S)[0-9]{1,4}\.")

Entry = tuple[int, Callable[[], Setup]]  # an opening's line in the file, and what reads it


def read_openings(game: Game, data: bytes, most: int, seed: int | None = None) -> list[Setup]:
    """Read the first `most` openings of a file, in its order or in the one that `seed` gives. Raises `BadPosition`."""
    if len(data) > LARGEST_FILE_BYTES:
        raise BadPosition(f"a file of openings has at most {LARGEST_FILE_BYTES >> 20} MiB; use a part of it")
    try:
        head = [line for _, line in islice(tidied(lines_of(io.BytesIO(data))), LINES_THAT_SHOW_THE_FORMAT)]
    except Unreadable:
        raise BadPosition("this is not a text file; unpack it, or save it as PGN or with one position a line") from None
    lines = lines_of(io.BytesIO(data))
    found = _in_pgn(game, lines) if _is_pgn(game, head) else _in_lines(game, lines, has_scores(head))
    try:
        chosen = islice(found, most) if seed is None else _shuffled(found, most, seed)
        openings = [_read(*entry) for entry in chosen]
    except Unreadable as error:
        raise BadPosition(f"line {error.line}: {error}") from None
    if most and not openings:
        raise BadPosition("the file holds no opening")
    return openings


def _shuffled(entries: Iterator[Entry], most: int, seed: int) -> list[Entry]:
    """Each draws a number, and the lowest come first. So asking for more only adds to the end."""
    draws = random.Random(seed)
    return heapq.nsmallest(most, entries, key=lambda _: draws.random())


def _read(number: int, read: Callable[[], Setup]) -> Setup:
    try:
        setup = read()
    except Unreadable:
        raise
    except GameError as error:
        raise Unreadable(number, str(error)) from None
    if is_over(setup.state):
        raise Unreadable(number, "the game is already over in this opening; remove it, or end it sooner")
    return setup


def _is_pgn(game: Game, head: list[str]) -> bool:
    if any(map(TAG_START.match, head)):
        return True
    if not has_own_pgn(game.id) or not head or not (_FIRST_MOVE.match(head[0]) or head[0].startswith("{")):
        return False
    # With no tags, it is PGN if it has notes, or numbered moves that run on from one line to the next.
    return any(
        "{" in line or " (" in line or line.endswith(".") or (_MOVE_NUMBER.search(line) and not _FIRST_MOVE.match(line))
        for line in head
        if not game.initial.is_layout(line)
    )


def _in_lines(game: Game, lines: Iterator[tuple[int, str]], scored: bool) -> Iterator[Entry]:
    begun = False
    for number, line in tidied(lines):
        if begun or not _HEADING.fullmatch(line.rstrip(",; ")):
            begun = True
            yield number, partial(_read_line, game, line, scored)


def _read_line(game: Game, line: str, scored: bool) -> Setup:
    """In a `scored` file, a known answer may follow each position."""
    if len(line) > LONGEST_POSITION_TEXT or game.initial.is_layout(line):
        return game.read_position(line)
    line = moves_in(game, line, scored)
    if len(game.initial.split_moves(line)) > MOST_PLIES:
        raise BadPosition(f"an opening has at most {MOST_PLIES:,} plies")
    setup = game.read_position(line)
    if setup.start is None and not setup.moves and line.lower() != "startpos":
        raise BadPosition(f"{quoted(line)} holds no move")
    return setup


def _in_pgn(game: Game, lines: Iterator[tuple[int, str]]) -> Iterator[Entry]:
    for written in split_games(lines, game.id):
        named = named_game(written, game if has_own_pgn(game.id) else None)
        if named is None:
            raise BadPosition(f"this is PGN, which holds chess or othello; for {game.name}, write one opening a line")
        if named.id != game.id:
            raise Unreadable(written.line, f"this is a game of {named.id}; give openings of {game.id}")
        yield written.line, partial(_read_pgn, game, written)


def _read_pgn(game: Game, written: PgnGame) -> Setup:
    start, line = play_through(written, game, MOST_PLIES)
    if start is game.initial and not line.moves:
        raise Unreadable(written.line, "this game has no moves and no FEN tag, so it is not an opening")
    return Setup(None if start is game.initial else start.to_text(), tuple(line.moves), line.state)
