"""Describes a state for a client that draws it, as docs/reference/protocol.md#views says."""

from __future__ import annotations

from typing import TYPE_CHECKING, NotRequired, TypedDict

from .cells import Shown, faces_of, shown
from .faults import checked
from .layout import Layout, lay_out, refuse_strays
from .model import View
from .naming import Naming

if TYPE_CHECKING:
    from ..state import State


class MoveEntry(TypedDict):
    text: str
    places: list[str]
    piece: NotRequired[Shown]


def describe(state: State, last: tuple[State, str] | None = None) -> dict[str, object]:
    """The wire's `view`. `last` is the state before this one, and the move made there."""
    view = state.view()
    legal = () if (state.has_chance and state.chances()) or state.is_over() else state.moves()
    moves = {move: MoveEntry(text=str(state.format_move(move)), places=[]) for move in legal}
    seats = [str(state.seat_name(seat)) for seat in range(state.players)]
    if view is None:
        return {"seats": seats, "moves": moves, "text": str(state)}

    layout = lay_out(checked(view, state.players))
    places, naming = layout.by_name(), Naming(view)
    refuse_strays({naming.place(word, places) for move in legal for word in view.touches.get(move, ())} - places.keys())
    for move, entry in moves.items():
        entry["places"] = naming.touched_by(move, places)
        if move in view.choices:
            entry["piece"] = shown(view.choices[move])
    if last is not None and (earlier := last[0].view()) is not None:
        on_board = {place["name"] for place in layout.places}  # another piece may have taken a hand's place
        for name in Naming(checked(earlier, state.players)).touched_by(last[1], on_board):
            places[name]["last"] = True

    board = _board(view, layout, state.players) if places else {"text": str(state)}
    dice = {"dice": faces} if (faces := faces_of(view.dice)) else {}
    return {"seats": seats, "moves": moves, **board, "captions": [str(caption) for caption in view.captions], **dice}


def _board(view: View, layout: Layout, players: int) -> dict[str, object]:
    optional = {
        "grid": "points" if view.points else view.grid == "hex" and "hex",
        "lines": [list(line) for line in view.lines],
        "goals": dict(view.goals),
        "hands": layout.hands,
    }
    return {
        "width": layout.width,
        "height": layout.height,
        "places": layout.places,
        "columns": layout.columns,
        "rows": layout.rows,
        "style": view.style,
        "flips": bool(view.flips) and players == 2,
        **{key: value for key, value in optional.items() if value},
    }
