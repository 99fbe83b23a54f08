"""Starts a ladder's fixtures. Each goes out as a challenge, so that no clock runs before every entrant is ready."""

import asyncio
from collections.abc import Callable
from functools import partial

from ...games import Game, GameError
from ...games.remote.game import RemoteGame
from ...ladder.schedule import Fixture
from ...ladder.state import LadderState
from ...storage.background import in_background
from ..lobby.challenges import Challenge
from ..play.terms import Terms
from .context import Context
from .machine import Machine
from .terms import terms_of, with_beginning, with_luck

ANSWER_S = 45  # longer than a bot or an engine may take to start
_AFTER_A_DECLINE_S = 0.5


class Starter:
    """`on_freed` is told of each fixture that did not become a match, and how soon to try again.

    `on_fault` is told of one whose opening the rules cannot play.
    """

    def __init__(
        self,
        context: Context,
        state: LadderState,
        game: Game,
        secret: bytes | None,
        on_freed: Callable[[int, float], None],
        on_fault: Callable[[int, GameError], None],
    ) -> None:
        self._context = context
        self._state = state
        self._game = game
        self._secret = secret
        self._on_freed = on_freed
        self._on_fault = on_fault
        self._proposed: dict[int, Challenge] = {}  # by fixture, as are the prepared terms
        self._prepared: dict[int, Terms] = {}

    def start(self, fixture: Fixture, machine: Machine) -> None:
        number, make_terms = fixture.number, partial(terms_of, self._game, self._state, fixture)
        if not isinstance(self._game, RemoteGame):
            self._propose(fixture, make_terms(), machine)
        elif number in self._prepared:
            self._propose(fixture, self._prepared.pop(number), machine)
        else:
            self._context.services.tasks.start(self._prepare(make_terms, number))

    async def _prepare(self, make_terms: Callable[[], Terms], number: int) -> None:
        """Wait for a user's rules to reach the opening. Its players may go meanwhile, so it is allocated afresh."""
        try:
            self._prepared[number] = await in_background(lambda: with_beginning(make_terms()))
        except GameError as fault:
            self._on_fault(number, fault)
        self._on_freed(number, 0)

    def _propose(self, fixture: Fixture, terms: Terms, machine: Machine) -> None:
        def dropped() -> None:
            self.forget(fixture.number)
            self._on_freed(fixture.number, _AFTER_A_DECLINE_S)

        entrants = self._state.schedule.entrants
        players = [machine.connections(entrants[index])[0] for index in fixture.players]
        versions = {each.identity: each.version for each in players}
        terms = with_luck(terms, self._secret, fixture, entrants)
        challenge = Challenge(terms, self._state.name, list(versions), versions=versions, on_dropped=dropped)
        self._proposed[fixture.number] = challenge
        self._context.challenges.propose(challenge)
        asyncio.get_running_loop().call_later(ANSWER_S, self._give_up_on, fixture.number, challenge.id)

    def _give_up_on(self, number: int, challenge_id: str) -> None:
        """Send away whoever has left a challenge unanswered, and would otherwise hold a slot for ever."""
        challenge, challenges = self._proposed.get(number), self._context.challenges
        if challenge is None or challenge.id != challenge_id:
            return
        for identity in set(challenge.seats) - challenge.taken.keys():
            for connection in filter(challenge.suits, challenges.able(identity, challenge.terms)):
                connection.dismiss(f"a ladder's challenge went unanswered for {ANSWER_S} s")
        challenges.drop(challenge)

    def forget(self, number: int) -> None:
        self._proposed.pop(number, None)

    def withdraw(self, numbers: set[int] | None = None) -> None:
        """Drop the challenges of these fixtures, or of all, unless they have become matches."""
        for number, challenge in list(self._proposed.items()):
            if numbers is None or number in numbers:
                self._context.challenges.drop(challenge)
