"""Reads the matches of a file, whatever its format. docs/reference/files.md describes the formats."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import BinaryIO

from ..games import Game, load_game
from .decoding import OnGuess, lines_of
from .imported import ReadMatch, Refusal
from .json_lines import read_json_lines
from .move_lines import begins_with_a_move, has_scores, read_move_lines, split_result, tidied
from .pgn.reading import WORDS_THAT_SHOW_THE_GAME, plays, read_pgn
from .pgn.syntax import MOVE, TAG_START
from .pgn.tags import has_own_pgn
from .sizes import LINES_THAT_SHOW_THE_FORMAT, LONGEST_LINE, Unreadable
from .writing import header

_LINES_THAT_SHOW_THE_GAME = 20
_FEW_LINES = 3  # so few that each can have its own refusal
_RECORD = re.compile(r'\s*+\{\s*+"\w+"\s*+:')
_JSON_IN_LINES = re.compile(r'\s*+"format"\s*+:|\s*+\[\s*+\{\s*+"format"')
_NUMBERED = re.compile(rf"(?<!\S)([0-9]{{1,4}})[. ]++{MOVE}")
_UNNUMBERED = re.compile(MOVE)


def read_matches(
    file: BinaryIO, name: str, game: Game | None, encoding: str | None = None, on_guess: OnGuess | None = None
) -> Iterator[ReadMatch | Refusal]:
    """Yield each match in turn, or why it cannot be read. A file with none gives one refusal, which has its `name`.

    `game` is the game of a file that does not say. Only `file.read` is called, and one match is held at a time.
    """
    try:
        lines = lines_of(file, encoding, on_guess)
        head = _head_of(lines)
        found = _reader_for(head, chain(head, lines), name, game)
        yield next(found, None) or Refusal(1, _nothing_in(name, game))
        yield from found
    except Unreadable as error:
        yield Refusal(error.line, str(error))


def _head_of(lines: Iterator[tuple[int, str]]) -> list[tuple[int, str]]:
    """Take the first lines, from the first that is not blank."""
    head: list[tuple[int, str]] = []
    size = 0
    for number, line in lines:
        if head or line.strip():
            head.append((number, line))
            size += len(line) + 1
        if len(head) == LINES_THAT_SHOW_THE_FORMAT or size > LONGEST_LINE:
            break
    return head


def _reader_for(
    head: list[tuple[int, str]], lines: Iterator[tuple[int, str]], name: str, game: Game | None
) -> Iterator[ReadMatch | Refusal]:
    if not head:
        raise Unreadable(1, f"{name} is empty")
    if head[0][1] == header("csv").rstrip():
        raise Unreadable(1, f"{name} is CSV, which holds too little to import; export the matches as jsonl")
    for number, line in head:
        if _RECORD.match(line):
            return read_json_lines(lines, game)
        if _JSON_IN_LINES.match(line):
            raise Unreadable(number, f"{name} is JSON, but not JSON Lines; write each record on a line of its own")
        if TAG_START.search(line):
            return read_pgn(lines, game)
    texts = [text for _, text in tidied(head)]
    if (game is None or has_own_pgn(game.id)) and _is_movetext(texts):
        return read_pgn(lines, game)
    game = game or _othello_if_certain(texts)
    if game is None:
        raise Unreadable(1, _nothing_in(name, None))
    if len(texts) > _FEW_LINES and not any(begins_with_a_move(game, text) for text in texts):
        raise Unreadable(1, _nothing_in(name, game))
    return read_move_lines(lines, game, has_scores(texts))


def _is_movetext(texts: list[str]) -> bool:
    """Whether this is PGN without tags, numbered from move 1. An unnumbered line may go on a game, or be one."""
    moves = [text for text in texts if text.startswith("{") or _NUMBERED.match(text) or _UNNUMBERED.match(text)]
    if not moves or _UNNUMBERED.match(moves[0]):
        return False
    bare = [text for text in moves if _UNNUMBERED.match(text) and not _NUMBERED.search(text)]
    runs_on = any("{" in text or ((later := _NUMBERED.search(text)) and later[1] != "1") for text in moves)
    return runs_on or not bare


def _othello_if_certain(texts: list[str]) -> Game | None:
    """Return Othello if the lines can be nothing else. Some, such as `c4 c5`, are chess too."""
    othello, chess = load_game("othello"), load_game("chess")
    certain = False
    for text in texts[:_LINES_THAT_SHOW_THE_GAME]:
        words = split_result(text)[0].split()[:WORDS_THAT_SHOW_THE_GAME]
        as_othello, as_chess = plays(othello, words), plays(chess, words)
        if as_chess and not as_othello:
            return None
        certain |= as_othello and not as_chess
    return othello if certain else None


def _nothing_in(name: str, game: Game | None) -> str:
    if game is not None:
        return f"{name} holds no match: it is not PGN, JSON Lines or lines of {game.name} moves"
    return (
        f"{name} holds no match as PGN, JSON Lines or Othello transcripts; "
        "if it has a line of moves for each, name their game with --game"
    )
