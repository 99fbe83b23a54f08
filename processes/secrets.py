"""The secrets that child processes must not get: variables for all of them, and files for those that are confined."""

import glob
import json
import os
from collections.abc import Iterable
from pathlib import Path

# A variable, so that a command which this one starts knows of them too.
_DATABASES = "PLYHALL_HIDDEN_DATABASES"


def is_secret(variable: str) -> bool:
    return variable == "PGPASSWORD" or (
        variable.startswith("PLYHALL_") and variable.endswith(("TOKEN", "PASSWORD", "_DB", "_MQTT"))
    )


def config_folder() -> Path:
    """Return the folder in which the user's tokens are saved."""
    import platformdirs  # a thinker has no need of it

    return Path(os.environ.get("PLYHALL_CONFIG") or platformdirs.user_config_dir("plyhall"))


def cache_folder() -> Path:
    """Return the folder in which translated games are kept. They hold bots' evaluations too."""
    import platformdirs

    named = os.environ.get("PLYHALL_CACHE")
    return (Path(named).absolute() if named else platformdirs.user_cache_path("plyhall")) / "translations"


def hide_database(path: Path) -> None:
    """Keep a SQLite database, and the files beside it that bear its name, from every sandbox that is made later."""
    os.environ[_DATABASES] = json.dumps(sorted({*map(str, _databases()), str(path)}))


def secret_paths(near: Iterable[Path]) -> list[Path]:
    """Return what no sandbox may read. That includes any other database that has been served in a folder of `near`."""
    known = _databases()
    served = [each.with_suffix("") for folder in near for each in _matches(folder, "*.server")]
    beside = [each for path in (*known, *served) for each in _matches(path.parent, f"{glob.escape(path.name)}[-.]*")]
    return [config_folder(), cache_folder(), *known, *filter(_may_be_of_a_database, (*served, *beside))]


def _may_be_of_a_database(path: Path) -> bool:
    """A bot must not lose its own files by how a database, or a rival's submission, happens to be named."""
    return os.path.isfile(path) and not path.is_symlink() and path.suffix.lower() != ".py"


def _databases() -> list[Path]:
    return [Path(each) for each in json.loads(os.environ.get(_DATABASES, "[]"))]


def _matches(folder: Path, pattern: str) -> list[Path]:
    return [folder / name for name in glob.glob(pattern, root_dir=folder, include_hidden=True)]  # noqa: PTH207
