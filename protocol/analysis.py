"""What trusted searches hand to the server, and get back from it."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, FiniteFloat

MOVE_CHARACTERS = 200

Move = Annotated[str, Field(max_length=MOVE_CHARACTERS)]
Line = Annotated[list[Move], Field(max_length=300)]
Plies = Annotated[int, Field(ge=-(1 << 30), le=1 << 30)]
Margin = Annotated[int, Field(ge=-(1 << 53), le=1 << 53)]
_NO_KEY_FOR_NONE = Field(exclude_if=lambda value: value is None)
ChanceFigure = Annotated[FiniteFloat | None, _NO_KEY_FOR_NONE]
Probability = Annotated[Annotated[float, Field(ge=0, le=1)] | None, _NO_KEY_FOR_NONE]
Digest = Annotated[Annotated[str, Field(pattern="^[0-9a-f]{1,64}$")] | None, _NO_KEY_FOR_NONE]
Verdict = Literal["inaccuracy", "mistake", "blunder"]


class Assessment(BaseModel):
    """What a position or a move is worth to the seat to move, as in a move's `info`."""

    model_config = ConfigDict(strict=True, frozen=True, allow_inf_nan=False)

    score: float
    win_in: Plies | None = None
    margin: Margin | None = None
    proved: bool = False


class BookEntry(Assessment):
    depth: Annotated[int, Field(ge=0, le=1000)]
    bound: Literal["exact", "lower", "upper"]
    move: Move
    pv: Line
    branches: Annotated[str, Field(max_length=60_000, pattern="^[ -~]*$")] = ""


class ReviewedPly(BaseModel):
    """A roll has `luck`. Its `played` is the value after it, and its `best` is the expectation before it."""

    model_config = ConfigDict(strict=True, frozen=True)

    seat: int
    depth: int
    played: Assessment
    best: Assessment
    pv: Line  # from the best move on
    written: Line  # the same, as people write it
    verdict: Verdict | None = None
    note: Annotated[str, Field(max_length=500)] = ""
    luck: ChanceFigure = None
    loss: ChanceFigure = None  # of a move in a game with chance: the expected utility that it gave up
    weights: Digest = None  # of the learned weights that the search used
    win_chance: Probability = None  # the seat's after this ply, by those weights
    best_win_chance: Probability = None  # the same for `best`
