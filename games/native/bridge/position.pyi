from collections.abc import Mapping, Sequence
from pathlib import Path

from ...learning.inputs import Input
from ...learning.reader import Reader
from ...state import State
from ...user.scoring.margins import MarginScale
from ...user.scoring.position import UsersPosition
from ..recipe import Recipe

class Library:
    def __init__(self, path: Path, recipe: Recipe, given: Mapping[str, object]) -> None: ...

class NativePosition(UsersPosition):
    def __init__(self, library: Library, start: State, scale: MarginScale, evaluates: bool) -> None: ...
    def reader(self, inputs: Sequence[Input]) -> Reader: ...
