"""Options that several commands share, and how what was typed for them is read.

The protocol is slow to import, so it is imported only by the functions that need it.
"""

import sys
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..bots.search.algorithms import MOST_THREADS
from ..bots.spec import BadBot, BotSpec, parse_bot
from ..games import BrokenGame, Game, GameError, Setup, add_game, builtin_names, load_game
from ..games.contract import is_over
from ..games.errors import quoted
from ..games.time_text import BadTime, read_clock, read_duration_ms
from .errors import Failure, WrongUsage, as_wrong_usage
from .terminal.output import note, plain
from .weights import check_weights

if TYPE_CHECKING:
    from ..protocol import TimeControl

BOT_HELP = "search, mcts, random, FILE.py, uci:COMMAND, gtp:COMMAND or ugi:COMMAND, with options after commas."


def flag(name: str, metavar: str, help: str) -> object:
    """Declare an option that takes a value, which the help calls `metavar`."""
    return typer.Option(name, metavar=metavar, help=help)


def number(help: str, *, min: float, max: float | None = None) -> object:
    """Declare an option that takes a number in a range. It is named after its parameter."""
    return typer.Option(min=min, max=max, metavar="N", help=help)


def setting(name: str, metavar: str | None, help: str, min: int | None = None, max: int | None = None) -> object:
    """Declare an option for which a variable can stand in: `PLYHALL_PUBLIC_URL` for `--public-url`."""
    variable = "PLYHALL_" + name.removeprefix("--").replace("-", "_").upper()
    return typer.Option(name, envvar=variable, metavar=metavar, help=help, min=min, max=max)


GameArgument = Annotated[
    str, typer.Argument(metavar="GAME", help=f"{', '.join(builtin_names())} or FILE.py, with options after commas.")
]
Position = Annotated[str | None, flag("--position", "TEXT", "Moves, FEN or OBF. Without it, the start.")]
PositionFile = Annotated[str | None, flag("--file", "FILE", "A position a line; - is standard input.")]
MoveTime = Annotated[str | None, flag("--move-time", "TIME", "A limit for each move, such as 100ms.")]
Clock = Annotated[
    str | None, flag("--clock", "TIME+TIME", "A base time and an increment, as in 5m+3s, or 40/60s for 40 moves.")
]
Threads = Annotated[int | None, number("Search on this many cores.  [default: 1]", min=1, max=MOST_THREADS)]
Json = Annotated[bool, typer.Option("--json", help="Write only JSON to standard output.")]
Database = Annotated[str | None, setting("--db", "PATH", "A SQLite file, or postgresql://…  [default: plyhall.db]")]
Server = Annotated[str | None, setting("--server", "URL", "A server's ws:// or http:// address.")]
AdminToken = Annotated[str | None, setting("--admin-token", "TOKEN", "The organiser's secret.")]
Name = Annotated[str | None, setting("--name", "NAME", "Who you are. A closed server needs it.")]
Token = Annotated[str | None, setting("--token", "TEXT", "The name's token, if none is saved here.")]
Author = Annotated[str | None, flag("--for", "NAME", "For an organiser: the student to act for.")]
StoredMatch = Annotated[str, typer.Argument(metavar="ID", help="As `plyhall matches` lists it.")]
Encoding = Annotated[
    str | None, flag("--encoding", "NAME", "Such as utf-8 or windows-1250.  [default: found from the content]")
]
MostPositions = Annotated[int, number("Give up on a search after this many positions.", min=1)]
EngineLog = Annotated[Path | None, flag("--engine-log", "FILE", "Add each engine's dialogue to this file.")]

_LONGEST_TEXT = 200  # characters of a name, an id or a token in a request


def for_the_wire(text: str) -> str:
    """Make a typed name or id fit a request, so that the server can answer that it knows no such thing."""
    return plain(text)[:_LONGEST_TEXT]


def read_game(text: str) -> Game:
    """A user's game is run in this process, as a search of it needs."""
    with as_wrong_usage(GameError, but_not=BrokenGame):
        return add_game(text)


def read_remote_game(text: str) -> Game:
    """A user's game is run only in confined processes."""
    from ..games.remote.game import add_remote_game  # which needs pydantic

    with as_wrong_usage(GameError, but_not=BrokenGame):
        return add_remote_game(text)


def read_games(texts: list[str] | None) -> list[Game]:
    games = [read_remote_game(text) for text in texts or []]
    by_name: dict[str, Game] = {}
    for game in games:
        if (first := by_name.setdefault(game.name.casefold(), game)).path != game.path:
            raise WrongUsage(f"{first.path} and {game.path} would both be the game {game.name}; rename one")
    return games


def read_stored_game(text: str) -> str:
    """Return the id of a game whose matches are wanted. A user's game can be named without its file."""
    name = text.partition(",")[0].strip()
    try:
        if ".py" not in text.lower():
            load_game(name)
    except GameError:
        return for_the_wire(text.replace(" ", "") if "," in text else name)
    return read_remote_game(text).id


