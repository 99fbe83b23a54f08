"""Reads a book of openings: PGN, or one position a line.

PGN is split into words here, because `chess.pgn` skips what it cannot read, ends a game at any blank line and counts
no lines, so it would give part of an opening for the whole. The game reads the moves, chess through python-chess.
"""

from __future__ import annotations

import csv
import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice

from ..games.catalog import LONGEST_POSITION_TEXT, Game, Setup
from ..games.errors import BadPosition, GameError, quoted
from ..games.text import decode_text

LARGEST_BOOK_BYTES = 64 << 20
MOST_PLIES = 1000

# The games that have a PGN, and what its Variant tag may call their usual rules.
_USUAL_RULES = {
    "chess": ("", "?", "standard", "chess", "normal", "classical", "from position", "fromposition"),
    "othello": ("", "?", "standard", "othello", "reversi"),
}
_LINES_THAT_SHOW_THE_FORMAT = 200

_LINE = re.compile(r"[^\n]+")
_BEFORE_COMMENT = re.compile(r'(?:[^"#]|"[^"]*"|"|(?<=[^\s,;])#)*+')
_HEADING = re.compile(r"sep=.?|(fen|epd|obf|position|opening|move|line)s?", re.IGNORECASE)
_CERTAIN_SCORE = re.compile(r" ([-+−][0-9]+|0)$")

_TAG_START = re.compile(r'\[ ?\w+ ?"')
_FIRST_MOVE = re.compile(r"1 ?\.")
_MOVE_NUMBER = re.compile(r"(?<!\S)[0-9]{1,4}\.")
_PGN_WORD = re.compile(
    r"""
      (?P<comment> \{[^{}]*+\} | ;.* | ^[ \t]*+[%\#].* )
    | (?P<tag> \[\s*+(?P<name>\w++)\s*+"(?P<value>.{0,2000}?)"\s*+\] )
    | (?P<result> (?:1/2[-–]1/2 | ½[-–]½ | (?!0-0)[0-9]{1,2}[-–][0-9]{1,2} | \*)(?![\w-]) )
    | (?P<number> (?P<count>[0-9]{1,4})(?:[ ]?(?P<dots>[.…](?:[ ]?[.…])*+) | (?!\S)) )
    | (?P<glyph> \$[0-9]++ | [.…!?]++ | e\.p\. | (?:[+=][-+=/]*+ | -/?\+ | [±∓⩲⩱∞])(?!\w) )
    | (?P<open> \( ) | (?P<close> \) )
    | (?P<move> [^\s{}()\[\];$*,]++ )
    | (?P<stray> [^\s,] )
    """,
    re.VERBOSE | re.MULTILINE,
)
_STRAY = {
    "{": "a comment opens with { and is not closed",
    "}": "} closes no comment",
    "[": 'a tag cannot be read; write one as [Event "Club night"]',
}


def read_openings(game: Game, data: bytes, most: int) -> list[Setup]:
    """The first `most` openings of a file, in its order. Raises `BadPosition`."""
    if len(data) > LARGEST_BOOK_BYTES:
        raise BadPosition(f"a file of openings has at most {LARGEST_BOOK_BYTES >> 20} MiB; use a part of it")
    # Files that were joined keep their byte order marks and DOS's end-of-file marks.
    text = decode_text(data).replace("\ufeff", "").replace("\x1a", "")
    if "\0" in text or data.startswith((b"PK\3\4", b"\x1f\x8b")):
        raise BadPosition("this is not a text file; unpack it, or save it as PGN or with one position a line")
    head = [line for _, line in islice(_lines(text), _LINES_THAT_SHOW_THE_FORMAT)]
    found = _read_pgn(game, text) if _is_pgn(game, head) else _read_lines(game, text, head)
    openings = []
    for number, setup in islice(found, most):
        if setup.state.is_over():
            raise BadPosition(f"line {number}: the game is already over in this opening; remove it, or end it sooner")
        openings.append(setup)
    if most and not openings:
        raise BadPosition("the file holds no opening")
    return openings


@contextmanager
def _at_line(number: int) -> Iterator[None]:
    try:
        yield
    except GameError as error:
        cause = "".join(each if each.isprintable() else "\ufffd" for each in str(error))
        raise BadPosition(f"line {number}: {cause}") from None


def _numbered(pattern: re.Pattern[str], text: str) -> Iterator[tuple[int, re.Match[str]]]:
    """Each match, with the line on which it starts."""
    number, counted = 1, 0
    for found in pattern.finditer(text):
        number += text.count("\n", counted, found.start())
        counted = found.start()
        yield number, found


def _lines(text: str) -> Iterator[tuple[int, str]]:
    """Without blank lines and comments, and without a spreadsheet's quotes and empty cells."""
    for number, found in _numbered(_LINE, text):
        line = found[0]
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


def _is_pgn(game: Game, head: list[str]) -> bool:
    if any(map(_TAG_START.match, head)):
        return True
    if game.name not in _USUAL_RULES or not head or not (_FIRST_MOVE.match(head[0]) or head[0].startswith("{")):
        return False
    # With no tags, it is PGN if it has notes, or numbered moves that run on from one line to the next.
    return any(
        "{" in line or " (" in line or line.endswith(".") or (_MOVE_NUMBER.search(line) and not _FIRST_MOVE.match(line))
        for line in head
        if not game.initial.is_layout(line)
    )


def _read_lines(game: Game, text: str, head: list[str]) -> Iterator[tuple[int, Setup]]:
    scored = any(_CERTAIN_SCORE.search(_without_separators(line)) for line in head)
    begun = False
    for number, line in _lines(text):
        if begun or not _HEADING.fullmatch(line.rstrip(",; ")):
            begun = True
            with _at_line(number):
                setup = _read_line(game, line, scored)
            yield number, setup


