"""The terms on which a ladder's fixture is played."""

from dataclasses import replace

from ...games import Game
from ...games.catalog import with_seed
from ...ladder.settings import LadderSettings
from ...ladder.state import Opening
from ..play.clock import ClockSetting
from ..play.terms import Beginning, Rulings, Terms


def terms_of(game: Game, ladder_key: str, settings: LadderSettings, fixture: int, opening: Opening) -> Terms:
    return Terms(
        with_seed(game, opening.get("seed")),
        ClockSetting.read(settings.time),
        rated=settings.rated,
        start=opening["start"],
        opening=tuple(opening["moves"]),
        margin_ms=settings.margin_ms,
        ladder_key=ladder_key,
        fixture=fixture,
        seed=opening.get("seed", settings.seed),
        rulings=Rulings(settings.win_score, settings.most_plies),
        public=settings.public,
    )


def with_beginning(terms: Terms) -> Terms:
    """Play the opening, so that the match can be made without asking the rules. Raises `BrokenGame`."""
    with terms.game.guard():
        return replace(terms, begins=Beginning.after(terms.game.start(terms.start), terms.opening))
