"""Decides whether a bot is confined, which files are its own, and how much it may use."""

import os
import shutil
import tempfile
from itertools import islice
from pathlib import Path

from ..games.catalog import added_sources, readable_by_games
from ..games.user.dependencies import data_files, holds_weights, is_clutter, with_imports
from ..processes.sandbox import Confinement, why_unavailable
from ..processes.sandbox.confinement import DEFAULT_PROCESSES, DEFAULT_THREADS
from ..processes.sandbox.paths import installation_of
from ..processes.shared_memory import SPARE_MIB
from .spec import ENGINES, BotSpec
from .user.submissions import holds_a_bot

_BOTS = Path(__file__).parent
_LEARNING = _BOTS.parent / "games" / "learning"
_WITHHELD = {
    "evaluate": (_BOTS / "training", _LEARNING),
    "choose": (_BOTS / "training", _LEARNING, _BOTS / "search", _BOTS / "explain"),
}
# To read a spec, and to list the built-in games.
_NEVER_WITHHELD = (_BOTS / "search" / "__init__.py", _BOTS / "search" / "algorithms.py", _LEARNING / "__init__.py")


def needs_confining(spec: BotSpec) -> bool:
    """A built-in bot runs other people's code too, once a user's game is loaded."""
    return not spec.trust and (spec.path is not None or bool(added_sources()))


def confinement_of(spec: BotSpec) -> Confinement | None:
    """Return None for a bot that is not to be confined, and on a system that cannot confine one."""
    if not needs_confining(spec) or why_unavailable():
        return None
    own, shared = _own_files(spec)
    general = [folder for folder in shared if _is_general(folder)]
    own += [folder for folder in shared if folder not in general]
    hidden = [*spec.hide, *(entry for folder in shared if folder not in general for entry in _not_shared(folder))]
    readable = [*own, *spec.read, *(() if spec.kind in ENGINES else readable_by_games())]
    if spec.path is not None and not spec.has_neighbours:  # they may lie where all else is readable, as in /usr/share
        hidden.append((spec.root or spec.path).parent)
    if spec.requires is not None:
        weights = _learned_weights(shared)
        readable = [each for each in (*readable, *_NEVER_WITHHELD) if each.resolve() not in weights]
        hidden += [*_WITHHELD[spec.requires], *weights]
    return Confinement(
        readable=tuple(readable),
        hidden=tuple(hidden),
        listable=tuple(general),
        memory_mib=spec.memory_limit_mib,
        threads=DEFAULT_THREADS + max(spec.core_limit, spec.threads) - 1,
        processes=DEFAULT_PROCESSES + spec.threads - 1,
        shared_mib=_shared_mib(spec),
        cores=None if spec.path is None else spec.core_limit,
    )


def _learned_weights(folders: list[Path]) -> set[Path]:
    """Those in these folders and beside the games, with the places where training would put a game's own."""
    games = [Path(source["path"]) for source in added_sources()]
    places = {each.with_suffix(".weights") for each in games} - {*readable_by_games()}
    nearby = {entry for folder in {*folders, *(each.parent for each in games)} for entry in folder.glob("*")}
    return {each.resolve() for each in (*places, *filter(holds_weights, nearby))}


def _shared_mib(spec: BotSpec) -> int:
    """Room for the table of a search with several threads, and a MiB for all else that they share."""
    return max(spec.hash_mib, 1) + 1 + SPARE_MIB if spec.threads > 1 else 0


def _own_files(spec: BotSpec) -> tuple[list[Path], list[Path]]:
    """Return the files and folders that are all a bot's own, and the folders that it shares with other things."""
    if spec.path is None:
        return [], []
    shared = {spec.folder} if spec.folder and spec.folder != spec.root else set()
    if spec.root is not None:
        own = [spec.root]
    elif spec.kind in ENGINES:
        named = [spec.path, *spec.named_paths()]
        files = [each for each in named if not os.path.isdir(each)]
        own = [*files, *(part for each in (spec.path, *_programs_on_path()) for part in installation_of(each))]
        shared |= {each.parent if each in files else each for each in named if not installation_of(each)}
    elif spec.has_neighbours:
        own, shared = [spec.path], {*shared, spec.path.parent}
    else:
        return [spec.path], []
    beside = [file for each in own if each.suffix.lower() == ".py" for file in _named_beside(each)]
    return [*own, *beside], [*shared]


def _named_beside(script: Path) -> list[Path]:
    """The modules, packages and files that it names. A plain folder may hold anything, so naming one gives nothing."""
    try:
        named = [*with_imports(script), *data_files(script, script.parent)]
    except OSError:  # the bot fails by itself, and says why
        return []
    tops = {script.parent / each.relative_to(script.parent).parts[0] for each in named}
    return [each for each in tops if os.path.isfile(each) or os.path.isfile(each / "__init__.py")]


def _is_general(folder: Path) -> bool:
    """A home folder and the temporary folder hold far more than a bot needs, so there it gets only what it names."""
    return any(each.resolve().is_relative_to(folder.resolve()) for each in (Path.home(), Path(tempfile.gettempdir())))


def _not_shared(folder: Path) -> list[Path]:
    """A bot may read a folder that it shares, but for hidden files and other bots."""
    return [each for each in folder.glob("*") if is_clutter(each.name) or _shows_a_bot(each)]


def _shows_a_bot(path: Path) -> bool:
    """Only a folder's first few files are looked at, since it may be huge, and a class's folder has bots all over."""
    if not os.path.isdir(path):
        return holds_a_bot(path)
    return any(holds_a_bot(each) for depth in range(3) for each in islice(path.glob("*/" * depth + "*.py"), 20))


def _programs_on_path() -> list[Path]:
    """An engine may be a script that looks for its interpreter on the PATH. This gives a stand-in for each folder."""
    folders = map(Path, os.get_exec_path())
    interpreters = (shutil.which(name) for name in ("python3", "node", "java"))
    return [*(folder / "program" for folder in folders if folder.is_absolute()), *map(Path, filter(None, interpreters))]
