import sys

from ...bots.uci.server import UciServer
from ..terminal.output import warn_if_interpreted
from ..terminal.streams import read_lines


def command() -> None:
    """Be a UCI chess engine, on standard input and output. Give a chess GUI this command."""
    warn_if_interpreted()
    sys.setswitchinterval(0.001)  # how long the search may keep the reader from hearing `stop`
    server = UciServer(lambda line: print(line, flush=True))
    read_lines(server.hear)
    server.run()
