"""Bridges to other people's engines. Each is a `Thinker`."""

from pathlib import Path

from ..spec import BotSpec
from .engine import Engine
from .gtp import GtpEngine
from .uci import UciEngine, UgiEngine

_BRIDGES: dict[str, type[Engine]] = {"uci": UciEngine, "ugi": UgiEngine, "gtp": GtpEngine}


def make_engine(spec: BotSpec, log_path: Path | None = None) -> Engine:
    return _BRIDGES[spec.kind](spec, log_path)
