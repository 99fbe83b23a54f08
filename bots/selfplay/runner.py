"""Many matches, on several cores."""

from collections.abc import Callable, Generator, Iterable, Sequence
from dataclasses import replace
from functools import cache
from itertools import islice

from ...games import Game
from ...processes.forks import in_forks
from ..analysis.openings import opening_length, seeds
from ..learned import Learned
from ..spec import ENGINES, BadBot, BotSpec
from ..translating.here import native_rules
from ..turn import Forfeit
from .local_bot import LocalBot
from .match import MOST_PLIES, Chooser, Fixture, Opener, Result, any_that_goes_on, play_match

Bot = BotSpec | Callable[[], Chooser]  # a function is called in each process, once for each seat that it fills


def play_matches(
    game: Game,
    bots: Sequence[Bot],
    *,
    ms: float | None = None,
    nodes: int | None = None,
    seed: int = 0,
    random_plies: int | None = None,
    most_plies: int = MOST_PLIES,
    matches: int | None = None,
    deadline_s: float | None = None,
    cores: int = 1,
) -> Generator[Result, None, None]:
    """Play `bots`, one for each seat, as `play_fixtures` does, until there are `matches` or the deadline comes.

    Each opening is played with the bots in every rotation. By default it is as long as a ladder's.
    `ms` limits every move, and `nodes` those of a `BotSpec`.
    """
    if len(bots) != game.seats:
        raise BadBot(f"{game.id} needs a bot for each of its {game.seats} seats, and was given {len(bots)}")
    bots = [replace(bot, nodes=nodes) if nodes and isinstance(bot, BotSpec) else bot for bot in bots]
    for bot in bots:
        if ms is None and isinstance(bot, BotSpec) and not bot.limits_itself:
            raise BadBot(f"{bot.name} needs a limit on its time or its nodes")
    plies = opening_length(game) if random_plies is None else random_plies
    times = None if ms is None else (ms,) * game.seats
    fixtures = (
        Fixture(seating, each, plies, ms=times, most_plies=most_plies)
        for each in seeds(seed)
        for seating in rotations(range(game.seats))
    )
    return play_fixtures(game, bots, islice(fixtures, matches), cores, deadline_s)


def rotations(seating: Sequence[int]) -> list[tuple[int, ...]]:
    """The seatings in which the first bot has the first seat, then the second, and so on."""
    return [(*seating[len(seating) - shift :], *seating[: len(seating) - shift]) for shift in range(len(seating))]


def play_fixtures(
    game: Game,
    bots: Sequence[Bot],
    fixtures: Iterable[Fixture],
    cores: int = 1,
    deadline_s: float | None = None,
    opener: Opener = any_that_goes_on,
) -> Generator[Result, None, None]:
    """Yield each result as its match ends, by the rules of `in_forks`. Close it if you stop early.

    Raises `BadBot`, `BadWeights`, `BrokenGame`, `ForkDied`, and `Forfeit` if a bot fails.
    """
    specs = [bot for bot in bots if isinstance(bot, BotSpec)]
    for spec in specs:
        if spec.kind in ENGINES:
            raise BadBot(f"{spec.name} is an engine, and engines play only through a server; use `plyhall ladder`")
        if why := spec.unsuited(game.id):
            raise BadBot(why)
    if any(spec.path is None and spec.kind != "random" for spec in specs):
        native_rules(game)  # so that every process finds it in the cache

    learned = {number: Learned.read(bot, [game]) for number, bot in enumerate(bots) if isinstance(bot, BotSpec)}

    @cache
    def chooser(number: int, _copy: int) -> Chooser:
        bot = bots[number]
        return LocalBot(bot, game, learned[number]) if isinstance(bot, BotSpec) else bot()

    def play(fixture: Fixture) -> Result:
        seating = fixture.seating
        choosers = [chooser(number, seating[:seat].count(number)) for seat, number in enumerate(seating)]
        with game.guard(Forfeit):
            return play_match(game, choosers, fixture, opener)

    return in_forks(play, fixtures, cores, deadline_s)
