"""The file of weights, NAME.weights. It holds only data: a line that gives the format, and then compressed msgpack.

A game with other options is another game, so one file holds a list of `Weights`, with one for each choice of options.
"""

import errno
import os
import tempfile
import zlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import msgpack

from ..catalog import without_seed
from ..errors import GameError
from ..game import Game
from ..user.dependencies import WEIGHTS_MARK
from .weights import Weights

if TYPE_CHECKING:
    from pydantic import TypeAdapter

FORMAT = 1
MOST_BYTES = 64 << 20  # of a file, and again of what it unpacks to


class BadWeights(GameError):
    pass


class OtherRules(BadWeights):
    """The file is sound, but has nothing for this game."""


def default_path(game: Game) -> Path | None:
    return game.path and game.path.with_suffix(".weights")


def read_weights(path: Path, game: Game) -> Weights:
    """Raises `BadWeights`, with a message that names the file."""
    try:
        return weights_for(game, read_all(path))
    except BadWeights as error:
        raise type(error)(f"{path.name} cannot be used: {error}") from None


def write_weights(path: Path, weights: Weights) -> None:
    """Keep what the file has for other options of the same rules. It is never seen half written. Raises `OSError`."""
    path = Path(os.path.realpath(path))  # a link stays a link
    data = encode([weights, *(each for each in held_in(path) if not weights.replaces(each))])
    try:
        decode(data)
    except BadWeights as error:
        raise OSError(errno.EFBIG, f"it could not be read again, since {error}") from None
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".") as folder:
        with (draft := Path(folder, path.name)).open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)


def is_weights_file(path: Path) -> bool:
    """Whether it begins as one of this format does. Raises `OSError`."""
    with path.open("rb") as file:
        return file.readline(32) == WEIGHTS_MARK + b"%d\n" % FORMAT


def read_all(path: Path) -> list[Weights]:
    try:
        if not path.is_file():
            raise BadWeights("there is no such file")
        with path.open("rb") as file:
            return decode(file.read(MOST_BYTES + 1))
    except OSError as error:
        raise BadWeights(str(error.strerror).lower()) from None


def held_in(path: Path) -> list[Weights]:
    """A file that is missing or bad holds none."""
    with suppress(BadWeights):
        return read_all(path)
    return []


def weights_for(game: Game, held: Sequence[Weights]) -> Weights:
    """Pick those that fit, ready for use. Raises `BadWeights`."""
    same_rules = [each for each in held if each.rules_version == game.rules_version]
    if not same_rules:
        raise OtherRules(f"it was trained on other rules than those of {game.name} as they are now; train again")
    weights = next((each for each in same_rules if each.game.partition(",")[2] == _options(game)), None)
    if weights is None:
        trained = " and ".join(each.game for each in same_rules)
        raise OtherRules(f"it was trained on {trained:.200}, and not on {without_seed(game.id)}")
    try:
        if (weights.seats, weights.scale.is_opposed) != (game.seats, game.seats == 2 and bool(game.initial.zero_sum)):
            raise ValueError("its seats are not the game's")
        weights.network  # noqa: B018  # which is made now, and not while a clock runs
    except ValueError as error:
        raise BadWeights(f"it is damaged: {error}") from None
    return weights


def _options(game: Game) -> str:
    return without_seed(game.id).partition(",")[2]


def encode(held: Sequence[Weights]) -> bytes:
    return WEIGHTS_MARK + b"%d\n" % FORMAT + zlib.compress(msgpack.packb([asdict(each) for each in held]))


def decode(data: bytes) -> list[Weights]:
    """Raises `BadWeights`."""
    head, _, body = data.partition(b"\n")
    if not (head.startswith(WEIGHTS_MARK) and head[len(WEIGHTS_MARK) :].strip().isdigit() and len(head) < 32):
        raise BadWeights("it is not a file of weights from `plyhall train`")
    if (version := int(head[len(WEIGHTS_MARK) :])) != FORMAT:
        raise BadWeights(f"it has the format {version}, and this release of plyhall reads only {FORMAT}; upgrade it")
    try:
        unpacker = zlib.decompressobj()
        packed = unpacker.decompress(body, MOST_BYTES)
        if len(data) > MOST_BYTES or len(packed) == MOST_BYTES:
            raise BadWeights(f"it holds over {MOST_BYTES >> 20} MiB")
        if not unpacker.eof:
            raise BadWeights("it is damaged: its end is missing")
        return _validator().validate_python(msgpack.unpackb(packed, max_array_len=1 << 16, max_map_len=64))
    except BadWeights:
        raise
    except (zlib.error, ValueError, TypeError, msgpack.UnpackException):
        raise BadWeights("it is damaged") from None


@cache
def _validator() -> "TypeAdapter[list[Weights]]":
    from pydantic import TypeAdapter  # slow to import

    return TypeAdapter(list[Weights])
