"""The module re, with no flags: a parser of patterns, and a matcher that backtracks.

A pattern is read into *nodes*, each a tuple that begins with its kind. What is still to be matched is a linked list of
them, `(node, rest)` or None, so that a choice can be taken back by trying another list.
"""

from dataclasses import dataclass
from functools import cache
from typing import Any

from .runtime import Items, builtin_is_function, builtin_require

Node = tuple[Any, ...]
Spans = tuple[int, ...]  # where each group starts and ends; -1 for one that has not matched

ONE_OF, GROUP, CLOSE, REPEAT, START, END, LOOK, SAME, BOUNDARY, BEYOND = range(10)

_DIGITS = "0123456789"
_LETTERS = "abcdefghijklmnopqrstuvwxyz"
_CLASSES = {"d": _DIGITS, "w": _DIGITS + _LETTERS + _LETTERS.upper() + "_", "s": " \t\n\r\f\v\x1c\x1d\x1e\x1f"}
_ENDLESS = 1 << 30
_COUNTS = {"*": (0, _ENDLESS), "+": (1, _ENDLESS), "?": (0, 1)}


class _Parser:
    """What it does not know, it hands back."""

    def __init__(self, pattern: str) -> None:
        self.rest = pattern
        self.names: list[str | None] = [None]  # of each group, from the whole match on
        self.closed: list[int] = []  # the groups that may be referred to

    def skip(self, text: str) -> bool:
        found = self.rest.startswith(text)
        self.rest = self.rest.removeprefix(text)
        return found

    def take(self) -> str:
        builtin_require(self.rest != "")
        letter, self.rest = self.rest[0], self.rest[1:]
        return letter

    def options(self) -> tuple[tuple[Node, ...], ...]:
        options: list[list[Node]] = [[]]
        while self.rest and self.rest[0] != ")":
            if self.skip("|"):
                options.append([])
            else:
                options[-1].append(self.repeated(self.atom()))
        return tuple([tuple(option) for option in options])

    def repeated(self, node: Node) -> Node:
        if self.skip("{"):
            inside, brace, self.rest = self.rest.partition("}")
            least, comma, most = inside.partition(",")
            builtin_require(brace != "" and least.isdigit() and (most.isdigit() or not most))
            counts = int(least), int(most) if most else _ENDLESS if comma else int(least)
        elif self.rest[:1] in _COUNTS:
            counts = _COUNTS[self.take()]
        else:
            return node
        builtin_require(node[0] in (ONE_OF, GROUP, SAME) and counts[0] <= counts[1])
        return REPEAT, node, counts[0], counts[1], not self.skip("?"), -1

    def atom(self) -> Node:
        letter = self.take()
        builtin_require(letter not in "*+?{")
        if letter == "(":
            return self.bracket()
        if letter == "[":
            return self.members()
        if letter in "^$":
            return (START,) if letter == "^" else (END, "", "\n")  # with what may follow it
        if letter != "\\":
            return (ONE_OF, "\n", True) if letter == "." else (ONE_OF, letter, False)
        letter = self.take()
        if letter == "b":
            return (BOUNDARY,)
        if letter in "123456789":
            builtin_require(int(letter) in self.closed and not self.rest[:1].isdigit())
            return SAME, int(letter)
        return ONE_OF, _escaped(letter.lower()), letter.isupper()

    def bracket(self) -> Node:
        look = ""
        for sign in ("?=", "?!", "?<=", "?<!", "?:"):
            look = sign if not look and self.skip(sign) else look
        number = 0 if look else len(self.names)
        if not look:
            self.names.append(self.name() if self.skip("?P<") else None)
        options = self.options()
        builtin_require(self.skip(")"))
        if look in ("", "?:"):
            self.closed.append(number)
            return GROUP, options, number
        behind = len(options[0]) if "<" in look else 0
        if "<" in look:
            builtin_require(len(options) == 1 and all(node[0] == ONE_OF for node in options[0]))
        return LOOK, (GROUP, options, 0), behind, "!" in look

    def name(self) -> str:
        name, _, self.rest = self.rest.partition(">")
        builtin_require(name[:1].isalpha() and name.replace("_", "").isalnum() and name not in self.names)
        return name

    def members(self) -> Node:
        is_negated, members = self.skip("^"), ""
        while not (members and self.skip("]")):
            letter = self.take()
            builtin_require(letter != "[")
            if letter == "\\":
                members += _escaped(self.take())
                builtin_require(not self.rest.startswith("-") or self.rest.startswith("-]"))
            elif not self.rest.startswith("-]") and self.skip("-"):
                last = self.take()
                builtin_require(letter <= last and last != "\\")
                members += "".join([chr(code) for code in range(ord(letter), ord(last) + 1)])
            else:
                members += letter
        return ONE_OF, members, is_negated


def _escaped(letter: str) -> str:
    builtin_require(letter in _CLASSES or not letter.isalnum())
    return _CLASSES.get(letter, letter)


@cache
def _read(pattern: str) -> tuple[Node, tuple[str | None, ...]]:
    parser = _Parser(pattern)
    options = parser.options()
    builtin_require(parser.rest == "")
    return (GROUP, options, 0), tuple(parser.names)


def _is_one_of(node: Node, text: str, at: int) -> bool:
    """Outside ASCII there are more digits, letters and spaces than the classes list."""
    if at >= len(text):
        return False
    builtin_require(ord(text[at]) < 128 or not (text[at].isalnum() or text[at].isspace()))
    return (text[at] in node[1]) is not node[2]