def _without_separators(line: str) -> str:
    return " ".join(re.sub('[,;"]', " ", line).split())


def _read_line(game: Game, line: str, scored: bool) -> Setup:
    """In a `scored` file, a known answer may follow each position."""
    if len(line) > LONGEST_POSITION_TEXT or game.initial.is_layout(line):
        return game.read_position(line)
    line = _without_separators(line)
    position = game.initial.position_in(line)
    if scored:
        line = position
    elif position != line and len(game.initial.split_moves(line)) > 2:
        raise BadPosition(f"{quoted(line)} could end in moves or in a score; write the moves alone, with no spaces")
    if len(game.initial.split_moves(line)) > MOST_PLIES:
        raise BadPosition(f"an opening has at most {MOST_PLIES:,} plies")
    setup = game.read_position(line)
    if setup.start is None and not setup.moves and line.lower() != "startpos":
        raise BadPosition(f"{quoted(line)} holds no move")
    return setup


class _Opening:
    """A game of a PGN file, as far as it has been read."""

    def __init__(self, game: Game, line: int) -> None:
        self.game = game
        self.line = line
        self.tags: dict[str, str] = {}
        self.fault: BadPosition | None = None  # in the FEN tag; it waits, since a later Variant tag may explain it
        self.start: str | None = None
        self.moves: list[str] = []
        self.state = game.initial
        self.ended = False

    def is_followed_by(self, word: re.Match[str]) -> bool:
        """Whether `word` begins the next game. Books often leave out the result that should end this one."""
        if word["tag"]:
            return self.ended or bool(self.moves) or word["name"].lower() in self.tags
        if word["count"] == "1" and word["dots"] == ".":
            return self.ended or (bool(self.moves) and self.start is None)
        return False

    def take(self, line: int, word: re.Match[str]) -> None:
        if word["tag"]:
            self._take_tag(line, word["name"].lower(), word["value"].strip())
        elif self.fault:
            raise self.fault
        else:
            with _at_line(line):
                self._take_movetext(word)

    def _take_movetext(self, word: re.Match[str]) -> None:
        if self.ended:
            raise BadPosition(f"{quoted(word[0])} follows the result; begin a new game with its tags or with move 1")
        elif word["result"]:
            self.ended = True
        elif word["number"]:
            self._check_number(int(word["count"]))
        else:
            self._play(word[0])

    def finish(self) -> tuple[int, Setup]:
        if self.fault:
            raise self.fault
        if self.start is None and not self.moves:
            raise BadPosition(f"line {self.line}: this game has no moves and no FEN tag, so it is not an opening")
        if self.start is None and self.tags.get("setup") == "1":
            raise BadPosition(f"line {self.line}: this game has a SetUp tag, but no FEN tag to give its start")
        return self.line, Setup(self.start, tuple(self.moves), self.state)

    def _take_tag(self, line: int, name: str, value: str) -> None:
        self.tags[name] = value
        if name == "variant" and value.lower() not in _USUAL_RULES[self.game.name]:
            raise BadPosition(f"line {line}: the variant {quoted(value)} is not played; use standard {self.game.name}")
        if name == "fen" and value:
            try:
                with _at_line(line):
                    self.state = self.game.start(value)
                self.start = self.state.to_text()
            except BadPosition as error:
                self.fault = error

    def _check_number(self, number: int) -> None:
        """Programs number as they please after a FEN tag, and around Othello's passes."""
        due = len(self.moves) // 2 + 1
        if self.game.name == "chess" and self.start is None and number != due:
            raise BadPosition(f"move {due} is due, and this one is numbered {number}; a move is missing or repeated")

    def _play(self, text: str) -> None:
        if len(text) > 4 * MOST_PLIES:
            raise BadPosition(f"{quoted(text)} cannot be read as a move")
        for word in self.state.split_moves(text):
            if (implied := self.state.implied_move(word)) is not None:
                self._push(implied)
            self._push(self.state.parse_move(word))

    def _push(self, move: str) -> None:
        if len(self.moves) == MOST_PLIES:
            raise BadPosition(f"an opening has at most {MOST_PLIES:,} plies")
        self.moves.append(move)
        self.state = self.state.play(move)


def _read_pgn(game: Game, text: str) -> Iterator[tuple[int, Setup]]:
    if game.name not in _USUAL_RULES:
        raise BadPosition(f"this is PGN, which holds chess or othello; for {game.name}, write one opening a line")
    opening = None
    for number, word in _main_lines(text):
        if opening is not None and opening.is_followed_by(word):
            if not opening.ended:
                yield opening.finish()
            opening = None
        opening = opening or _Opening(game, number)
        opening.take(number, word)
        if opening.ended:
            yield opening.finish()
    if opening is not None and not opening.ended:
        yield opening.finish()


def _main_lines(text: str) -> Iterator[tuple[int, re.Match[str]]]:
    """Tags, move numbers, moves and results, without comments, glyphs and variations."""
    depth = opened = 0
    for number, word in _numbered(_PGN_WORD, text):
        if word["stray"]:
            raise BadPosition(f"line {number}: {_STRAY.get(word[0], f'{quoted(word[0])} is out of place')}")
        if word["open"]:
            opened = opened if depth else number
            depth += 1
        elif word["close"]:
            if not depth:
                raise BadPosition(f"line {number}: ) closes no variation")
            depth -= 1
        elif depth and word["tag"]:
            break
        elif not (depth or word["comment"] or word["glyph"]):
            yield number, word
    if depth:
        raise BadPosition(f"line {opened}: a variation opens with ( and is not closed")
