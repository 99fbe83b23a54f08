"""The record of a match that was played elsewhere."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ..games import Game, GameError, load_game
from ..games.catalog import fault_in_game
from ..games.contract import chances_of
from .match import MatchRecord, PlyRecord, Result
from .pgn.comments import BLANK
from .pgn.tags import UNKNOWN, player_tags, read_times, started_at
from .sizes import Unreadable


@dataclass(frozen=True)
class ReadMatch:
    record: MatchRecord
    line: int  # where it begins
    variations: int  # how many were left out
    warning: str | None = None  # what else the user should know of how it was read


@dataclass(frozen=True)
class Refusal:
    line: int
    reason: str


def refusal(line: int, error: Exception) -> Refusal:
    """Refuse the match that begins on `line`. An error that is the fault of neither file nor game is raised again."""
    if isinstance(error, Unreadable):
        return Refusal(error.line, str(error))
    cause = error if isinstance(error, GameError) else fault_in_game(error)
    if cause is None:
        raise error
    return Refusal(line, str(Unreadable(line, str(cause))))  # which makes the words safe to print


def loaded_game(name: str, given: Game | None = None) -> Game | None:
    """Return the game that a file names, if its rules are here."""
    if given is not None and given.id == name:
        return given
    try:
        return load_game(name)
    except GameError:
        return None


def players_in(tags: Mapping[str, str], game: Game) -> list[str]:
    """Return the players by seat. A game of two without tags of its own may name them as chess does."""
    names = player_tags(game.id, game.seats)
    if game.seats == 2 and names[0] == "Player1" and not tags.keys() & names:
        names = ("White", "Black")
    return [tags.get(name) or UNKNOWN for name in names]


def with_rolls_marked(game: Game, start: str | None, moves: Sequence[str], plies: list[PlyRecord]) -> list[PlyRecord]:
    """Return the plies with `chance` set just where the rules say that a roll was due."""
    if not game.initial.has_chance:
        return plies
    states = game.replay(start, moves)
    return [
        ply.model_copy(update={"chance": bool(chances_of(state))}) for ply, state in zip(plies, states, strict=False)
    ]


def imported_record(
    game: Game,
    start: str | None,
    moves: list[str],
    result: Result,
    tags: dict[str, str],
    plies: list[PlyRecord] | None = None,
) -> MatchRecord:
    time, times = read_times(tags, game.id, game.seats)
    return MatchRecord(
        match="",
        game=game.id,
        rules_version=game.rules_version,
        players=players_in(tags, game),
        versions=[None] * game.seats,
        time=time,
        times=times,
        rated=False,
        ladder=None,
        seed=None,
        source="import",
        tags=tags,
        started_at=started_at(tags),
        ended_at=None,
        start=start,
        moves=moves,
        opening=0,
        scores=None if result.scores is None else list(result.scores),
        utilities=None if result.utilities is None else list(result.utilities),
        reason=result.reason,
        detail=result.detail,
        at_fault=None,
        voided=tags.get("Voided") == "1",
        plies=with_rolls_marked(game, start, moves, [BLANK] * len(moves) if plies is None else plies),
    )
