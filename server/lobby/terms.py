"""Turns a seek or a challenge into the terms of a match."""

from __future__ import annotations

import sys

from ...protocol import requests
from ...protocol.names import HOUSE_PREFIX, name_key
from ...protocol.timecontrol import MoveTime
from ...storage.background import in_background
from ..hosted_games import HostedGames, require_playable
from ..play.clock import ClockSetting
from ..play.terms import Terms

_LEAST_HOUSE_MOVE_MS, _USUAL_MOVES = 100, 50


async def terms_of(hosted_games: HostedGames, request: requests.Seek | requests.Challenge) -> Terms:
    """Raises `Refused` and `BrokenGame`."""
    given = isinstance(request, requests.Challenge) and request.moves
    if given or not hosted_games.offers(request.game):
        return await in_background(_read, hosted_games, request)
    return _read(hosted_games, request)


def _read(hosted_games: HostedGames, request: requests.Seek | requests.Challenge) -> Terms:
    game = hosted_games.find(request.game)
    # A seed that the organiser did not name is a start of the player's own choice.
    rated = game.has_rivals and request.rated and hosted_games.offers(game.id)
    time = ClockSetting.read(request.time.model_dump()) if request.time else None
    if isinstance(request, requests.Seek):
        return Terms(game, time, rated, begins=require_playable(game, None, ()))
    begins = require_playable(game, request.start, request.moves)
    start = request.start if game.file else request.start and game.start(request.start).to_text()
    opening = tuple(map(sys.intern, request.moves))
    return Terms(game, time, rated and not _hurries_the_house(request), start, opening, begins=begins)


def _hurries_the_house(request: requests.Challenge) -> bool:
    """House bots accept any clock, so one that they cannot keep would be a rated win for the asking."""
    time = request.time
    if time is None or not any(name and name_key(name).startswith(HOUSE_PREFIX) for name in request.opponents):
        return False
    move_ms = time.move_ms if isinstance(time, MoveTime) else time.base_ms // _USUAL_MOVES + time.increment_ms
    return move_ms < _LEAST_HOUSE_MOVE_MS
