"""Finds the browser's files. They are read once into a table, so no request's path ever reaches the disk."""

import hashlib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from ... import web

_MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
# Each chessman's path gives its letter in a FEN.
_CHESSMEN = {
    f"/static/chess/{shape}-{seat}.svg": letter.lower() if seat else letter
    for shape, letter in {"king": "K", "queen": "Q", "rook": "R", "bishop": "B", "knight": "N", "pawn": "P"}.items()
    for seat in (0, 1)
}


@dataclass(frozen=True)
class File:
    """A file as it is served. `kind` is its media type."""

    body: bytes
    kind: str

    @property
    def etag(self) -> str:
        return f'"{hashlib.sha256(self.body).hexdigest()[:16]}"'


def find_file(path: str) -> File | None:
    return _chessman(_CHESSMEN[path]) if path in _CHESSMEN else _files().get(path)


@cache
def _files() -> dict[str, File]:
    root = Path(web.__file__).parent
    return {
        f"/static/{path.relative_to(root).as_posix()}": File(path.read_bytes(), _MEDIA_TYPES[path.suffix])
        for path in root.rglob("*")
        if path.suffix in _MEDIA_TYPES
    }


@cache
def _chessman(letter: str) -> File:
    """The drawings are Colin M. L. Burnett's, and come with python-chess."""
    import chess.svg

    return File(chess.svg.piece(chess.Piece.from_symbol(letter)).encode(), _MEDIA_TYPES[".svg"])
