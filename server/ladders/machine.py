"""One place where a ladder's bots run, and the bots that are up there.

It is a worker, or else it is *home*, which stands for the organiser's own machine and for all remote entrants.
"""

import time

from ...ladder.allocation import Allocation
from ...ladder.schedule import Entrant, Fixture
from ...ladder.state import LadderState
from ...protocol import events
from ...protocol.names import name_key
from ..net.connection import Connection, Identity
from .context import Context

_RETRY_S = 60  # after a worker could not start a bot
_NOT_NEEDED = "the ladder does not need this bot just now"


class Machine:
    def __init__(self, context: Context, state: LadderState, worker: str | None) -> None:
        self.worker = worker
        self.under_way: set[int] = set()  # fixtures, by number
        self.booked: list[Fixture] = []  # on a worker, those whose bots are being started, each of which holds a slot
        self.pairs: set[int] = set()  # of both kinds. No other machine plays them, so their bots are started once
        self._context = context
        self._state = state
        self._key = name_key(state.name)
        self._asked_for: list[int] | None = None
        self._unable_until_s: dict[int, float] = {}  # by entrant

    @property
    def taken(self) -> int:
        return len(self.under_way) + len(self.booked)

    def bots(self) -> list[Connection]:
        return self._context.registry.entrants(self._key, self.worker)

    def connections(self, entrant: Entrant) -> list[Connection]:
        """Those that can play for this version of the entrant, in a match on this machine."""
        identity = Identity(name_key(entrant.name), self._key, self.worker if entrant.local else None)
        return [
            each
            for each in self._context.registry.connections(identity)
            if each.capacity != 0 and (each.version or "") == entrant.version and each.plays(self._state.settings.game)
        ]

    def capacity(self, index: int) -> int:
        return sum(each.capacity or 1 for each in self.connections(self._state.schedule.entrants[index]))

    def note_unable(self, index: int) -> float:
        """Leave an entrant to other workers for a while, and return for how many seconds."""
        self._unable_until_s[index] = time.monotonic() + _RETRY_S
        return _RETRY_S

    def unable(self) -> set[int]:
        return {index for index, until_s in self._unable_until_s.items() if until_s > time.monotonic()}

    def ask_again(self) -> None:
        """Whoever starts the bots is new, and has not heard what was asked before."""
        self._asked_for = None

    def ask_for(self, needed: set[int], starter: Connection) -> None:
        """Tell the organiser or the worker which local bots should be up, if that has changed."""
        entrants, plan = self._state.schedule.entrants, self._state.plan
        wanted = sorted(index for index in needed if entrants[index].local)
        if wanted == self._asked_for:
            return
        self._asked_for = wanted
        if self.worker is None or plan is None:
            return starter.send(events.LadderNeeds(entrants=sorted(entrants[index].name for index in wanted)))
        bots = {entrants[index].name: self._order_for(entrants[index]) for index in wanted if entrants[index].current}
        game = events.Program(text=plan.game, files=plan.game_files)
        starter.send(events.LadderNeeds(entrants=list(bots), ladder=self._state.name, game=game, bots=bots))

    def _order_for(self, entrant: Entrant) -> events.WorkersBot:
        token = self._context.accounts.pass_for(entrant.name, self._state.name, self.worker)
        return events.WorkersBot(
            text=entrant.bot or "", files=entrant.files, version=entrant.version or "", token=token
        )

    def dismiss_spare_bots(self, allocation: Allocation, current: dict[str, int]) -> None:
        """Send idle local bots away. If their starter did that, it could stop one just as it is given a match."""
        entrants, spare = self._state.schedule.entrants, allocation.spare_bots
        for connection in self.bots():
            index = current.get(connection.identity.key)
            if index is not None and entrants[index].version != (connection.version or ""):
                index = None
            if not connection.has_pass or index in allocation.needed or connection.capacity == 0:
                continue
            spare -= 1
            if (index is None or spare < 0) and not (connection.playing or connection.promised):
                connection.dismiss(_NOT_NEEDED)

    def dismiss_all_bots(self) -> None:
        for connection in self.bots():
            connection.dismiss(_NOT_NEEDED)
