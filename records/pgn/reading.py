"""Plays through the games that syntax.py finds in PGN, and makes records of them."""

import re
from collections.abc import Iterable, Iterator

from ...games import Game, GameError, State, load_game
from ...games.catalog import fault_in_game
from ...games.contract import turn_of
from ...games.errors import quoted
from ...games.lines import BadWord, Line, read_line
from ..imported import ReadMatch, Refusal, imported_record, loaded_game, players_in, refusal
from ..match import PlyRecord, Result
from ..results import as_imported, read_scores
from ..sizes import LONGEST_NAME, LONGEST_TEXT, MOST_PLIES, Unreadable
from .comments import BLANK, read_comment
from .syntax import PgnGame, split_games
from .tags import DOUBLE_FORFEIT, OTHER_NAMES, PREFACE, USUAL_RULES, one_line

WORDS_THAT_SHOW_THE_GAME = 12

_OTHELLO_OPENING = re.compile(r"(?:d3|c4|f5|e6)(?: ?[a-h][1-8]| ?pass)*+", re.IGNORECASE)
_DISC_COUNTS = re.compile(r"(?![01] ?- ?[01]$)[0-9]{1,2} ?- ?[0-9]{1,2}")
_NULL_MOVES = frozenset(("--", "Z0", "0000", "@@@@"))


def read_pgn(lines: Iterable[tuple[int, str]], game: Game | None) -> Iterator[ReadMatch | Refusal]:
    for written in split_games(lines, game.id if game else ""):
        try:
            yield _read(written, named_game(written, game) or _guess_game(written))
        except Exception as error:
            yield refusal(written.line, error)


def named_game(written: PgnGame, given: Game | None) -> Game | None:
    """Return the game that the Variant tag names, or else the one given. Raises `Unreadable` for other variants."""
    variant = written.tags.get("Variant", "").strip()
    if variant.islower() and (game := loaded_game(variant, given)):  # a user's own may be called reversi
        return game
    if variant.lower() in USUAL_RULES:
        return given
    game = loaded_game(OTHER_NAMES.get(variant.lower(), variant), given)
    if game is None:
        raise Unreadable(
            written.tag_lines["Variant"],
            f"the variant {quoted(variant)} is not played here; for a game of your own, give its file with --game",
        )
    return game


def _guess_game(written: PgnGame) -> Game:
    """Take a game for chess, unless only Othello fits."""
    chess, othello = load_game("chess"), load_game("othello")
    if layout := written.tags.get("FEN", "").strip():
        return othello if not chess.initial.is_layout(layout) and othello.initial.is_layout(layout) else chess
    if _DISC_COUNTS.fullmatch(written.tags.get("Result", written.result or "")):
        return othello
    opening = written.words[:WORDS_THAT_SHOW_THE_GAME]
    if not _OTHELLO_OPENING.fullmatch(" ".join(opening)):
        return chess
    if plays(othello, opening) and (opening[0].isupper() or not plays(chess, opening)):
        return othello
    return othello if opening[0][:2].lower() in ("f5", "e6") else chess


def plays(game: Game, words: list[str]) -> bool:
    try:
        read_line(game.initial, words, MOST_PLIES)
    except Exception as error:
        if not isinstance(error, GameError) and fault_in_game(error) is None:
            raise
        return False
    return True


def play_through(written: PgnGame, game: Game, most: int) -> tuple[State, Line]:
    """Return the start and the main line. Raises `Unreadable`."""
    if written.fault:
        raise written.fault
    _take_double_forfeit(written)
    start = _start_of(written, game)
    try:
        line = read_line(start, written.words, most)
    except BadWord as error:
        _check_numbers(written, game, error.index)
        raise Unreadable(written.word_lines[error.index], f"{error}{_where(error, game)}") from None
    except GameError as error:
        raise Unreadable(written.line, str(error)) from None
    _check_numbers(written, game, len(written.words))
    return start, line


def _take_double_forfeit(written: PgnGame) -> None:
    """`0-0` is castling, unless it is the last word, has no move number, and is the result that the tag gives."""
    last = len(written.words) - 1
    if (
        written.tags.get("Result") == DOUBLE_FORFEIT
        and written.result is None
        and written.words[-1:] == [DOUBLE_FORFEIT]
        and all(place != last for _, place, _ in written.numbers)
    ):
        written.result = written.words.pop()
        written.comments = [(min(place, last), text) for place, text in written.comments]


