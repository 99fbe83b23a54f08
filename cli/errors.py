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
    """Turn an error of this `kind` into `WrongUsage`, unless it is a `but_not`. `where` names the flag or file."""
    try:
        yield
    except but_not:
        raise
    except kind as error:
        raise WrongUsage(f"{where}: {error}" if where else str(error)) from None
