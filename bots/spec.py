"""A bot as it is named on the command line, such as `search,depth=4,name=shallow`."""

import os
import random
import re
import shlex
import shutil
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal, TypedDict, cast

from ..games import GameError, State, load_game
from ..games.errors import quoted
from ..games.time_text import clock_text
from ..games.user.dependencies import data_files, files_in, python_files, with_imports
from ..processes.sandbox.confinement import DEFAULT_MEMORY_MIB
from .levels import Handicap, handicap_for
from .option_values import (
    NUMBERS,
    read_algorithm,
    read_existing_path,
    read_number,
    read_own_clock,
    read_requirement,
    read_switch,
    read_weights,
)
from .option_values import BadBot as BadBot
from .search.algorithms import Algorithm, best_suited, objection, objection_to_threads
from .user.submissions import NO_ENTRY_POINT, Requirement, defines_choose, entry_point
from .user.versions import version_of_engine, version_of_file

Kind = Literal["search", "mcts", "random", "file", "uci", "gtp", "ugi"]
SEARCHES = ("search", "mcts")
BUILT_IN = (*SEARCHES, "random")
ENGINES = ("uci", "gtp", "ugi")
_ONLY_GAME = {"uci": "chess", "gtp": "othello"}

DEFAULT_HASH_MIB = 16
_MIB_PER_CORE = 32  # what an engine may need for each further thread
_MIB_PER_FOLLOWER = 64  # a further thread of the built-in search is a process, with a heap of its own

_SWITCHES = ("book", "trust", "ponder", "neighbours")
_FOR_ALL = ("clock", "memory", "trust", "read")
_FOR_SEARCHES = ("depth", "nodes", "ms", "hash")
_FOR_OUR_SEARCH = (*_FOR_SEARCHES, "threads", "slip", "algorithm")
_FOR_USERS = ("dir", "cores", "ponder")
_OPTIONS: dict[Kind, tuple[str, ...]] = {
    "search": ("name", *_FOR_OUR_SEARCH, "level", "skill", "book", "weights", "ponder", *_FOR_ALL),
    "mcts": ("name", "nodes", "ms", "hash", "threads", "slip", "ponder", *_FOR_ALL),
    "file": ("name", *_FOR_OUR_SEARCH, "require", "neighbours", "hide", *_FOR_USERS, *_FOR_ALL),
    "random": ("name", *_FOR_ALL),
    "uci": ("name", *_FOR_SEARCHES, *_FOR_USERS, *_FOR_ALL, "option.NAME"),
    "ugi": ("name", *_FOR_SEARCHES, *_FOR_USERS, *_FOR_ALL, "option.NAME"),
    "gtp": ("name", *_FOR_USERS, *_FOR_ALL),
}
# A comma begins an option only before `word=` or `option.`, so paths, commands and values may hold commas.
_OPTION_START = re.compile(r",\s*(?=[A-Za-z_-]+\s*=|option\.)", re.IGNORECASE)


