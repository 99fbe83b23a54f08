"""Has `import` give a game its modules as they were when it was read, since its version stands for those texts."""

import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import ModuleType

from .source import Source
from .tracebacks import run_in


def offer_modules(source: Source) -> None:
    """From now on they are found in place of the files, and of another game's modules that have the same names."""
    if _finder not in sys.meta_path:
        sys.meta_path.insert(sys.meta_path.index(PathFinder), _finder)
    if str(source.path.parent) not in sys.path:
        sys.path.append(str(source.path.parent))  # last, so that a neighbour called random.py hides nothing
    _finder.add(source)


class _Finder:
    """It is also the loader of what it finds."""

    def __init__(self) -> None:
        self._files: dict[str, tuple[Path, str]] = {}  # the path and the text of each module, by its full name
        self._packages: dict[str, Path] = {}
        self._folders: set[str] = set()

    def add(self, source: Source) -> None:
        folder = source.path.parent
        self._folders.add(str(folder))
        names = set()
        for path, text in source.texts.items():
            parts = path.relative_to(folder).with_suffix("").parts
            packages = {".".join(parts[:depth]): folder.joinpath(*parts[:depth]) for depth in range(1, len(parts))}
            name = ".".join(parts).removesuffix(".__init__")
            self._packages.pop(name, None)
            self._packages |= packages
            self._files[name] = (path, text)
            names |= {name, *packages}
        for name in names:
            if getattr(sys.modules.get(name), "__loader__", None) is self:
                del sys.modules[name]

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        if (name not in self._files and name not in self._packages) or self._is_elsewhere(name.partition(".")[0]):
            return None
        spec = ModuleSpec(name, self)  # type: ignore[arg-type]
        if name in self._files:
            spec.origin, spec.has_location = str(self._files[name][0]), True
        if name in self._packages:
            spec.submodule_search_locations = [str(self._packages[name])]
        return spec

    def _is_elsewhere(self, name: str) -> bool:
        """Whether a library has this name."""
        found = PathFinder.find_spec(name, [each for each in sys.path if each not in self._folders])
        return found is not None and found.origin is not None

    def create_module(self, spec: ModuleSpec) -> None:
        return None  # the usual kind will do

    def exec_module(self, module: ModuleType) -> None:
        if module.__name__ in self._files:  # a package need have no __init__.py
            path, text = self._files[module.__name__]
            run_in(module, text, path)


_finder = _Finder()
