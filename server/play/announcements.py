"""A match, told as the wire's events."""

from typing import Any

from ...protocol import events
from ...protocol.timecontrol import TimeControl, read_time
from ...records import Result
from ...storage.rows import StoredMatch
from .match import Match
from .terms import Terms


def state(match: Match, seat: int | None, now_ms: int) -> events.State:
    return events.State(
        match=match.id,
        game=match.terms.game.id,
        players=[each.name for each in match.seats],
        seat=seat,
        time=time_control(match.terms),
        start=match.terms.start,
        moves=list(match.moves),
        rated=match.rated,
        draw_offers=sorted(match.draw_offers),
        may_abort=seat is not None and match.may_abort(seat),
        **_turn(match, now_ms),
        **_outcome(match.result),
    )


def record_only(stored: StoredMatch, seat: int | None, notice: str) -> events.State:
    """A match as its record alone tells it."""
    record = stored.summary
    told = record.model_dump(include={"match", "game", "players", "time", "start", "moves", "rated"})
    idle: dict[str, Any] = {"turn": None, "legal": [], "clocks_ms": None, "ticking": False, "draw_offers": []}
    return events.State(
        **told, **idle, **_outcome(record.result()), seat=seat, ply=len(record.moves), may_abort=False, notice=notice
    )


def moved(match: Match, now_ms: int) -> dict[str, Any]:
    """The fields of `events.Moved`. Making the model and taking it apart again would be a tenth of a move's cost."""
    fields = _turn(match, now_ms)
    fields["type"], fields["match"], fields["move"] = "moved", match.id, match.moves[-1]
    if match.terms.public and match.last_ply and match.last_ply.info is not None:
        fields["info"] = match.last_ply.info
    return fields


def ended(match: Match) -> events.Ended:
    return events.Ended(match=match.id, ply=match.ply, **_outcome(match.result))


def challenged(challenge: str, terms: Terms, by: str) -> events.Challenged:
    return events.Challenged(
        challenge=challenge,
        game=terms.game.id,
        time=time_control(terms),
        by=by,
        rated=terms.rated,
        start=terms.start,
        moves=list(terms.opening),
    )


def time_control(terms: Terms) -> TimeControl | None:
    return None if terms.time is None else read_time(terms.time.written())


def _turn(match: Match, now_ms: int) -> dict[str, Any]:
    return {
        "ply": match.ply,
        "turn": match.turn,
        "legal": match.legal if match.result is None else [],
        "clocks_ms": match.clocks_ms(now_ms),
        "ticking": match.charging and match.turn_started_ms <= now_ms,
    }


def _outcome(result: Result | None) -> dict[str, Any]:
    return vars(result) if result else dict.fromkeys(("scores", "utilities", "reason", "detail", "at_fault"))
