"""A first look at a game, from which its matches are planned."""

import random
import time
from dataclasses import dataclass
from statistics import fmean, geometric_mean

from ...games import Game, State
from ...games.catalog import takes_seed
from ...games.contract import chances_of, open_moves, played
from ...games.lines import History
from ...games.random_play import random_move
from ...games.state import formatted
from .. import timing
from ..search.algorithms import best_suited
from ..selfplay.local_bot import LocalBot
from ..turn import Turn
from .worth import Proof, worth_after, worth_in

_RANDOM_MATCHES = 10
_LONGEST = 300  # plies of a random match


class NoChoice(Exception):
    """The message is fit to show a user."""


@dataclass(frozen=True)
class FirstChoice:
    seat: int
    ply: int  # after any forced moves
    moves: dict[str, str]  # each with how people write it
    proof: Proof | None  # for that seat
    proofs: dict[str, Proof | None]  # by move, as far as there was time


@dataclass(frozen=True)
class Survey:
    seat_names: list[str]
    has_rivals: bool
    has_luck: bool  # whether rolls or a seed make its matches differ
    choices: float  # in a random match
    branching: float  # their geometric mean
    nodes_per_ms: float
    nodes_to_solve: int | None  # if the search did
    native: bool
    first_choice: FirstChoice | None  # there is none where it depends on luck

    @property
    def is_repeatable(self) -> bool:
        """Whether a bot always plays the same match. With no rivals, a random opening would only spoil it."""
        return not (self.has_rivals or self.has_luck)


def survey(game: Game, bot: LocalBot, ms: float) -> Survey:
    """Each of its three steps takes at most about `ms`: random matches, one search, and a proof of each first move."""
    matches = _random_matches(game, time.monotonic() + ms / 1000)
    choices = [choice for match in matches for choice in match]
    if not choices:
        raise NoChoice(f"in random matches of {game.id} no seat ever had two moves to choose from")
    state, turn = choices[0]
    report = bot.search(state, turn.within(timing.fixed(ms)))
    first_choice = None
    if not takes_seed(game) and not any(map(chances_of, game.replay(None, turn.moves))):
        is_provable = best_suited(state) == "alphabeta" and not state.has_chance
        proof = worth_in(report, state, turn.seat).proof if is_provable else None
        each = turn.within(timing.fixed(ms / len(turn.legal)))
        proofs = {move: worth_after(bot, state, each, move).proof for move in turn.legal} if proof else {}
        written = {move: formatted(state, move) for move in turn.legal}
        first_choice = FirstChoice(turn.seat, len(turn.moves), written, proof, proofs)
    return Survey(
        seat_names=[str(game.initial.seat_name(seat)) for seat in range(game.seats)],
        has_rivals=game.has_rivals,
        has_luck=game.initial.has_chance or takes_seed(game),
        choices=fmean(map(len, matches)),
        branching=geometric_mean(len(turn.legal) for _, turn in choices),
        nodes_per_ms=report.nodes / max(report.ms, 0.001),
        nodes_to_solve=report.nodes if report.proved else None,
        native=report.native,
        first_choice=first_choice,
    )


def _random_matches(game: Game, deadline_s: float) -> list[list[tuple[State, Turn]]]:
    """For each match, the positions in which a seat had a choice."""
    rng = random.Random(0)
    matches: list[list[tuple[State, Turn]]] = []
    while len(matches) < _RANDOM_MATCHES and not (any(matches) and time.monotonic() > deadline_s):
        matches.append([])
        state, history = game.start(), History.beginning_at(game.start())
        moves: list[str] = []
        while len(moves) < _LONGEST and (legal := open_moves(state)):
            if len(legal) > 1 and not chances_of(state):
                matches[-1].append((state, Turn("", game.id, None, list(moves), legal, state.turn)))
            moves.append(random_move(state, sorted(legal), rng))
            history, state = history.adding(played(state, moves[-1]))
    return matches
