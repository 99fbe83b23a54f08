"""Those of Python's own functions that are easier to write in Python than in C. They are translated, and never run.

A function's name says what it stands for, as `itertools_product` does. If the name ends in a number, it is for calls
with that many positional arguments. Here `...` stands for no value.

A small function is written out at each call. If it only loops over a parameter, a generator that is given for that is
written out within it, so `sum(x * x for x in row)` becomes one plain loop.

Python checks the arguments of an iterator as it is made, but a generator runs only later. So those of a generator that
are annotated `Items` or `int` are checked at once, and any other check is made by a function that returns a generator.
"""

from . import arithmetic, builtin, containers, entries, functions, iterators, methods, patterns, runtime, twister

_MODULES = (arithmetic, builtin, containers, entries, functions, iterators, methods, patterns, runtime, twister)

FUNCTIONS = {name: each for module in _MODULES for name, each in vars(module).items()}


def holds(module: str | None) -> bool:
    """Whether the module of this name is part of the library."""
    return (module or "").startswith(f"{__name__}.")
