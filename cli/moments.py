"""Reads a moment in time, such as a deadline, as people type it."""

import re
import time
from contextlib import suppress
from datetime import datetime

from ..games.errors import quoted
from ..protocol.constants import LATEST_MS
from .errors import WrongUsage
from .options import read_duration

HELP = "Such as 2030-01-15, '2030-01-15 17:00' or 7d from now, in this machine's time zone."

_MOMENT = re.compile(r"([0-9]{4}-[0-9]{2}-[0-9]{2})(?:[ T]+([0-9]{1,2}):([0-9]{2})(:[0-9.]+)?)? *(Z|UTC|[-+][0-9:]+)?")


def read_moment_ms(text: str, where: str) -> int:
    """A day or a minute lasts to its end, so that 23:59 means what a teacher means by it."""
    if found := _MOMENT.fullmatch(text.strip().upper()):
        day, hour, minute, seconds, zone = found.groups()
        clock = f"{(hour or '23').zfill(2)}:{minute or '59'}{seconds or ':59.999'}"
        with suppress(ValueError, OverflowError, OSError):
            ms = round(1000 * datetime.fromisoformat(f"{day}T{clock}{(zone or '').replace('UTC', 'Z')}").timestamp())
            if 0 <= ms <= LATEST_MS:
                return ms
    elif re.fullmatch(r"\+?[0-9.]+ *[a-z]+", text.strip()):
        return round(1000 * time.time()) + read_duration(text.strip().removeprefix("+"), where)
    raise WrongUsage(f"{where}: {quoted(text)} is not a moment such as 2030-01-15, '2030-01-15 17:00' or 7d")
