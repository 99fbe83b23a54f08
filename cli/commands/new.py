import ast
import keyword
import re
import shlex
from pathlib import Path
from typing import Annotated

import typer

from ...games import UnknownGame
from ...games.catalog import require_fit_name
from ..errors import Failure, WrongUsage, as_wrong_usage

# It lies beside cli/ both in the repository and in an installed copy.
_EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
_GAME_CLASS = re.compile(r"^class (\w+)\(State\):", re.MULTILINE)

_GAME = '''"""Take turns to claim a square. Five in a row wins."""

from dataclasses import dataclass, replace

from plyhall.games import State, View, in_a_row

SIZE = 8
SQUARES = [column + str(row) for row in range(SIZE, 0, -1) for column in "abcdefgh"[:SIZE]]  # from the top left


@dataclass(frozen=True)  # A state never changes, so its fields are tuples, not lists.
class FiveInARow(State):
    cells: tuple = (None,) * SIZE**2  # the seat that holds each square
    length: int = 5  # a field can be an option: FILE,length=4
    turn: int = 0  # the seat to move

    def moves(self):
        """The legal moves, as texts. None are left when the game is over."""
        if in_a_row(self.rows(), self.length):
            return []
        return [square for square, cell in zip(SQUARES, self.cells) if cell is None]

    def play(self, move):
        """The next state. Only legal moves arrive."""
        cells = list(self.cells)
        cells[SQUARES.index(move)] = self.turn
        return replace(self, cells=tuple(cells), turn=1 - self.turn)

    def utility(self, seat):
        """What the finished game is worth to a seat. The two must add up to 0."""
        if not in_a_row(self.rows(), self.length):
            return 0
        return -1 if seat == self.turn else 1  # whoever moved last made the row

    def view(self):
        """Optional: the board, for the browser and the terminal."""
        return View(self.rows(), marks=in_a_row(self.rows(), self.length))

    def rows(self):
        return [self.cells[start : start + SIZE] for start in range(0, SIZE**2, SIZE)]
'''

_BOT = '''"""Plays each move out at random, again and again, and keeps the one that does best. It fits any game.

To use the built-in search instead, delete `choose`, and write only this:

    def evaluate(state, seat):
        return ...  # any number; higher is better for seat
"""

import random


def choose(state, clock):
    """Return a move, or yield better and better ones: the last before the deadline is played."""
    moves = state.moves()
    yield moves[0]
    totals = dict.fromkeys(moves, 0)
    while clock.remaining_ms() > 0:
        for move in moves:
            totals[move] += play_out(state.play(move), state.turn)
        yield max(moves, key=totals.get)


def play_out(state, seat):
    while not state.is_over():
        if chances := state.chances():  # a roll is due, and each outcome has a weight
            (move,) = random.choices(list(chances), list(chances.values()))
        else:
            move = random.choice(state.moves())
        state = state.play(move)
    return state.utility(seat)
'''


def _examples() -> dict[str, str]:
    """The source of each example that is a game, by its name."""
    sources = {path.stem: path.read_text(encoding="utf-8") for path in sorted(_EXAMPLES.glob("*.py"))}
    return {name: source for name, source in sources.items() if _GAME_CLASS.search(source)}


command = typer.Typer(help="Write a file to start a game or a bot from.", rich_markup_mode=None)


@command.command()
def game(
    file: Annotated[str, typer.Argument(metavar="[FILE]", help="The game is named after it.")] = "my_game",
    example: Annotated[
        str | None,
        typer.Option("--from", metavar="EXAMPLE", help=f"Start from one of the examples: {', '.join(_examples())}."),
    ] = None,
) -> None:
    """Write a small board game, to change into your own."""
    path = _python_file(file)
    with as_wrong_usage(UnknownGame):
        require_fit_name(path)
    source = _GAME.replace("FILE", path.name) if example is None else _example_for(path, example)
    typed = _write(path, _with_class_named_for(path, source))
    print(f"  plyhall check {typed}\n  plyhall play {typed}\n  plyhall train {typed}\n  plyhall serve --game {typed}")


@command.command()
def bot(file: Annotated[str, typer.Argument(metavar="[FILE]", help="The bot is named after it.")] = "my_bot") -> None:
    """Write a bot that plays any game, to change into your own."""
    typed = _write(_python_file(file), _BOT)
    print(f"  plyhall check {typed} --game connect4\n  plyhall play connect4 --against {typed}")


def _example_for(path: Path, example: str) -> str:
    examples, name = _examples(), Path(example.strip().lower()).name.removesuffix(".py")
    if name not in examples:
        raise WrongUsage(f"there is no example game called {example!r}; the examples are {', '.join(examples)}")
    return examples[name].replace(f"examples/{name}.py", shlex.quote(path.name))


def _with_class_named_for(path: Path, source: str) -> str:
    (old,) = _GAME_CLASS.findall(source)
    new = "".join(word.capitalize() for word in re.findall("[A-Za-z][A-Za-z0-9]*", path.stem))
    taken = {node.id for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Name)} - {old}
    if not new or keyword.iskeyword(new) or new in taken:
        new = "MyGame"
    return re.sub(rf"\b{old}(?=\()", new, source)


def _python_file(text: str) -> Path:
    path = Path(text.strip() if text.strip().lower().endswith(".py") else f"{text.strip()}.py")
    if path.name.lower() == ".py":
        raise WrongUsage("give the file a name, such as mine.py")
    return path


def _write(path: Path, source: str) -> str:
    """Write a new file, and return its name as it is typed in a shell."""
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(source)
    except FileExistsError:
        raise Failure(f"{path} is there already, and is left as it is; give another name") from None
    except OSError as error:
        raise Failure(f"cannot write {path}: {error.strerror}") from None
    print(f"Wrote {path}. Next:")
    return shlex.quote(str(path))
