"""The options that name an MQTT broker, for `serve` and `watch`."""

import os
from pathlib import Path
from typing import Annotated

from ..protocol.mqtt import PASSWORD_VARIABLE, Broker
from .errors import as_wrong_usage
from .options import setting

URL_HELP = f"mqtt://HOST:PORT or mqtts://USER@HOST:PORT, with any password in {PASSWORD_VARIABLE}."

Prefix = Annotated[str, setting("--mqtt-prefix", "TEXT", "How every topic begins.")]
Authority = Annotated[
    str | None, setting("--mqtt-ca", "FILE", "Trust this authority's certificate for mqtts://, and not the system's.")
]


def read_broker(url: str, prefix: str, authority: str | None, server_name: str | None = None) -> Broker:
    """The password has no flag, since anyone on the machine can read a command line."""
    file = Path(os.path.expanduser(authority)) if authority else None
    with as_wrong_usage(ValueError, "--mqtt"):
        return Broker.parse(url, prefix, server_name, os.environ.get(PASSWORD_VARIABLE), file)
