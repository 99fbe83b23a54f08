"""Each way for a match to end other than by its rules: who scores what, and how to say it."""

from ...games import State
from ...records import Reason, Result
from ...records.match import scores_for
from ...records.results import storable


def forfeit(seats: int, seat: int, reason: Reason, detail: str) -> Result:
    """The seat scores 0. With more than two seats nobody has beaten the others, so they share."""
    scores = scores_for([0 if other == seat else 1 for other in range(seats)]) if seats > 1 else (0,)
    return Result(reason, detail, scores, at_fault=seat)


def out_of_time(state: State, detail: str) -> Result:
    """The seat to move loses, unless no opponent can win."""
    seat = state.turn
    others = [other for other in range(state.players) if other != seat]
    if others and not any(state.can_win(other) for other in others):
        return Result("time", f"{detail}. It is a draw, since no opponent can win", _even(state.players), at_fault=seat)
    return forfeit(state.players, seat, "time", detail)


def agreed(seats: int) -> Result:
    return Result("agreed", "Draw by agreement", _even(seats))


def adjudicated_win(state: State, seat: int) -> Result:
    detail = f"{state.seat_name(seat)} wins by adjudication: both bots agreed on the lead"
    return Result("adjudicated", detail, scores_for([other == seat for other in range(state.players)]))


def adjudicated_level() -> Result:
    return Result("adjudicated", "Draw by adjudication: both bots agreed that neither leads", _even(2))


def adjudicated_draw(state: State, plies: int) -> Result:
    return Result("adjudicated", f"Draw by adjudication: the match reached {plies} plies", _even(state.players))


def aborted(why: str) -> Result:
    return Result("aborted", storable(f"Aborted: {why}"))


def _even(seats: int) -> tuple[float, ...]:
    return (0.5,) * seats
