"""Finds a submission inside the folders that were zipped around it."""

import re
from collections.abc import Callable
from pathlib import Path

from ...games.text import decode_text
from .downloads import read_download_name

_PAPERWORK = re.compile(r"(readme|licen[cs]e|requirements)\b.*|.*\.(md|pdf|docx?|odt)", re.IGNORECASE)


def is_paperwork(file: Path) -> bool:
    return _PAPERWORK.fullmatch(file.name) is not None and file.suffix.lower() != ".py"


def unwrapped(folder: Path, is_stray: Callable[[Path], bool] = is_paperwork) -> Path:
    """People zip a folder as often as they zip its files. A package, or one student's folder, is no wrapping."""
    inside = [each for each in folder.iterdir() if each.is_dir() or not is_stray(each)]
    if len(inside) != 1 or not inside[0].is_dir():
        return folder
    return unwrapped(inside[0], is_stray) if _may_be_wrapping(inside[0]) else folder


def wrapping_for(folder: Path) -> str:
    """The name under which to send a folder's files, so that `unwrapped` finds this very folder again."""
    return folder.resolve().name.lstrip(".") if _may_be_wrapping(folder.resolve()) else ""


def _may_be_wrapping(folder: Path) -> bool:
    return not (read_download_name(folder.name) or _is_package(folder))


def _is_package(folder: Path) -> bool:
    """An `__init__.py` alone does not show it, since editors make those unasked. Its files must import it by name."""
    imports_it = re.compile(rf"\b(from|import) +{re.escape(folder.name)}\b")
    files = filter(Path.is_file, folder.rglob("*.py")) if (folder / "__init__.py").exists() else ()
    return any(imports_it.search(decode_text(each.read_bytes())) for each in files)
