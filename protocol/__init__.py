"""The wire: typed messages, their msgpack codec, and a client that reconnects."""

from . import events, requests
from .client import Client, ConnectionLost, Disconnected, Unreachable
from .errors import Refused
from .timecontrol import Budget, MoveTime, TimeControl

__all__ = [
    "Budget",
    "Client",
    "ConnectionLost",
    "Disconnected",
    "MoveTime",
    "Refused",
    "TimeControl",
    "Unreachable",
    "events",
    "requests",
]