@dataclass(frozen=True)
class BotSpec:
    text: str
    kind: Kind
    name: str
    path: Path | None = None  # the user's file, or the engine's program
    arguments: tuple[str, ...] = ()
    folder: Path | None = None  # where it runs
    owns_folder: bool = False  # whether every module in that folder is part of it
    root: Path | None = None  # the folder by which it was named, if it was
    engine_options: dict[str, str | None] = field(default_factory=dict)  # a button has no value
    depth: int | None = None
    nodes: int | None = None
    ms: int | None = None  # the longest that it thinks, however much time it has
    hash: int | None = None
    threads: int = 1  # of the built-in search
    random_move_percent: int | None = None  # the option `slip`
    memory: int | None = None  # in MiB; past it the bot's process is killed
    algorithm: Algorithm | None = None  # without one, the search picks by the game
    book: bool = False  # whether it starts from the server's stored searches
    weights: Path | bool = True  # a file of learned weights, or whether to use those beside the game's file
    requires: Requirement | None = None  # the one function of a file that may be used
    level: int | None = None  # stands for a `Handicap` that depends on the game
    skill: int | None = None  # takes the place of any `Handicap`
    trust: bool = False  # whether it runs unconfined
    read: tuple[Path, ...] = ()  # what it may read besides its own files
    hide: tuple[Path, ...] = ()  # what it may not read, even within those
    has_neighbours: bool = True  # whether what lies beside its file is its own
    cores: int | None = None
    ponder: bool = False  # whether it may think on its opponents' turns
    clock: dict[str, int] | None = None  # its own in a ladder, as the `time` of a match record

    @property
    def limits_itself(self) -> bool:
        """Whether it needs no clock to tell it when to stop."""
        return self.kind == "random" or any((self.depth, self.nodes, self.ms, self.level))

    @property
    def chooses_own_moves(self) -> bool:
        """Whether it is a file that does without the built-in search, as far as its text shows."""
        if self.requires is not None:
            return self.requires == "choose"
        return self.kind == "file" and self.path is not None and defines_choose(self.path)

    @property
    def hash_mib(self) -> int:
        return DEFAULT_HASH_MIB if self.hash is None else self.hash

    @property
    def core_limit(self) -> int:
        return self.cores or max(self.threads, self._engine_number("threads"))

    @property
    def memory_limit_mib(self) -> int:
        """The limit when it is confined. The search has two kinds of table, and either may be of the size `hash`."""
        tables_mib = 2 * max(self.hash or 0, self._engine_number("hash"))
        followers_mib = (_MIB_PER_FOLLOWER + self.hash_mib) * (self.threads - 1)  # each may have a Monte Carlo tree
        return self.memory or DEFAULT_MEMORY_MIB + tables_mib + followers_mib + _MIB_PER_CORE * (self.core_limit - 1)

    def _engine_number(self, option: str) -> int:
        values = [value or "" for name, value in self.engine_options.items() if name.lower() == option]
        return int(values[-1]) if values and re.fullmatch("[0-9]{1,7}", values[-1]) else 0

    def named_paths(self) -> list[Path]:
        """The files and folders that an engine's arguments and options name, such as its script or its weights."""
        words = [*self.arguments, *(each.partition("=")[2] for each in self.arguments)]
        words += [part for value in self.engine_options.values() for part in (value or "").split(os.pathsep)]
        paths = (Path(self.folder or "", word).absolute() for word in words if word)
        return [each for each in paths if os.path.exists(each)]

    def plays_at_random(self, game_id: str) -> bool:
        """Decide by chance whether its next move is a random one."""
        return self.kind == "random" or random.randrange(100) < self.handicap(game_id).random_move_percent

    def handicap(self, game_id: str) -> Handicap:
        """How it is held back in this game. An explicit option overrides its `level`."""
        level = Handicap() if self.level is None else handicap_for(game_id, self.level)
        percent = level.random_move_percent if self.random_move_percent is None else self.random_move_percent
        return Handicap(self.depth or level.depth, self.nodes or level.nodes, percent)

    def unsuited(self, game_id: str, start: str | None = None) -> str | None:
        """Why it cannot play this game, from this layout, if it cannot."""
        try:
            game = load_game(game_id)
        except GameError as error:
            return str(error)
        if game.name != _ONLY_GAME.get(self.kind, game.name):
            return f"a {self.kind} engine plays only {_ONLY_GAME[self.kind]}; for {game.name} it must speak ugi"
        if self.kind == "gtp" and start is not None:
            return "a GTP engine cannot be given a board; give the position as moves"
        if game.seats != 2 and self.kind in ENGINES:
            return f"{self.name} plays only games for two, and {game.id} is for {game.seats}"
        if self.algorithm is not None and (why := objection(self.algorithm, game.initial)):
            return f"{self.name} cannot play {game.id}: {why}"
        return None

    def why_threads_idle(self, state: State) -> str | None:
        """Why a search with an evaluation cannot use its `threads` in this game, if it cannot. Simulations can."""
        algorithm = self.algorithm or best_suited(state)
        return None if self.kind == "mcts" else objection_to_threads(self.threads, algorithm, state)

    def version(self) -> str:
        """A text that changes when its code or its settings do, but not with its name or its place on disk."""
        # Without a level, slip=0 is the default, and so is no other version.
        slip = self.random_move_percent if self.random_move_percent or self.level else None
        settings = {"depth": self.depth, "nodes": self.nodes, "ms": self.ms, "hash": self.hash, "slip": slip}
        more = {"level": self.level, "algorithm": self.algorithm, "book": "on" if self.book else None}
        more |= {"skill": self.skill, "cores": self.cores, "ponder": "on" if self.ponder else None}
        more |= {"threads": self.threads if self.threads > 1 else None}
        more |= {"clock": clock_text(self.clock) if self.clock else None}
        more |= {"require": "evaluate" if self.requires == "evaluate" else None}  # which passes over a `choose`
        given = [f"{option}={value}" for option, value in (settings | more).items() if value is not None]
        return ",".join([self.code_version(), *given])

    def code_version(self) -> str:
        if self.path is None:
            from importlib.metadata import version  # slow to import, and a thinker has no need of it

            return f"{self.kind}-{version('plyhall')}"
        if self.kind == "file":
            return version_of_file(*self.sources_and_data(self.path))
        # An argument that names a file may be the engine's script, or its weights.
        programs = [self.path, *(Path(self.folder or "", each).absolute() for each in self.arguments)]
        files = [each for each in (self.path, *self.named_paths()) if os.path.isfile(each)]
        for script in [each for each in files if each.suffix.lower() == ".py"]:
            files += [*with_imports(script), *([] if self.trust else data_files(script, self.folder or script.parent))]
        return version_of_engine(programs, (self.arguments, sorted(self.engine_options.items())), [*files, *self.read])

    def sources_and_data(self, path: Path) -> tuple[list[Path], list[Path]]:
        """All that a bot whose file is at `path` is made of."""
        if not self.has_neighbours and self.root is None:
            return [path], [*self.read]
        owned = python_files(self.folder) if self.folder and self.owns_folder else []
        if self.trust:  # it may write its own files, and would then be another version at each start
            data = []
        elif self.root is None or Path.cwd().is_relative_to(self.root):  # where the user works, not all is the bot's
            data = [file for folder in {path.parent, self.folder or path.parent} for file in data_files(path, folder)]
        else:
            data = [each for each in files_in(self.root) if each.suffix.lower() != ".py"]
        return [*with_imports(path), *owned], [*data, *self.read]


