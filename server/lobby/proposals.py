"""Turns a seek or a challenge into the terms of a match."""

import sys

from ...protocol import requests
from ...protocol.names import HOUSE_PREFIX, name_key
from ...protocol.timecontrol import MoveTime
from ...storage.background import in_background
from ..play.clock import ClockSetting
from ..play.hosted_games import HostedGames, require_playable
from ..play.terms import Terms

_LEAST_HOUSE_MOVE_MS = 100
_USUAL_MOVES = 50  # among which a Fischer clock is taken to be shared


async def terms_of(hosted_games: HostedGames, request: requests.Seek | requests.Challenge) -> Terms:
    """Given moves and new seeds are worked through in the background. Raises `Refused` and `BrokenGame`."""
    given = isinstance(request, requests.Challenge) and request.moves
    if given or not hosted_games.offers(request.game):
        return await in_background(_read, hosted_games, request)
    return _read(hosted_games, request)


def _read(hosted_games: HostedGames, request: requests.Seek | requests.Challenge) -> Terms:
    game = hosted_games.find(request.game)
    rated = request.rated and hosted_games.may_be_rated(game)
    time = ClockSetting.read(request.time.model_dump()) if request.time else None
    if isinstance(request, requests.Seek):
        return Terms(game, time, rated, begins=require_playable(game, None, ()))
    begins = require_playable(game, request.start, request.moves)
    start = request.start
    if start and game.file is None:
        start = game.start(start).to_text()  # one spelling for each position
    opening = tuple(map(sys.intern, request.moves))  # long openings then share the texts of their moves
    return Terms(game, time, rated and not _hurries_the_house(request), start, opening, begins=begins)


def _hurries_the_house(request: requests.Challenge) -> bool:
    """House bots accept any clock, so one that they cannot keep would be a rated win for the asking."""
    time = request.time
    if time is None or not any(name and name_key(name).startswith(HOUSE_PREFIX) for name in request.opponents):
        return False
    move_ms = time.move_ms if isinstance(time, MoveTime) else time.base_ms // _USUAL_MOVES + time.increment_ms
    return move_ms < _LEAST_HOUSE_MOVE_MS
