"""Turns the flags of `play` into the match to ask for, and recognises that match if it is running already."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from ...bots.house import DEFAULT_OPPONENTS, HOUSE_BOTS
from ...bots.spec import BotSpec, looks_like_bot
from ...games import Game, Setup
from ...games.contract import is_over
from ...protocol import TimeControl, events, requests
from ...protocol.names import name_key
from .. import options
from ..errors import WrongUsage


@dataclass(frozen=True)
class MatchPlan:
    game: Game
    challenge: requests.Challenge
    waits: bool  # for whoever comes, in place of the challenge
    bots: dict[str, BotSpec]  # the opponents that this command starts, by name
    is_default: bool = False  # whether the player left the choice of opponents to this command

    @property
    def opponent_keys(self) -> list[str]:
        return [name_key(name or "") for name in self.challenge.opponents]

    def against(self, opponents: list[str]) -> "MatchPlan":
        return replace(self, challenge=self.challenge.model_copy(update={"opponents": opponents}))

    def unfinished(self, running: Iterable[events.State]) -> events.State | None:
        """Find a match such as this plan would start, which a crash or a lost link left running."""
        wanted = self.challenge
        for match in running:
            others = [name_key(name) for seat, name in enumerate(match.players) if seat != match.seat]
            if wanted.opponents:
                same_players = match.seat == wanted.seat and others == self.opponent_keys
            else:
                same_players = HOUSE_BOTS.keys().isdisjoint(others)
            same_terms = (match.game, match.time, match.start) == (wanted.game, wanted.time, wanted.start)
            if same_players and same_terms and match.moves[: len(wanted.moves)] == wanted.moves:
                return match
        return None

    def undoing(self, match: events.State, plies: int) -> "MatchPlan":
        """Plan the match that goes on from the first `plies` of one that was called off, with the same rolls."""
        opponents = [name for seat, name in enumerate(match.players) if seat != match.seat]
        changes = {"opponents": opponents, "seat": match.seat, "moves": match.moves[:plies], "undoes": match.match}
        return replace(self, challenge=self.challenge.model_copy(update=changes), waits=False)


def plan_match(
    game: Game, setup: Setup, time: TimeControl | None, *, seat: int, against: list[str], waits: bool
) -> MatchPlan:
    """Each of `against` is a player's name or a bot to start. Without any, house bots fill the other seats."""
    if is_over(setup.state):
        raise WrongUsage("--position: the game is already over there")
    if seat >= game.seats:
        raise WrongUsage(f"--seat is from 0 to {game.seats - 1}")
    is_default = not (waits or against) and game.seats > 1
    if not waits:
        others = game.seats - 1
        against = against or DEFAULT_OPPONENTS[:others]
        if against and not others:
            raise WrongUsage(f"{game.id} is played alone, so it takes no --against")
        if len(against) != others:
            raise WrongUsage(f"{game.id} has {game.seats} seats, so it needs --against {others} time(s)")
    specs = [options.read_bot(text, game) for text in against if looks_like_bot(text)]
    for spec in specs:
        if why := spec.unsuited(game.id, setup.start):
            raise WrongUsage(f"--position: {why}")
        if spec.clock:
            raise WrongUsage("clock= is for a bot in a ladder; give this match a --clock, or the bot an ms=")
    bots = options.name_bots(specs)
    bot_names = iter(bots)
    opponents = [next(bot_names) if looks_like_bot(text) else options.for_the_wire(text.strip()) for text in against]
    challenge = requests.Challenge(
        game=game.id, time=time, opponents=[*opponents], seat=seat, start=setup.start, moves=list(setup.moves)
    )
    return MatchPlan(game, challenge, waits, bots, is_default)
