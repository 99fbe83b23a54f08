"""Finds a submission inside the folders that were zipped around it."""

import re
from collections.abc import Callable
from pathlib import Path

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
    return not (read_download_name(folder.name) or (folder / "__init__.py").exists())
