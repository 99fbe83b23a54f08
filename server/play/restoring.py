"""Turns a new match into its stored row, and a stored match back. That plays every move, so do it in the background."""

from dataclasses import asdict, dataclass
from itertools import islice

from ...games import GameError, UnknownGame
from ...ladder.rulings import Rulings
from ...storage.background import give_way
from ...storage.rows import NewMatch, StoredMatch, stored_time
from . import replay
from .clock import ClockSetting
from .hosted_games import HostedGames
from .match import Match
from .terms import Beginning, Terms


@dataclass(frozen=True)
class Unplayable:
    """An unfinished match that this server cannot go on with."""

    id: str
    game: str  # its name
    why: str | None  # None if its game is merely not loaded


def new_match_row(match: Match) -> NewMatch:
    terms = match.terms
    return NewMatch(
        id=match.id,
        game=terms.game.id,
        rules_version=terms.game.rules_version,
        time=stored_time(terms.time.written() if terms.time else None, [each.written() for each in terms.odds]),
        margin_ms=terms.margin_ms,
        rulings=asdict(terms.rulings),
        rated=terms.rated,
        public=terms.public,
        ladder_key=terms.ladder_key,
        fixture=terms.fixture,
        tournament=terms.tournament,
        seed=terms.seed,
        start=terms.start,
        secret=terms.secret,
    )


def take_up(stored: StoredMatch, hosted_games: HostedGames, most_plies: int) -> Match | Unplayable:
    """An unfinished match goes on only under the very rules that it began with."""
    record = stored.summary
    name = record.game.partition(",")[0]
    if stored.cut_short:
        return Unplayable(record.match, name, "the server stopped before it began")
    why: str | None = "its rules have changed since it began"
    try:
        match = restore(stored, hosted_games, most_plies)
        game = match.terms.game
        if game.rules_version == record.rules_version and game.initial.has_chance == (stored.secret is not None):
            return match
    except UnknownGame:
        why = None
    except GameError as error:
        why = f"its moves can no longer be played: {error}"
    return Unplayable(record.match, name, why)


def restore(stored: StoredMatch, hosted_games: HostedGames, most_plies: int) -> Match:
    """Make the match again, finished or not. Raises `GameError`."""
    record = stored.summary
    game = hosted_games.recall(record.game)
    if game.seats != len(stored.seats):
        raise GameError(f"it now has {game.seats} seats")
    states = replay.states(game, record.start, record.moves, give_way)
    terms = Terms(
        game=game,
        time=ClockSetting.read(record.time),
        rated=record.rated,
        start=record.start,
        opening=tuple(record.moves[: record.opening]),
        margin_ms=stored.margin_ms,
        ladder_key=stored.ladder_key,
        fixture=stored.fixture,
        tournament=stored.tournament,
        seed=record.seed,
        odds=tuple(map(ClockSetting.of, record.times or ())),
        rulings=Rulings.among(stored.rulings),
        public=stored.public,
        begins=Beginning.along(islice(states, record.opening + 1)),
        secret=stored.secret,
    )
    match = Match.create(record.match, terms, stored.seats, most_plies)._replace(takebacks=stored.takebacks)
    return match.restore(record.moves, states, stored.plies, record.result())