def looks_like_bot(text: str) -> bool:
    """Whether `text` is meant as a bot to start, rather than as the name of a player."""
    head = text.partition(",")[0].strip().lower()
    return head in BUILT_IN or head.endswith(".py") or any(mark in text for mark in ":/\\=")


def split_options(text: str) -> list[str]:
    """Return what names the bot, and then each of its options."""
    return [part.strip() for part in _OPTION_START.split(text.strip().rstrip(","))]


def parse_bot(text: str) -> BotSpec:
    """Read a bot's text, and find its file or program. Raises `BadBot`."""
    if re.search("[\0\r\n]", text.strip()):  # a line break would end a command to an engine
        raise BadBot(f"{quoted(text)} holds a control character")
    head, *settings = split_options(text)
    options, repeated = _read_settings(settings)
    spec = _parse_head(text, head, options.get("dir"), _requirement_in(options))
    if spec.path is not None and not os.access(spec.path, os.R_OK):
        raise BadBot(f"{spec.path} cannot be read")
    return _with_options(replace(spec, **repeated), options)


def parse_file_options(name: str, settings: list[str]) -> BotSpec:
    """Read options that are meant for several files, into a bot that has no file. Raises `BadBot`."""
    options, repeated = _read_settings(settings)
    return _with_options(BotSpec(",".join(settings), "file", name, **repeated), options)


class _Repeated(TypedDict):
    """The fields whose options may be given more than once."""

    engine_options: dict[str, str | None]
    read: tuple[Path, ...]
    hide: tuple[Path, ...]


def _read_settings(settings: list[str]) -> tuple[dict[str, str], _Repeated]:
    options: dict[str, str] = {}
    repeated = _Repeated(engine_options={}, read=(), hide=())
    for setting in settings:
        option, has_value, value = (part.strip() for part in setting.partition("="))
        if option.lower().startswith("option."):
            repeated["engine_options"][option[len("option.") :]] = value if has_value else None
            continue
        options[option.lower()] = value
        if option.lower() == "read":
            repeated["read"] += (read_existing_path(value),)
        elif option.lower() == "hide":
            repeated["hide"] += (Path(value).absolute(),)
    return options, repeated


def _requirement_in(options: dict[str, str]) -> Requirement | None:
    return read_requirement(options["require"]) if "require" in options else None


