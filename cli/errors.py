"""The two ways for a command to fail. Each is shown as one line."""

from collections.abc import Iterator
from contextlib import contextmanager


class Failure(Exception):
    """The job could not be done."""

    exit_code = 1


class WrongUsage(Failure):
    exit_code = 2


@contextmanager
def as_wrong_usage(kind: type[Exception], where: str = "", but_not: type[Exception] = Failure) -> Iterator[None]:
    """Blame an error of this kind, `but_not` of that one, on what was typed, and say `where`: a flag or a file."""
    try:
        yield
    except but_not:
        raise
    except kind as error:
        raise WrongUsage(f"{where}: {error}" if where else str(error)) from None
