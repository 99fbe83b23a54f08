"""Bridges to other people's engines. Each is a `BotProcess`."""

from pathlib import Path

from ..spec import ENGINES, BotSpec
from .engine import Engine
from .gtp import GtpEngine
from .uci import UciEngine, UgiEngine

_BRIDGES: dict[str, type[Engine]] = {"uci": UciEngine, "ugi": UgiEngine, "gtp": GtpEngine}


def make_engine(spec: BotSpec, log_path: Path | None = None) -> Engine:
    return _BRIDGES[spec.kind](spec, log_path)


async def require_start(spec: BotSpec) -> None:
    """Start an engine once, since only then can it say which options it takes. Raises `Forfeit`."""
    if spec.kind in ENGINES:
        async with make_engine(spec):
            pass
