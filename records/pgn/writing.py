"""A match as PGN. Any game but chess is named in the Variant tag, so that chess programs do not misread it."""

import json
import re
from collections.abc import Iterable, Iterator

from ...games import GameError, load_game
from ...games.lines import written_along
from ..match import MatchRecord
from .comments import BLANK, in_braces, write_comment
from .tags import DOUBLE_FORFEIT, PREFACE, has_own_pgn, one_line, written_tags

_WIDTH = 79
_PLAIN_MOVE = re.compile(r"[A-Za-z][A-Za-z0-9_-]*|[0-9]+")


def write_pgn(record: MatchRecord) -> str:
    """Write one game, ending with a blank line, so that games can be joined."""
    chess = _in_san(record)
    tags = written_tags(record, chess[0] if chess else record.start)
    movetext = _chess_moves(record, *chess) if chess else _other_moves(record)
    end = "*" if tags["Result"] == DOUBLE_FORFEIT else tags["Result"]  # which other programs would read as castling
    words = [in_braces(record.tags.get(PREFACE, "")), *movetext, end]
    lines = [f'[{name} "{_escaped(value)}"]' for name, value in tags.items()]
    return "\n".join([*lines, "", *_wrapped(filter(None, words)), "", ""])


def _in_san(record: MatchRecord) -> tuple[str | None, list[str]] | None:
    """Return the start as a whole FEN and the moves in SAN, or None if these rules of chess cannot play them."""
    if record.game != "chess":
        return None
    try:
        start = load_game("chess").start(record.start)
        return start.to_text() if record.start else None, written_along(start, record.moves)
    except GameError:
        return None


def _escaped(value: str) -> str:
    return one_line(value).replace("\\", "\\\\").replace('"', '\\"')


def _chess_moves(record: MatchRecord, start: str | None, moves: list[str]) -> Iterator[str]:
    _, side, *_, number = start.split() if start else ("", "w", "1")
    first = 2 * (int(number) - 1) + (1 if side == "b" else 0)  # in plies from White's first move
    interrupted = True
    for ply, (san, notes) in enumerate(zip(moves, record.plies, strict=True), first):
        white = ply % 2 == 0
        yield f"{ply // 2 + 1}{'.' if white else '...'} {san}" if white or interrupted else san
        comment = "" if notes is BLANK else write_comment(notes, white)
        interrupted = bool(comment)
        yield comment


def _other_moves(record: MatchRecord) -> Iterator[str]:
    """Number the moves as if the seats took turns, which needs no rules.

    An outcome goes with the move before it, or in a match that begins with a roll, with the move after it.
    """
    made, numbered = 0, 0
    rolls_lead = bool(record.plies) and record.plies[0].chance
    for move, notes in zip(record.moves, record.plies, strict=True):
        number = made // len(record.players) + 1 if rolls_lead or not notes.chance else numbered
        plain = _PLAIN_MOVE.fullmatch(move) and not (move.isdigit() and has_own_pgn(record.game))
        word = move if plain else json.dumps(move)
        yield word if number == numbered else f"{number}. {word}"
        yield write_comment(notes, None)
        made, numbered = made + (not notes.chance), number


def _wrapped(words: Iterable[str]) -> Iterator[str]:
    """A comment is never broken, so no line of it can pass for a tag or an escape."""
    line = ""
    for word in words:
        if line and len(line) + 1 + len(word) > _WIDTH:
            yield line
            line = ""
        line = f"{line} {word}" if line else word
    yield line
