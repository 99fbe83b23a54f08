"""Reads files with a line of moves for each match or opening, as people and spreadsheets save them."""

import csv
import re
from collections.abc import Iterable, Iterator

from ..games import BadPosition, Game
from ..games.errors import quoted
from ..games.game import LONGEST_POSITION_TEXT
from ..games.lines import BadWord, read_line
from .imported import ReadMatch, Refusal, imported_record, refusal
from .pgn.reading import plays
from .pgn.syntax import RESULT
from .results import as_imported, read_scores
from .sizes import MOST_PLIES

_BEFORE_COMMENT = re.compile(r'(?:[^"#]|"[^"]*"|"|(?<=[^\s,;])#)*+')
_CERTAIN_SCORE = re.compile(r" ([-+−][0-9]+|0)$")
_RESULT_AT_THE_END = re.compile(rf" ({RESULT})$")
_PROSE_WORD = re.compile(r"\b[^\W\d_]{3,}\b")


def tidied(lines: Iterable[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    """Leave out blank lines and comments, and a spreadsheet's quotes and empty cells."""
    for number, line in lines:
        if len(line) > LONGEST_POSITION_TEXT:
            yield number, line[: LONGEST_POSITION_TEXT + 1]
            continue
        line = " ".join(line.split()).lstrip(",; ")
        if line.startswith('"'):
            delimiter = ";" if re.match(r'"(?:[^"]|"")*+" ?;', line) else ","
            line = " ".join(next(csv.reader([line], delimiter=delimiter, skipinitialspace=True)))
        if "#" in line and (kept := _BEFORE_COMMENT.match(line)):
            line = kept[0]
        if line.strip(',; "'):
            yield number, line.strip(", ")


def without_separators(line: str) -> str:
    return " ".join(re.sub('[,;"]', " ", line).split())


def has_scores(head: Iterable[str]) -> bool:
    """Whether a known answer follows each position, as in the Connect Four test sets."""
    return any(_CERTAIN_SCORE.search(without_separators(line)) for line in head)


def moves_in(game: Game, line: str, scored: bool) -> str:
    """Return a line's moves, without the known answer that follows them in a `scored` file. Raises `BadPosition`."""
    line = without_separators(line)
    position = game.initial.position_in(line)
    if scored:
        return position
    if position != line and len(game.initial.split_moves(line)) > 2:
        raise BadPosition(f"{quoted(line)} could end in moves or in a score; write the moves alone, with no spaces")
    return line


def split_result(line: str) -> tuple[str, str]:
    """Split a line into its moves and any result after them."""
    line = without_separators(line)
    found = _RESULT_AT_THE_END.search(line)
    return (line[: found.start()], found[1]) if found else (line, "")


def begins_with_a_move(game: Game, line: str) -> bool:
    first = game.initial.split_moves(without_separators(line))[:1]
    return bool(first) and plays(game, first)


def read_move_lines(lines: Iterable[tuple[int, str]], game: Game, scored: bool) -> Iterator[ReadMatch | Refusal]:
    begun = False
    for number, line in tidied(lines):
        try:
            yield _read(game, number, line, scored)
        except Exception as error:
            if not begun and isinstance(error, BadPosition) and _is_title(game, line):
                continue
            yield refusal(number, error)
        begun = True


def _read(game: Game, number: int, line: str, scored: bool) -> ReadMatch:
    if len(line) > LONGEST_POSITION_TEXT:
        raise BadPosition(f"a line of moves has at most {LONGEST_POSITION_TEXT:,} characters")
    if game.initial.is_layout(line):
        raise BadPosition("this is a position, not a match; write it as the FEN tag of a PGN game")
    text, result = split_result(line)
    if result and plays(game, game.initial.split_moves(f"{text} {result}")) and game.name != "chess":
        text, result = f"{text} {result}", ""  # a user's game may have such a move as 3-1
    words = game.initial.split_moves(moves_in(game, text, scored))
    if not words:
        raise BadPosition(f"{quoted(line)} holds no move")
    try:
        played = read_line(game.initial, words, MOST_PLIES)
    except BadWord as error:
        raise BadPosition(f"move {error.ply + 1}: {error}") from None
    ended = as_imported(game, played.state, read_scores(result, game.seats))
    return ReadMatch(imported_record(game, None, played.moves, ended, {}), number, 0)


def _is_title(game: Game, line: str) -> bool:
    """Whether a line is words or a rule of dashes, and begins with no move."""
    if len(line) > LONGEST_POSITION_TEXT or game.initial.is_layout(line.strip("-=_* ")):
        return False
    words, first = _PROSE_WORD.findall(line)[:20], game.initial.split_moves(without_separators(line))[:3]
    if not words:
        return not any(map(str.isalnum, line))
    return not (first and plays(game, first)) and not any(plays(game, [word]) for word in [*words, line.split()[0]])
