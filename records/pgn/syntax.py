"""Splits PGN into games, and each into its tags, words and comments. It knows no game's rules.

`chess.pgn` is not used, because it skips what it cannot read, ends a game at any blank line and counts no lines, so
it would give part of a game for the whole.
"""

from __future__ import annotations

import json
import re
from collections import deque
from collections.abc import Iterable, Iterator

from ...games.errors import quoted
from ..sizes import LONGEST_LINE, LONGEST_TEXT, MOST_PLIES, MOST_TAGS, MOST_TEXT, Unreadable
from .tags import MEANINGFUL, ROSTER, has_own_pgn, one_line, spelled_as_usual

RESULT = r"(?:1/2 ?[-–] ?1/2|½ ?[-–] ?½|0\.5[-–]0\.5|(?!0[-–]0)[0-9]{1,2}[-–:][0-9]{1,2}|\*)"
# How a move of chess or Othello begins.
MOVE = r"(?:[NBRQK♔-♟]?[a-h]?[1-8]?[-x]?[a-hA-H][1-8]|[O0]-[O0])"
TAG_START = re.compile(r'\[\s*+\w++\s*+["“]')

_TAG = r"""\[\s*+(?P<name>\w[\w+#=:-]*+)\s*+(?:"(?P<value>(?:[^"\\]|\\.)*+)"|["“](?P<loose>.{0,2000}?)["”])\s*+\]"""
_PLAIN_TAG = re.compile(r'\[(\w++) "([^"\\]*+)"\]')
_UNQUOTED_TAG = re.compile(r'\s*+\[\s*+(\w++)\s++([^"“”\[\]]++)\]\s*+')
_WHOLE_TAG = re.compile(_TAG)
# A move takes in the usual kind of number before it and comment after it, since each token costs time.
_TOKEN = re.compile(
    rf"""[\s,\ufeff\0]*+(?:
      (?P<ply> (?:([0-9]{{1,5}}+)\.(\.\.)?[ ]?)?
        ( (?!e\.p\.)[A-Za-z][^\s{{}}()\[\];$*,.\ufeff\0±∓⩲⩱∞]*+ (?:(?<=[18])\([QRBN]\)[+\#]?|\.p\.[+\#]?)? )
        (?:[ ]\{{([^}}]*+)\}})? )
    | (?P<result> {RESULT.replace(" ", "[ ]")}(?![\w-]) )
    | (?P<number> (?P<count>[0-9]{{1,5}})[ ]?(?P<dots>[.…](?:[ ]?[.…])*+) )
    | \{{(?P<comment>[^}}]*+)\}} | \{{(?P<unclosed>.*) | ;(?P<remark>.*)
    | (?P<tag> {_TAG} ) | (?P<broken> \[.* )
    | (?P<open> \( ) | (?P<close> \) )
    | (?P<glyph> \$[0-9]++ | [.…!?]++ | e\.p\. | (?:[+=\#][-+=/]*+ | -/?\+ | [±∓⩲⩱∞])(?!\w) )
    | (?P<numeral> [0-9]++(?![^\s{{(,]) )
    | (?P<string> "(?:[^"\\]|\\.)*+" )
    | (?P<odd> [^\s{{}}()\[\];$*,]++ )
    | (?P<stray> \S ) | $
    )""",
    re.VERBOSE,
)
_NOT_PROSE = re.compile(
    rf"\s*+(?:[{{;]|\[(?:{'|'.join(ROSTER)})\b|{MOVE})|.*?(?:{TAG_START.pattern}|(?<![0-9])[0-9]++[. …]++{MOVE})"
)
_ESCAPE = re.compile(r'\\(["\\])')
_LINES_OF_A_TAG = 3


class PgnGame:
    """A *place* counts the words of the main line that come before something."""

    def __init__(self, line: int) -> None:
        self.line = line
        self.tags: dict[str, str] = {}
        self.tag_lines: dict[str, int] = {}
        self.words: list[str] = []
        self.word_lines: list[int] = []
        self.numbers: list[tuple[int, int, int]] = []  # a move number, its place and its line
        self.comments: list[tuple[int, str]] = []  # with their places
        self.result: str | None = None
        self.variations = 0
        self.fault: Unreadable | None = None  # the first; what follows it is not kept


def split_games(lines: Iterable[tuple[int, str]], variant: str = "") -> Iterator[PgnGame]:
    """`variant` is the game of those with no Variant tag. A fault spoils one game, and the next is read as usual."""
    return _Splitter(iter(lines), variant).games()


