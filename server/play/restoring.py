"""Makes a match again from what is stored of it. It plays through every move, so do it in the background."""

from __future__ import annotations

from dataclasses import dataclass

from ...games import GameError, UnknownGame
from ...protocol.timecontrol import read_time
from ...storage.rows import StoredMatch
from ..hosted_games import HostedGames
from .match import Match, Rulings, Terms


@dataclass(frozen=True)
class Unplayable:
    id: str
    game: str  # its name
    why: str | None  # None if its game is merely not loaded


def take_up(stored: StoredMatch, hosted_games: HostedGames, most_plies: int) -> Match | Unplayable:
    """An unfinished match goes on only under the very rules that it began with."""
    record = stored.summary
    name = record.game.partition(",")[0]
    if stored.cut_short:
        return Unplayable(record.match, name, "the server stopped before it began")
    why: str | None = "its rules have changed since it began"
    try:
        match = restore(stored, hosted_games, most_plies)
        if match.terms.game.rules_version == record.rules_version:
            return match
    except UnknownGame:
        why = None
    except GameError as error:
        why = f"its moves can no longer be played: {error}"
    return Unplayable(record.match, name, why)


def restore(stored: StoredMatch, hosted_games: HostedGames, most_plies: int) -> Match:
    """Raises `GameError`."""
    record = stored.summary
    game = hosted_games.recall(record.game)
    if game.seats != len(stored.seats):
        raise GameError(f"it now has {game.seats} seats")
    terms = Terms(
        game=game,
        time=read_time(record.time),
        rated=record.rated,
        start=record.start,
        opening=tuple(record.moves[: record.opening]),
        margin_ms=stored.margin_ms,
        ladder_key=stored.ladder_key,
        fixture=stored.fixture,
        seed=record.seed,
        rulings=Rulings.read(stored.rulings),
        public=stored.public,
    )
    match = Match.create(record.match, terms, stored.seats, most_plies)
    return match.restore(record.moves, stored.plies, record.result())
