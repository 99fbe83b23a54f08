"""All that the functions of one translation share."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import Any

from ...recipe import Place
from ..constants import Const, Constants
from ..kinds import Facts
from .code import CFunction


@dataclass(frozen=True)
class Options:
    """Each default is the quicker choice. Code that was given the wrong one hands its calls back, and no worse."""

    guesses: bool = True  # that what is added to a whole number is one too, and likewise for texts
    has_wide_numbers: bool = False  # whether arithmetic goes on past 62 bits
    is_traced: bool = False  # whether the code keeps note of its line, to say where it is handed back


class Unit:
    def __init__(self, given: dict[str, Any], options: Options) -> None:
        self.options = options
        self.facts = Facts()
        self.constants = Constants(given, self.facts)
        self.places: list[Place] = []
        self.functions: list[CFunction] = []
        self.names: dict[Hashable, str] = {}  # of the C functions that this pass has begun, by what each is for

    def begin_pass(self) -> None:
        self.facts.has_changed = False
        self.places, self.functions, self.names = [], [], {}
        self._choose_options()

    def _choose_options(self) -> None:
        if self.constants.holds_wide_numbers:
            self.options = replace(self.options, guesses=False, has_wide_numbers=True)
        elif self.constants.holds_floats:
            self.options = replace(self.options, guesses=False)

    @property
    def catches_errors(self) -> bool:
        """If nothing does, every error hands the call back, and so it does not matter which comes first."""
        return bool(self.facts.noted("catches errors"))

    def add(self, code: CFunction, key: Hashable = None) -> CFunction:
        code.name = self.names[key] = f"f{len(self.functions)}"
        self.functions.append(code)
        return code

    def library(self, name: str) -> Const:
        """A function of the library. Raises `KeyError`."""
        return self.constants.at("library", name)

    def place_number(self, place: Place) -> int:
        if place not in self.places:
            self.places.append(place)
        return self.places.index(place)
