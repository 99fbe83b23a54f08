"""Written for the release 66f299b, with all that its `View` had. A seat puts up a fence, or fills a field."""

from dataclasses import dataclass, replace

from plyhall.games import Piece, State, View

FENCES = ("a1-b1", "b1-b2", "a2-b2", "a1-a2", "b2-c2")


@dataclass(frozen=True)
class Fences(State):
    fenced: bool = True
    made: tuple = ()
    turn: int = 0

    def moves(self):
        return [move for move in (*FENCES[: 5 * self.fenced], "sow", "reap") if move not in self.made]

    def play(self, move):
        return replace(self, made=(*self.made, move), turn=1 - self.turn)

    def utility(self, seat):
        return 0

    def view(self):
        board = (
            [["12", Piece(None, "ring")], [None, "ab"]] if self.fenced else [["12", 0, 1], [None, "ab", Piece(None)]]
        )
        edges = {name: name in self.made for name in FENCES[: 5 * self.fenced]}
        touches = dict.fromkeys(("sow", "reap"), ("a1-b1" if self.fenced else "a1",))
        choices = {"sow": Piece(self.turn, "cross")}
        return View(board, touches, {"b2": "check"}, edges, "felt", True, True, choices, [len(self.made), "none"])