def _with_options(spec: BotSpec, options: dict[str, str]) -> BotSpec:
    known = _OPTIONS[spec.kind]
    for option in [*options, *(["option.NAME"] if spec.engine_options else [])]:
        if option not in known:
            raise BadBot(f"{spec.name} has no option {option}; its options are {', '.join(known)}")
    requires = _requirement_in(options)
    switches = {option: read_switch(option, value) for option, value in options.items() if option in _SWITCHES}
    if switches.get("book") and "algorithm" in options:
        raise BadBot("the book holds the searches of each game's usual algorithm; leave out book=on or algorithm=")
    if "skill" in options and (clash := options.keys() & {"level", "depth", "nodes", "slip", "book"}):
        raise BadBot(f"skill sets the bot's strength by itself; leave out skill or {min(clash)}")
    if requires == "choose" and "threads" in options:
        raise BadBot("threads is for the built-in search, which require=choose rules out; give cores= instead")
    numbers = {option: read_number(option, value) for option, value in options.items() if option in NUMBERS}
    return replace(
        spec,
        name=options.get("name", spec.name),
        requires=requires,
        book=switches.get("book", False),
        weights=read_weights(options.get("weights", "on")),
        trust=switches.get("trust", False),
        ponder=switches.get("ponder", False),
        clock=read_own_clock(options["clock"]) if "clock" in options else None,
        has_neighbours=switches.get("neighbours", True),
        algorithm=read_algorithm(options["algorithm"]) if "algorithm" in options else None,
        random_move_percent=numbers.pop("slip", None),
        **numbers,  # type: ignore[arg-type]  # each is the field of its name
    )


def _parse_head(text: str, head: str, folder_text: str | None, requires: Requirement | None) -> BotSpec:
    if head.lower() in BUILT_IN:
        return BotSpec(text, cast(Kind, head.lower()), head.lower())
    folder = None if folder_text is None else Path(os.path.expanduser(folder_text)).absolute()
    if folder is not None and not os.path.isdir(folder):
        raise BadBot(f"there is no folder {folder_text}")
    protocol, is_engine, command = head.partition(":")
    if is_engine and protocol.lower() in ENGINES:
        program, arguments = _find_program(command.strip(), folder)
        return BotSpec(text, cast(Kind, protocol.lower()), program.stem, program, arguments, folder)
    path = Path(os.path.expanduser(head)).absolute()
    if head and os.path.isdir(path):
        entry = _entry_point(path, requires)
        return BotSpec(text, "file", path.resolve().name, entry, folder=folder or path, owns_folder=True, root=path)
    if head.lower().endswith(".py"):
        if not os.path.isfile(path):
            raise BadBot(f"there is no file {head}")
        return BotSpec(text, "file", path.stem, path, folder=folder or path.parent, owns_folder=folder is not None)
    raise BadBot(
        f"{quoted(head)} is not a bot; give search, mcts, random, FILE.py, FOLDER, uci:COMMAND, gtp:COMMAND or "
        "ugi:COMMAND, with options after commas, as in search,depth=4"
    )


def _entry_point(folder: Path, requires: Requirement | None) -> Path:
    try:
        entry = entry_point(folder, requires)
    except OSError as error:
        raise BadBot(f"cannot read {error.filename}: {error.strerror}") from None
    if entry is None:
        raise BadBot(f"{folder} is not one bot: {NO_ENTRY_POINT}")
    return entry


def _find_program(command: str, folder: Path | None) -> tuple[Path, tuple[str, ...]]:
    try:
        words = [word.strip('"') for word in shlex.split(command, posix=os.name != "nt")]
    except ValueError as error:
        raise BadBot(f"cannot read the command {quoted(command)}: {str(error).lower()}") from None
    if not words:
        raise BadBot("an engine needs a command, as in uci:stockfish")
    # Debian keeps engines in /usr/games, which root's PATH leaves out.
    path = os.pathsep.join([os.environ.get("PATH", ""), "/usr/games"])
    for name, arguments in ((words[0], words[1:]), (command, [])):  # the second: a path with spaces, unquoted
        place = Path(os.path.expanduser(name))
        in_folder = folder is not None and shutil.which((folder / place).absolute())
        if found := in_folder or shutil.which(name, path=path) or shutil.which(place.absolute()):
            return Path(found).absolute(), tuple(arguments)
    raise BadBot(f"there is no program {quoted(words[0], 200)} that can be run; give its path")
