"""Finds the subcommand, imports only its module, and turns its failures into one line and an exit code."""

import gc
import io
import re
import sys
from importlib import import_module
from typing import NoReturn

import typer

from ..storage.errors import StorageError
from . import commands
from .errors import Failure, as_wrong_usage
from .terminal.output import complain, note
from .terminal.streams import CannotWrite, guard_stdout

# Each is the function or group `command` in the module of the same name in commands/.
COMMANDS = {
    "serve": "Host matches, with house bots to play against.",
    "play": "Play a match in the terminal.",
    "bot": "Connect a bot to a server.",
    "tournament": "Open, join and follow a Swiss or a round-robin.",
    "watch": "Follow live matches through an MQTT broker.",
    "ladder": "Play bots against one another.",
    "submit": "Hand a bot in to a ladder.",
    "progress": "Show how the bots that you handed in are doing.",
    "worker": "Run a server's ladders on this machine.",
    "standings": "Show a ladder's results, or a game's ratings.",
    "matches": "List stored matches.",
    "replay": "Step through a stored match.",
    "review": "Analyse a finished match.",
    "explore": "Show how stored matches went on from a position.",
    "stats": "Show a bot's depth, speed and use of its table.",
    "import": "Store games from files.",
    "export": "Write stored matches as PGN, JSON Lines or CSV.",
    "log": "Show what your bot printed before it forfeited.",
    "analyse": "Search one position.",
    "solve": "Find the exact value of positions.",
    "perft": "Count move sequences.",
    "tree": "Explain a search, node by node.",
    "savings": "Show what each step of the search saves.",
    "train": "Learn an evaluation for your own game.",
    "check": "Try your own game or bot, and explain its faults.",
    "balance": "Have a bot play your game, and report how fair it is.",
    "new": "Write a file to start a game or a bot from.",
    "admin": "An organiser's actions: roster, grades, void, stop, backup and more.",
    "uci": "Be a UCI chess engine.",
}
_INTERNAL = ("house", "job")  # started by other commands, and left out of the help
_INTERRUPTED = 130  # the shell's exit code for Ctrl-C


def _build(chosen: str | None) -> typer.Typer:
    """Make the command line. Only the `chosen` command is imported; the others are there for the help to list."""
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)

    @app.callback(invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]})
    def plyhall(context: typer.Context, version: bool = typer.Option(False, "--version", help="Show it.")) -> None:
        """A game server with search bots. Try: plyhall play connect4"""
        if version:
            print("plyhall", import_module("importlib.metadata").version("plyhall"))
            raise typer.Exit
        if context.invoked_subcommand is None:
            print(context.get_help())
        else:
            with as_wrong_usage(ValueError):
                import_module("..games.native.setting", __package__).is_switched_on()

    for name in (*COMMANDS, *_INTERNAL):
        module = "import_" if name == "import" else name  # a module cannot be named with a keyword
        command = import_module(f"{commands.__name__}.{module}").command if name == chosen else lambda: None
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name, short_help=COMMANDS.get(name), hidden=name in _INTERNAL)(command)
    return app


def main() -> NoReturn:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    output = guard_stdout()
    code = 1
    try:
        code = _run()
        sys.stdout.flush()
    except* CannotWrite:
        pass  # it is reported below, as is one that a task has swallowed
    if output.failure is not None:
        if not isinstance(output.failure, BrokenPipeError):  # a reader such as `head` has had enough
            complain(f"cannot write to standard output: {output.failure.strerror}. The output is incomplete.")
        code = 1
    sys.exit(code)


def _run() -> int:
    """Run the command, and return its exit code."""
    chosen = next((word for word in sys.argv[1:] if not word.startswith("-")), None)
    try:
        gc.disable()  # what the imports make lives to the end, so looking through it would only slow start and exit
        app = _build(chosen)
        gc.freeze()
        gc.enable()
        return app(prog_name="plyhall", standalone_mode=False) or 0
    except typer.TyperException as error:
        command = f"plyhall {chosen}" if chosen in COMMANDS else "plyhall"
        message = re.sub(r" \(env var: .*?\)", "", error.format_message()).rstrip(".")
        complain(f"{message}. See `{command} --help`.")
        return error.exit_code
    except (Failure, StorageError) as error:
        complain(str(error))
        return error.exit_code if isinstance(error, Failure) else 1
    except (KeyboardInterrupt, typer.Abort):
        return _INTERRUPTED
    except Exception as error:
        return _report_fault_in_game(error)


def _report_fault_in_game(error: Exception) -> int:
    """Show a fault in a user's game with its author's traceback. Any other error is ours, and is raised again."""
    from ..games.catalog import fault_in_game

    fault = fault_in_game(error)
    if fault is None:
        raise error
    note(fault.traceback, end="")
    complain(str(fault))
    return 1