def _end_at_null_move(written: PgnGame) -> str | None:
    """Nobody may pass in chess, so what follows a null move becomes a comment. Returns a warning if there is one."""
    if written.fault or _NULL_MOVES.isdisjoint(written.words):
        return None
    end = next(place for place, word in enumerate(written.words) if word in _NULL_MOVES)
    rest = [*((place + 0.5, word) for place, word in enumerate(written.words)), *written.comments]
    text = " ".join(text for place, text in sorted(rest, key=lambda each: each[0]) if place > end)
    written.comments = [*(each for each in written.comments if each[0] <= end), (end, text)]
    written.numbers = [each for each in written.numbers if each[1] <= end]
    del written.words[end:]
    return "the game is kept up to its null move, and the moves from there on are kept as a comment"


def _start_of(written: PgnGame, game: Game) -> State:
    layout = written.tags.get("FEN", "").strip()
    if not layout and written.tags.get("SetUp") == "1":
        raise Unreadable(written.line, "this game has a SetUp tag, but no FEN tag to give its start")
    try:
        return game.start(layout or None)
    except GameError as error:
        raise Unreadable(written.tag_lines["FEN"], str(error)) from None


def _where(error: BadWord, game: Game) -> str:
    number = error.state.to_text().split()[-1] if game.name == "chess" else error.ply + 1
    return f" ({error.state.seat_name(turn_of(error.state))} to play, at move {number})"


def _check_numbers(written: PgnGame, game: Game, last_place: int) -> None:
    """Check chess's move numbers. Programs number as they please after a FEN tag, and around Othello's passes."""
    if game.name == "chess" and not written.tags.get("FEN"):
        for number, place, line in written.numbers:
            if number != place // 2 + 1 and place <= last_place:
                raise Unreadable(
                    line,
                    f"move {place // 2 + 1} is due, and this one is numbered {number}; a move is missing or repeated",
                )


def _read(written: PgnGame, game: Game) -> ReadMatch:
    is_chess = game.name == "chess"
    warning = _end_at_null_move(written) if is_chess else None
    start, line = play_through(written, game, MOST_PLIES)
    tags = written.tags
    if max(map(len, players_in(tags, game))) > LONGEST_NAME:
        raise Unreadable(written.line, f"a player's name has at most {LONGEST_NAME} characters; shorten it")
    comments = _comments_by_ply(written, line)
    if preface := one_line(f"{tags.get(PREFACE, '')} {comments.pop(0, '')}"):
        if len(preface) > LONGEST_TEXT:
            raise Unreadable(written.line, f"the comments before move 1 have at most {LONGEST_TEXT:,} characters")
        tags[PREFACE] = preface
    plies: list[PlyRecord] = [BLANK] * len(line.moves)
    for ply, text in comments.items():
        white_moved = (start.turn + ply) % 2 == 1 if is_chess else None
        plies[ply - 1] = read_comment(text, white_moved)
    result = _result(written, game, line.state)
    layout = None if start is game.initial else start.to_text()
    if layout and start == game.initial and layout == game.initial.to_text():
        layout = None
    record = imported_record(game, layout, line.moves, result, tags, plies)
    return ReadMatch(record, written.line, written.variations, warning)


def _result(written: PgnGame, game: Game, end: State) -> Result:
    tags = written.tags
    said = (tags.get("Scores"), tags.get("Result"), written.result)
    stated = next(filter(None, (read_scores(each, game.seats) for each in said if each)), None)
    how = tags.get("TerminationDetails") or tags.get("Termination", "")
    if how.lower() in ("", "normal", "?"):
        how = "Both players forfeited, as the file says" if tags.get("Result") == DOUBLE_FORFEIT else ""
    return as_imported(game, end, stated, how)


def _comments_by_ply(written: PgnGame, line: Line) -> dict[int, str]:
    """Join the comments that have the same number of moves before them."""
    comments: dict[int, str] = {}
    for place, text in written.comments:
        ply = line.plies[place - 1] if place else 0
        if ply in comments:
            text = f"{comments[ply]} {text}"
        if len(text) > LONGEST_TEXT:
            raise Unreadable(written.line, f"a move's comments have at most {LONGEST_TEXT:,} characters")
        comments[ply] = text
    return comments
