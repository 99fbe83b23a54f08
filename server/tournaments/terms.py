"""The terms on which a tournament's matches are played."""

from ...ladder.tournament.state import TournamentSettings
from ...protocol import requests
from ...protocol.errors import Refused
from ...protocol.timecontrol import duration_text
from ..net.connection import Connection
from ..play.clock import ClockSetting
from ..play.hosted_games import HostedGames, require_playable
from ..play.terms import Terms

_USUAL_ROUNDS = 5
_LONGEST_CLOCK_MS = 3 * 3_600_000


def settings_of(hosted_games: HostedGames, owner: Connection, request: requests.OpenTournament) -> TournamentSettings:
    """It runs the game's rules. Raises `Refused` and `BrokenGame`."""
    game, time = hosted_games.find(request.game), request.time.model_dump(exclude_none=True)
    if game.seats != 2 or not game.has_rivals:
        raise Refused("bad_message", f"a tournament needs a game for two rivals, which {game.id} is not")
    if max(time.values()) > _LONGEST_CLOCK_MS:
        raise Refused("bad_message", f"a tournament's clock has at most {duration_text(_LONGEST_CLOCK_MS)}")
    if request.system == "round-robin" and request.rounds is not None:
        raise Refused("bad_message", "a round-robin has as many rounds as its players need; leave out `rounds`")
    require_playable(game, None, ())
    return TournamentSettings(
        name=request.name,
        owner=owner.identity.key,
        by=owner.name,
        system=request.system,
        rounds=(request.rounds or _USUAL_ROUNDS) if request.system == "swiss" else None,
        game=game.id,
        time=time,
        rated=request.rated and hosted_games.may_be_rated(game),
        wait_s=request.wait_s,
        pause_s=request.pause_s,
    )


def terms_of(hosted_games: HostedGames, tournament_id: str, settings: TournamentSettings) -> Terms:
    """It runs the game's rules. Raises `Refused` and `BrokenGame`."""
    game, time = hosted_games.find(settings.game), ClockSetting.read(settings.time)
    if game.seats != 2:
        raise Refused("not_found", f"{game.id} now has {game.seats} seats")
    return Terms(game, time, settings.rated, tournament=tournament_id, begins=require_playable(game, None, ()))
