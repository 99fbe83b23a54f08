"""A match as PGN. Any game but chess is named in the Variant tag, so that chess programs do not misread it."""

import json
import re
from collections.abc import Iterable, Iterator

from ...games import GameError, load_game
from ...games.lines import written_along
from ..match import MatchRecord
from ..results import read_scores
from .comments import BLANK, in_braces, write_comment
from .tags import (
    DOUBLE_FORFEIT,
    PREFACE,
    UNKNOWN,
    has_own_pgn,
    occasion,
    one_line,
    player_tags,
    spelled_as_usual,
    write_time_control,
)

_WIDTH = 79
_PLAIN_MOVE = re.compile(r"[A-Za-z][A-Za-z0-9_-]*|[0-9]+")
_RESULTS: dict[tuple[float, ...], str] = {(1, 0): "1-0", (0, 1): "0-1", (0.5, 0.5): "1/2-1/2"}
_TERMINATIONS = {
    None: "unterminated",
    "rules": "normal",
    "resigned": "normal",
    "agreed": "normal",
    "time": "time forfeit",
    "illegal": "rules infraction",
    "crashed": "abandoned",
    "abandoned": "abandoned",
    "adjudicated": "adjudication",
    "aborted": "unterminated",
}
# These are worked out from the record, so that none can contradict it.
_DERIVED = ("FEN", "SetUp", "Variant", "Scores", "Voided", PREFACE)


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


def written_tags(record: MatchRecord, start: str | None) -> dict[str, str]:
    tags = occasion(record)
    for name, player in zip(player_tags(record.game, len(record.players)), record.players, strict=True):
        tags[name] = one_line(player) or UNKNOWN
    tags["Result"] = _result(record)
    if record.game != "chess":
        tags["Variant"] = record.game
    if start is not None:
        tags |= {"SetUp": "1", "FEN": start}
    if record.scores is not None and tags["Result"] == "*":
        tags["Scores"] = " ".join(f"{score:g}" for score in record.scores)
    if record.voided:
        tags["Voided"] = "1"
    for name, value in record.tags.items():
        name = spelled_as_usual(re.sub(r"[^A-Za-z0-9_]", "_", name))
        name = name if name[:1].isalpha() else f"Tag{name}"
        if name not in _DERIVED:
            tags.setdefault(name, value)
    if record.time is not None:
        tags.setdefault("TimeControl", write_time_control(record.time))
    if record.source == "played":
        tags |= {name: value for name, value in _played_tags(record) if value and name not in tags}
    return tags


def _played_tags(record: MatchRecord) -> Iterator[tuple[str, str | None]]:
    if record.started_at:
        yield "UTCDate", record.started_at[:10].replace("-", ".")
        yield "UTCTime", record.started_at[11:19]
    yield "TimeControl", "-"
    yield "Termination", _TERMINATIONS.get(record.reason)
    yield "TerminationDetails", record.detail
    for name, version in zip(player_tags(record.game, len(record.players)), record.versions, strict=True):
        yield f"{name}Version", version


def _result(record: MatchRecord) -> str:
    """Write the result, seat 0 first. Othello's is in discs where they are known, with empty squares to the winner."""
    scores = tuple(record.scores or ())
    if not scores and record.tags.get("Result") == DOUBLE_FORFEIT:
        return DOUBLE_FORFEIT
    if record.game == "othello" and scores:
        counted = record.tags.get("Result", "")
        if re.fullmatch(r"[0-9]{1,2}-[0-9]{1,2}", counted) and read_scores(counted, 2) == scores:
            return counted
        if record.reason == "rules" and record.utilities and record.utilities[0] in range(-64, 65, 2):
            black = 32 + int(record.utilities[0]) // 2
            return f"{black}-{64 - black}"
    return _RESULTS.get(scores, "*")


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
    """Number the moves as if the seats took turns, which needs no rules."""
    for ply, (move, notes) in enumerate(zip(record.moves, record.plies, strict=True)):
        rounds, seat = divmod(ply, len(record.players))
        plain = _PLAIN_MOVE.fullmatch(move) and not (move.isdigit() and has_own_pgn(record.game))
        word = move if plain else json.dumps(move)
        yield word if seat else f"{rounds + 1}. {word}"
        yield write_comment(notes, None)


def _wrapped(words: Iterable[str]) -> Iterator[str]:
    """A comment is never broken, so no line of it can pass for a tag or an escape."""
    line = ""
    for word in words:
        if line and len(line) + 1 + len(word) > _WIDTH:
            yield line
            line = ""
        line = f"{line} {word}" if line else word
    yield line
