"""plyhall new"""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from ...games import UnknownGame
from ...games.catalog import require_fit_name
from ..errors import Failure, WrongUsage
from ..templates import BOT_SOURCE, game_source

command = typer.Typer(help="Write a file to start a game or a bot from.", rich_markup_mode=None)


@command.command()
def game(
    file: Annotated[str, typer.Argument(metavar="[FILE]", help="The game is named after it.")] = "my_game",
) -> None:
    """Write a small board game, to change into your own."""
    path = _python_file(file)
    try:
        require_fit_name(path)
    except UnknownGame as error:
        raise WrongUsage(str(error)) from None
    typed = _write(path, game_source(path))
    print(f"  plyhall check {typed}\n  plyhall play {typed}\n  plyhall serve --game {typed}")


@command.command()
def bot(file: Annotated[str, typer.Argument(metavar="[FILE]", help="The bot is named after it.")] = "my_bot") -> None:
    """Write a bot that plays any game, to change into your own."""
    typed = _write(_python_file(file), BOT_SOURCE)
    print(f"  plyhall check {typed} --game connect4\n  plyhall play connect4 --against {typed}")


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