def read_match_id(text: str) -> str:
    return for_the_wire(text.strip().lower())


def read_position(game: Game, text: str | None) -> Setup:
    with as_wrong_usage(GameError, "--position", but_not=BrokenGame):
        return game.read_position(text or "")


def read_position_to_search(game: Game, text: str | None) -> Setup:
    setup = read_position(game, text)
    if is_over(setup.state):
        raise WrongUsage("--position: the game is over there, so there is nothing to search")
    return setup


def read_bot(text: str, game: Game | None = None) -> BotSpec:
    with as_wrong_usage(BadBot):
        spec = parse_bot(text)
    if game is not None and (why := spec.unsuited(game.id)):
        raise WrongUsage(why)
    if game is not None:
        check_weights(spec, game)
        note_idle_threads(spec, game)
    return spec


def note_idle_threads(spec: BotSpec, game: Game) -> None:
    if why := spec.why_threads_idle(game.initial):
        _note_once(f"With an evaluation, threads={spec.threads} gains nothing in {game.id}: {why}.")


@cache
def _note_once(text: str) -> None:
    note(plain(text))


def read_name(text: str, what: str) -> str:
    from ..protocol.names import clean_name, is_reserved
    from ..server.player_names import fit_name

    try:
        name = clean_name(text.strip())
    except ValueError as error:
        advice = ""
        with suppress(ValueError):
            advice = f'; try "{fit_name(text)}"'  # as a roster would have it
        raise WrongUsage(f"{quoted(text)} will not do for {what}: {error}{advice}") from None
    if is_reserved(name):
        raise WrongUsage(f"{quoted(text)} will not do for {what}: guest- and house- are reserved")
    return name


def bot_name(spec: BotSpec) -> str:
    """A file's or program's name is made to fit; a name that was asked for must fit as it is."""
    from ..protocol.names import LONGEST_NAME, is_name_character

    name = spec.name
    if spec.path is not None and name == spec.path.stem:
        name = "".join(each if is_name_character(each) else "_" for each in name[:LONGEST_NAME])
    return read_name(name, "a bot's name (give another with name=)")


def name_bots(specs: list[BotSpec]) -> dict[str, BotSpec]:
    """Return the bots by name, in the same order. Bots that would share a name are numbered."""
    from ..protocol.names import LONGEST_NAME, name_key

    named: dict[str, BotSpec] = {}
    for spec in specs:
        name = base = bot_name(spec)
        count = 1
        while name_key(name) in map(name_key, named):
            count += 1
            name = f"{base[: LONGEST_NAME - 4]}-{count}"  # with room for three digits
        named[name] = spec
    return named


def read_token(text: str | None, where: str) -> str | None:
    if text and not (len(text) <= _LONGEST_TEXT and text.isprintable()):
        raise WrongUsage(f"{where} has at most {_LONGEST_TEXT} printable characters")
    return text or None


def read_duration(text: str, where: str, least_ms: int = 1) -> int:
    with as_wrong_usage(BadTime, where):
        return read_duration_ms(text, least_ms)


def read_time(move_time: str | None, clock: str | None) -> "TimeControl | None":
    from ..protocol import timecontrol

    if move_time is not None and clock is not None:
        raise WrongUsage("give --move-time or --clock, not both")
    if move_time is not None:
        return timecontrol.MoveTime(move_ms=read_duration(move_time, "--move-time"))
    if clock is None:
        return None
    with as_wrong_usage(BadTime, "--clock"):
        return timecontrol.read_time(read_clock(clock))


def read_file(path: Path | None, most_bytes: int) -> bytes:
    """Read a file, or else standard input, to one byte past `most_bytes`, which shows that it is too large."""
    try:
        if path is None:
            return sys.stdin.buffer.read(most_bytes + 1) if sys.stdin else b""
        with path.open("rb") as file:
            return file.read(most_bytes + 1)
    except OSError as error:
        raise WrongUsage(f"cannot read {path or 'standard input'}: {error.strerror}") from None


def write_output(path: Path, content: str) -> None:
    try:
        path.write_bytes(content.encode())
    except OSError as error:
        raise Failure(f"--output: cannot write {path}: {error.strerror}") from None
    note(f"Wrote {path}")


def read_encoding(name: str | None) -> str | None:
    if name is not None:
        try:
            "a".encode(name)
        except (LookupError, ValueError):
            raise WrongUsage(f"--encoding: {quoted(name)} is not known; try utf-8, utf-16 or windows-1252") from None
    return name


def check_engine_log(path: Path | None) -> Path | None:
    if path is None:
        return None
    try:
        path.open("ab").close()
    except OSError as error:
        raise WrongUsage(f"--engine-log: cannot write {path}: {error.strerror}") from None
    return path.absolute()
