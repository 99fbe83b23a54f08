"""Tells a match in the wire's events."""

from functools import lru_cache
from typing import Any

from ...protocol import events
from ...protocol.timecontrol import TimeControl, read_time
from ...records import Result
from ...storage.rows import StoredMatch
from .clock import ClockSetting
from .match import Match
from .takeback import Takebacks, why_barred
from .terms import Terms

_NO_RESULT = dict.fromkeys(("scores", "utilities", "reason", "detail", "at_fault"))


def state(match: Match, seat: int | None, now_ms: int, notice: str | None, takebacks: Takebacks) -> events.State:
    odds = match.terms.odds
    return events.State(
        match=match.id,
        game=match.terms.game.id,
        players=[each.name for each in match.seats],
        seat=seat,
        time=time_control(odds[seat or 0] if odds else match.terms.time),
        times=[control for each in odds if (control := time_control(each))] or None,
        start=match.terms.start,
        moves=list(match.moves),
        rated=match.rated,
        tournament=match.terms.tournament,
        draw_offers=sorted(match.draw_offers),
        may_abort=seat is not None and match.may_abort(seat),
        notice=notice,
        rolls=match.rolled_plies(),
        may_take_back=seat is not None and why_barred(match, seat) is None,
        takeback_offer=takebacks.offer if match.result is None else None,
        takebacks=match.takebacks,
        **_turn(match, now_ms),
        **_fields_of(match.result),
    )


def record_only(stored: StoredMatch, seat: int | None, notice: str) -> events.State:
    """Tell a match from its record alone, when its rules cannot replay it."""
    record = stored.summary
    return events.State(
        **record.model_dump(include={"match", "game", "players", "time", "times", "start", "moves", "rated"}),
        **_fields_of(record.result()),
        seat=seat,
        ply=len(record.moves),
        turn=None,
        legal=[],
        clocks_ms=None,
        ticking=False,
        draw_offers=[],
        may_abort=False,
        notice=notice,
        rolls=stored.plies.rolls(),
    )


def moved(match: Match, now_ms: int) -> dict[str, object]:
    """Return the fields of `events.Moved`. Making the model and taking it apart again is a tenth of a move's cost."""
    fields = {"type": "moved", "match": match.id, "move": match.moves[-1], **_turn(match, now_ms)}
    if match.terms.public and match.last_ply and match.last_ply.info is not None:
        fields["info"] = match.last_ply.info
    if match.movers[-1] is None:
        fields["chance"] = True
    return fields


def ended(match: Match) -> events.Ended:
    return events.Ended(match=match.id, ply=match.ply, **_fields_of(match.result))


def challenged(challenge: str, terms: Terms, by: str) -> events.Challenged:
    return events.Challenged(
        challenge=challenge,
        game=terms.game.id,
        time=time_control(terms.time),
        by=by,
        rated=terms.rated,
        start=terms.start,
        moves=list(terms.opening),
    )


@lru_cache(maxsize=64)
def time_control(setting: ClockSetting | None) -> TimeControl | None:
    return None if setting is None else read_time(setting.written())


def _turn(match: Match, now_ms: int) -> dict[str, Any]:
    turn = match.turn
    fields: dict[str, Any] = {
        "ply": match.ply,
        "turn": turn,
        "legal": [] if turn is None else match.legal,
        "clocks_ms": match.clocks_ms(now_ms),
        "ticking": match.ticking and match.turn_started_ms <= now_ms,
    }
    if (moves_to_go := match.moves_to_go()) is not None:
        fields["moves_to_go"] = moves_to_go
    if turn is None and match.rolling is not None:
        fields["rolling"] = match.rolling
    return fields


def _fields_of(result: Result | None) -> dict[str, Any]:
    return _NO_RESULT if result is None else vars(result)