class _Splitter:
    def __init__(self, lines: Iterator[tuple[int, str]], variant: str) -> None:
        self._lines = lines
        self._unread: deque[tuple[int, str]] = deque()
        self._variant = variant
        self._done: list[PgnGame] = []
        self._reset(0)

    def _reset(self, line: int) -> None:
        self._game = PgnGame(line)
        self._begun = self._in_moves = self._after_gap = False
        self._depth = self._opened = self._size = 0

    def games(self) -> Iterator[PgnGame]:
        while found := self._next_line():
            self._take_line(found[0], found[1])
            if self._done:
                yield from self._done
                self._done.clear()
        self._end_game(0)
        yield from self._done

    def _next_line(self) -> tuple[int, str] | None:
        return self._unread.popleft() if self._unread else next(self._lines, None)

    def _take_line(self, number: int, line: str) -> None:
        if len(line) > LONGEST_LINE:
            self._spoil(number, f"a line has at most {LONGEST_LINE:,} characters; break it between moves")
        elif not line or line.isspace():
            self._after_gap = True
        elif tag := _PLAIN_TAG.fullmatch(line) or self._unquoted_tag(line):
            self._take_tag(number, tag[1], tag[2])
        elif not self._is_aside(line):
            while (rest := self._scan(number, line)) is not None:
                number, line = rest

    def _unquoted_tag(self, line: str) -> re.Match[str] | None:
        """Words in brackets could be a title, unless they stand among tags or the first is a known tag's name."""
        tag = _UNQUOTED_TAG.fullmatch(line)
        among_tags = self._begun and not self._in_moves
        return tag if tag and (among_tags or spelled_as_usual(tag[1]) in MEANINGFUL) else None

    def _is_aside(self, line: str) -> bool:
        """An escaped line, or a title before a game or after one."""
        if line.lstrip()[0] in "%#":
            return True
        between_games = not self._begun or self._game.result is not None
        return between_games and not _NOT_PROSE.match(line)

    def _scan(self, number: int, line: str) -> tuple[int, str] | None:
        """Returns what is still to be scanned, if something ran on to a later line."""
        for token in _TOKEN.finditer(line):
            kind = token.lastgroup
            if kind == "ply":
                count, for_second_seat, word, comment = token.group(2, 3, 4, 5)
                if count is not None:
                    self._take_number(number, int(count), for_second_seat is None)
                self._take_word(number, word)
                if comment is not None:
                    self._take_comment(number, comment)
            elif kind is None or kind == "glyph" or (kind == "remark" and not self._in_moves):
                continue
            elif kind == "number":
                self._take_number(number, int(token["count"]), token["dots"] == ".")
            elif kind == "comment" or kind == "remark":
                self._take_comment(number, token[kind])
            elif kind == "tag":
                self._take_tag(number, token["name"], _ESCAPE.sub(r"\1", token["value"] or token["loose"] or ""))
            elif kind == "unclosed":
                return self._finish_comment(number, token[kind])
            elif kind == "broken":
                return self._finish_tag(number, token[kind])
            else:
                self._take_mark(number, kind, token[kind])
        return None

    def _take_word(self, line: int, word: str) -> None:
        game = self._game
        if self._depth:
            return
        if game.result is not None:
            self._fail(line, f"{quoted(word)} follows the result; begin a new game with its tags or with move 1")
        elif not self._in_moves:
            self._enter_moves(line)
        if game.fault is None:
            game.words.append(word)
            game.word_lines.append(line)
            self._size += len(word)
            if len(game.words) > MOST_PLIES or self._size > MOST_TEXT:
                self._refuse_size(line)

    def _take_number(self, line: int, count: int, for_first_seat: bool) -> None:
        game = self._game
        if self._depth:
            return
        # Books often leave out both the result that should end a game and the tags that should begin the next.
        if count == 1 and for_first_seat and (game.result is not None or self._restarts(line)):
            self._end_game(line)
            game = self._game
        if not self._in_moves:
            self._enter_moves(line)
        if game.fault is None and len(game.numbers) <= 2 * MOST_PLIES:
            game.numbers.append((count, len(game.words), line))

    def _restarts(self, line: int) -> bool:
        """After one word on the same line, `1.` numbers the reply."""
        game = self._game
        return bool(game.words) and "FEN" not in game.tags and game.word_lines != [line]

    def _take_comment(self, line: int, text: str) -> None:
        game = self._game
        if self._depth or game.fault is not None:
            return
        game.comments.append((len(game.words), text))
        self._size += len(text) + 1
        if len(text) > LONGEST_TEXT:
            self._fail(line, f"a comment has at most {LONGEST_TEXT:,} characters; shorten it")
        elif self._size > MOST_TEXT:
            self._refuse_size(line)

    def _take_tag(self, line: int, name: str, value: str) -> None:
        name = spelled_as_usual(name)
        tags = self._game.tags
        # A game of tags alone ends where they begin again.
        again = name in tags and (name == next(iter(tags)) or (self._after_gap and name in (*ROSTER, "FEN")))
        if again or self._in_moves or not self._begun:
            self._end_game(line)
        self._begun, self._after_gap = True, False
        self._size += len(name) + len(value)
        if len(name) + len(value) > LONGEST_TEXT:
            self._fail(line, f"a tag has at most {LONGEST_TEXT:,} characters; shorten it")
        elif len(self._game.tags) == MOST_TAGS:
            self._fail(line, f"a game has at most {MOST_TAGS} tags; remove some")
        elif self._size > MOST_TEXT:
            self._refuse_size(line)
        else:
            self._game.tags[name] = one_line(value)
            self._game.tag_lines[name] = line

    def _take_mark(self, line: int, kind: str, text: str) -> None:
        if kind == "open":
            self._enter_moves(line)
            self._opened = self._opened if self._depth else line
            self._depth += 1
            self._game.variations += 1
        elif kind == "close" and self._depth:
            self._depth -= 1
        elif kind == "close":
            self._spoil(line, ") closes no variation")
        elif kind == "stray":
            self._spoil(line, "} closes no comment" if text == "}" else f"{quoted(text)} is out of place")
        elif kind == "string":
            self._take_word(line, _unquoted(text))
        elif text == "0000":  # UCI's null move, or a move of a user's game
            self._take_word(line, text)
        elif kind == "numeral" and len(text) <= 5 and has_own_pgn(self._game.tags.get("Variant", self._variant)):
            self._take_number(line, int(text), for_first_seat=False)
        elif kind == "numeral" or kind == "odd":
            self._take_word(line, text)
        elif not self._depth:
            self._enter_moves(line)
            self._game.result = self._game.result or text

    def _finish_comment(self, first: int, text: str) -> tuple[int, str] | None:
        """A comment may quote tags, but if it then meets another { it was never closed, and they begin a game."""
        parts, size = [text], len(text)
        from_tags: list[tuple[int, str]] = []
        while size <= LONGEST_TEXT and (found := self._next_line()):
            number, line = found
            inside, closed, rest = line.partition("}")
            if from_tags or TAG_START.match(line.lstrip()):
                from_tags.append(found)
                if "{" in inside:
                    break
            parts.append(inside)
            size += len(inside) + 1
            if closed:
                self._take_comment(first, " ".join(parts))
                return number, rest
        self._unread.extendleft(reversed(from_tags))
        self._spoil(first, f"a comment opens with {{ and is not closed within {LONGEST_TEXT:,} characters; add its }}")
        self._in_moves = True
        return None

    def _finish_tag(self, first: int, text: str) -> tuple[int, str] | None:
        taken: list[tuple[int, str]] = []
        joined = text
        while len(taken) < _LINES_OF_A_TAG and "]" not in joined and (found := self._next_line()):
            taken.append(found)
            if "[" in found[1] or len(joined) + len(found[1]) > LONGEST_TEXT:
                break
            joined += " " + found[1]
            if _WHOLE_TAG.match(joined):
                return found[0], joined
        self._unread.extendleft(reversed(taken))
        if self._game.result is not None or (self._in_moves and TAG_START.match(text)):
            self._end_game(first)
        self._spoil(first, 'a tag cannot be read; write one as [Event "Club night"]')
        return None

    def _enter_moves(self, line: int) -> None:
        self._game.line = self._game.line or line
        self._begun = self._in_moves = True

    def _refuse_size(self, line: int) -> None:
        if len(self._game.words) > MOST_PLIES:
            self._fail(line, f"at most {MOST_PLIES:,} plies are read; end the game sooner")
        else:
            self._fail(line, f"a game has at most {MOST_TEXT:,} characters of tags, moves and comments; remove some")

    def _spoil(self, line: int, reason: str) -> None:
        """A fault that counts as a game even where none has begun."""
        self._game.line = self._game.line or line
        self._begun = True
        self._fail(line, reason)

    def _fail(self, line: int, reason: str) -> None:
        self._game.fault = self._game.fault or Unreadable(line, reason)

    def _end_game(self, next_line: int) -> None:
        if self._depth:
            self._fail(self._opened, "a variation opens with ( and is not closed")
        if self._begun:
            self._done.append(self._game)
        self._reset(next_line)


def _unquoted(text: str) -> str:
    """A move that is no plain word is written as a JSON string."""
    try:
        return str(json.loads(text))
    except ValueError:
        return text
