import logging
import socket
from contextlib import suppress
from typing import Annotated

import typer

from ...processes.cores import usable_cores
from ...processes.parent import Parent
from ...processes.sandbox import why_unavailable
from ...protocol.constants import WORKER_SLOTS
from ...protocol.names import LONGEST_NAME, is_name_character
from .. import options
from ..connect.target import read_url
from ..errors import Failure, WrongUsage
from ..options import setting
from ..runtime.event_loop import run
from ..terminal.output import show_log, warn_if_interpreted
from ..worker.worker import work

_SLOTS_HELP = "Matches at once.  [default: one for each core that it may use]"


def command(
    server: Annotated[
        str, setting("--server", "URL", "The server's ws:// or http:// address.")
    ] = "ws://127.0.0.1:8765",
    token: Annotated[str | None, setting("--token", "TOKEN", "As `plyhall admin worker-token` prints it.")] = None,
    slots: Annotated[int | None, setting("--slots", "N", _SLOTS_HELP, min=1, max=WORKER_SLOTS)] = None,
    supervised: Annotated[bool, typer.Option(hidden=True)] = False,
) -> None:
    """Play a server's detached ladders, and check its submissions, on this machine. It may be stopped at any time."""
    parent, url = Parent() if supervised else None, read_url(server)
    if (token := options.read_token(token and token.strip(), "--token")) is None:
        raise WrongUsage("give --token or PLYHALL_TOKEN, as `plyhall admin worker-token` prints it")
    if why := why_unavailable():
        raise Failure(f"a worker confines every bot, and cannot here, since {why}")
    slots = slots or min(usable_cores(), WORKER_SLOTS)
    name = "".join(filter(is_name_character, socket.gethostname()))[:LONGEST_NAME].strip() or "worker"
    show_log(logging.WARNING)

    def on_ready() -> None:
        if parent is not None:
            return parent.say_ready()
        warn_if_interpreted()
        print(f"This worker is connected to {url}, and plays up to {slots} at once.", flush=True)

    with suppress(KeyboardInterrupt):
        run(work(url, token, name, slots, on_ready), parent=parent)