def _is_place(node: Node, text: str, at: int) -> bool:
    """For the nodes that take no character."""
    if node[0] == BOUNDARY:
        word = ONE_OF, _CLASSES["w"], False
        return (at > 0 and _is_one_of(word, text, at - 1)) is not _is_one_of(word, text, at)
    return at == 0 if node[0] == START else at > node[1] if node[0] == BEYOND else text[at:] in node[1:]


def _match(todo: Any, text: str, at: int, spans: Spans) -> Spans | None:
    """Return the spans, of which the second is where the match has ended."""
    while todo is not None:
        node, todo = todo
        kind = node[0]
        if kind == ONE_OF:
            if not _is_one_of(node, text, at):
                return None
            at += 1
        elif kind == GROUP:
            return _choose(node, todo, text, at, spans)
        elif kind == REPEAT:
            return _repeat(node, todo, text, at, spans)
        elif kind == CLOSE:
            spans = (*spans[: 2 * node[1]], node[2], at, *spans[2 * node[1] + 2 :])
        elif kind == LOOK:
            seen = _match((node[1], None), text, at - node[2], spans) if at >= node[2] else None
            if (seen is None) is not node[3]:
                return None
            spans = seen or spans
        elif kind == SAME:
            earlier = text[spans[2 * node[1]] : spans[2 * node[1] + 1]]
            if spans[2 * node[1]] < 0 or not text[at:].startswith(earlier):
                return None
            at += len(earlier)
        elif not _is_place(node, text, at):
            return None
    return (spans[0], at, *spans[2:])


def _choose(node: Node, todo: Any, text: str, at: int, spans: Spans) -> Spans | None:
    for option in node[1]:
        if option and option[0][0] == ONE_OF and not _is_one_of(option[0], text, at):
            continue
        path = ((CLOSE, node[2], at), todo) if node[2] else todo
        for each in reversed(option):
            path = each, path
        if found := _match(path, text, at, spans):
            return found
    return None


def _repeat(node: Node, todo: Any, text: str, at: int, spans: Spans) -> Spans | None:
    _, body, least, most, is_greedy, last_at = node
    builtin_require(at != last_at)  # Python has rules of its own for a body that matches nothing
    again = body, ((REPEAT, body, least - 1, most - 1, is_greedy, at), todo)
    if least > 0 or most == 0:
        return _match(again if least > 0 else todo, text, at, spans)
    first, second = (again, todo) if is_greedy else (todo, again)
    return _match(first, text, at, spans) or _match(second, text, at, spans)


@dataclass(eq=False)
class Match:
    string: str
    spans: Spans
    names: tuple[str | None, ...]

    def span(self, group: int | str = 0, /) -> tuple[int, int]:
        builtin_require(group in self.names if isinstance(group, str) else 0 <= group < len(self.names))
        number = self.names.index(group) if isinstance(group, str) else group
        return self.spans[2 * number], self.spans[2 * number + 1]

    def start(self, group: int | str = 0, /) -> int:
        return self.span(group)[0]

    def end(self, group: int | str = 0, /) -> int:
        return self.span(group)[1]

    def __getitem__(self, group: int | str) -> Any:
        start, end = self.span(group)
        return self.string[start:end] if start >= 0 else None

    def group(self, first: int | str = 0, /, *others: int | str) -> Any:
        return tuple([self[group] for group in (first, *others)]) if others else self[first]

    def groups(self) -> tuple[str | None, ...]:
        return tuple([self[group] for group in range(1, len(self.names))])

    def groupdict(self) -> dict[str, str | None]:
        return {name: self[name] for name in self.names if name is not None}


def _find(pattern: str, text: str, first: int, last: int, then: Any = None) -> Match | None:
    """The first match that starts from `first` to `last`."""
    builtin_require(isinstance(pattern, str) and isinstance(text, str))
    node, names = _read(pattern)
    unset = (-1,) * (2 * len(names))
    for at in range(first, last + 1):
        if spans := _choose(node, then, text, at, unset):
            return Match(text, (at, *spans[1:]), names)
    return None


def _find_all(pattern: str, text: str) -> list[Match]:
    """A match may be empty, but not where the last one was."""
    matches, at, then = [], 0, None
    while found := _find(pattern, text, at, len(text), then):
        matches.append(found)
        at = found.end()
        then = ((BEYOND, at), None) if found.start() == at else None
    return matches


def re_search(pattern: str, string: str) -> Match | None:
    return _find(pattern, string, 0, len(string))


def re_match(pattern: str, string: str) -> Match | None:
    return _find(pattern, string, 0, 0)


def re_fullmatch(pattern: str, string: str) -> Match | None:
    return _find(pattern, string, 0, 0, ((END, ""), None))


def re_finditer(pattern: str, string: str) -> Items:
    return iter(_find_all(pattern, string))


def re_findall(pattern: str, string: str) -> list[Any]:
    rows = [tuple([part or "" for part in each.groups() or (each[0],)]) for each in _find_all(pattern, string)]
    return [row[0] if len(row) == 1 else row for row in rows]


def re_split(pattern: str, string: str) -> list[str | None]:
    parts: list[str | None] = []
    at = 0
    for found in _find_all(pattern, string):
        parts += [string[at : found.start()], *found.groups()]
        at = found.end()
    return [*parts, string[at:]]


def re_sub(pattern: str, repl: Any, string: str) -> str:
    builtin_require("\\" not in repl if isinstance(repl, str) else builtin_is_function(repl))
    text, at = "", 0
    for found in _find_all(pattern, string):
        text += string[at : found.start()] + (repl if isinstance(repl, str) else repl(found))
        at = found.end()
    return text + string[at:]
