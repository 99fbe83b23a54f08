"""Works out which paths a confined process may read."""

import os
import site
import sys
import sysconfig
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from ..secrets import secret_paths
from . import landlock
from .confinement import Confinement

_PROGRAMS_AND_LIBRARIES = ("bin", "sbin", "lib", "lib32", "lib64", "libexec", "share", "include")
_SYSTEM = [Path(prefix, name) for prefix in ("/", "/usr", "/usr/local") for name in _PROGRAMS_AND_LIBRARIES]
_FACTS = """
    /etc/ld.so.cache /etc/localtime /etc/ssl/openssl.cnf /dev/zero /dev/random /dev/urandom /proc/cpuinfo /proc/meminfo
    /sys/devices/system/cpu /sys/devices/system/node /sys/kernel/mm/transparent_hugepage /nix/store
""".split()  # noqa: SIM905
_PACKAGES = ("bots", "games", "ladder", "processes", "protocol", "records")


def rights(confinement: Confinement) -> Iterator[tuple[Path, int]]:
    """Yield each path that is allowed, with its Landlock rights."""
    own, hidden = _resolved(confinement.readable), _resolved(confinement.hidden)
    secrets = _resolved(secret_paths(near={*own, *(each.parent for each in own)}))
    around = {folder for each in secrets | hidden for folder in each.parents}
    usual = [*_SYSTEM, *map(Path, _FACTS), *Path("/etc").glob("java*"), *_python(), *_python_path(own)]
    for path in own | _resolved(usual):  # Python itself may lie in a hidden folder, such as .venv
        if secrets.isdisjoint((path, *path.parents)):
            yield from _without(path, secrets | hidden, around)
    yield from ((path, landlock.LIST) for path in confinement.listable)
    yield Path(os.devnull), landlock.READ_FILE | landlock.WRITE_FILE


def installation_of(program: Path) -> list[Path]:
    """Return what a program in a `bin` folder needs to run, such as the Python of a virtual environment."""
    found = []
    for folder in {program.parent, program.resolve().parent}:
        if folder.name == "shims":  # those of pyenv and its kin are scripts, which use all of its folder
            found.append(folder.parent)
        elif folder.name in ("bin", "sbin", "games"):
            found += [folder, *(folder.parent / name for name in ("lib", "lib64", "libexec", "pyvenv.cfg"))]
    return found


def _python() -> list[Path]:
    """A virtual environment may be the very folder that holds everything else, so only its parts are taken."""
    libraries = [sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages()]
    plyhall = [Path(__file__).parents[2] / name for name in _PACKAGES]
    return [*installation_of(Path(sys.executable)), Path(sys.base_prefix, "lib"), *map(Path, libraries), *plyhall]


def _python_path(own: Collection[Path]) -> list[Path]:
    """The folders on PYTHONPATH, but for those that hold the working folder or the process's own files."""
    folders = _resolved(Path(each) for each in os.environ.get("PYTHONPATH", "").split(os.pathsep))
    return [folder for folder in folders if not any(each.is_relative_to(folder) for each in (Path.cwd(), *own))]


def _without(path: Path, hidden: set[Path], around: set[Path]) -> Iterator[tuple[Path, int]]:
    """Landlock has no exceptions to a rule, so a folder that is `around` something hidden is allowed piece by piece."""
    if path not in around:
        yield path, landlock.READ
        return
    yield path, landlock.LIST
    with suppress(OSError):
        for child in path.iterdir():
            # A link needs no rule, and one for it would be a rule for its target.
            if child not in hidden and not child.is_symlink():
                yield from _without(child, hidden, around)


def _resolved(paths: Iterable[Path]) -> set[Path]:
    return {Path(os.path.realpath(each)) for each in paths}
