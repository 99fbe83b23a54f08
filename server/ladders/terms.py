"""The terms on which a ladder's fixture is played."""

from collections.abc import Sequence
from dataclasses import replace

from ...games import Game
from ...games.catalog import with_seed
from ...ladder.schedule import Entrant, Fixture
from ...ladder.state import LadderState
from ...protocol.names import name_key
from ..play.clock import ClockSetting
from ..play.draws import secret_of_pair
from ..play.terms import Beginning, Terms


def terms_of(game: Game, state: LadderState, fixture: Fixture) -> Terms:
    settings, opening = state.settings, state.opening_of(fixture)
    times = (state.schedule.entrants[index].time or settings.time for index in fixture.players)
    clocks = tuple(ClockSetting.of(each) for each in times if each is not None)
    return Terms(
        with_seed(game, opening.get("seed")),
        clocks[0] if clocks else None,
        odds=clocks if len(set(clocks)) > 1 else (),
        rated=settings.rated,
        start=opening["start"],
        opening=tuple(opening["moves"]),
        margin_ms=settings.margin_ms,
        ladder_key=name_key(state.name),
        fixture=fixture.number,
        seed=opening.get("seed", settings.seed),
        rulings=settings.rulings,
        public=settings.public,
    )


def with_luck(terms: Terms, ladder_secret: bytes | None, fixture: Fixture, entrants: Sequence[Entrant]) -> Terms:
    """Give the matches of a pair the same draws, if the organiser runs all of its bots.

    Those begin each match knowing nothing of any other. A remote entrant can remember and watch, so each of its
    matches is left to get a secret of its own, even one that replaces an aborted or a voided one.
    """
    all_are_local = all(entrants[index].local for index in fixture.players)
    if ladder_secret is None or not (terms.game.initial.has_chance and all_are_local):
        return terms
    return replace(terms, secret=secret_of_pair(ladder_secret, fixture.pair))


def with_beginning(terms: Terms) -> Terms:
    """Play the opening, so that the match can be made without asking the rules. Raises `BrokenGame`."""
    with terms.game.guard():
        return replace(terms, begins=Beginning.after(terms.game.start(terms.start), terms.opening))
