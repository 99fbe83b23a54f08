"""Has workers choose a detached ladder's openings, which takes a search, while its play goes on."""

import asyncio
from collections.abc import Callable

from ...games import Game, GameError
from ...ladder.state import LadderState
from ...protocol import events
from ...protocol.errors import Refused
from ...protocol.names import name_key
from ...storage.background import in_background
from ..workers.jobs import JobFailed
from .context import Context
from .open_request import require_openings, stored_openings

_AHEAD = 400  # pairs, in a sequential test
_RETRY_S = 30


class OpeningFeed:
    def __init__(self, context: Context, state: LadderState, game: Game, on_added: Callable[[], None]) -> None:
        self.trouble: str | None = None
        self._context = context
        self._state = state
        self._game = game
        self._on_added = on_added
        self._task: asyncio.Task[object] | None = None

    def top_up(self) -> None:
        """Ask for more if they are wanted, and nobody has been asked."""
        if (self._task is None or self._task.done()) and self._lacking():
            self._task = self._context.services.tasks.start(self._fetch_all())

    def stop(self) -> None:
        if self._task is not None:
            self._task.cancel()

    def _lacking(self) -> int:
        plan = self._state.plan
        return self._state.openings_lacking(_AHEAD) if plan and plan.chooses_openings and plan.status != "paused" else 0

    async def _fetch_all(self) -> None:
        while wanted := self._lacking():
            try:
                await self._fetch(wanted)
                self.trouble = None
            except (JobFailed, Refused, GameError) as error:
                self.trouble = f"its openings could not be chosen: {error}"
                await asyncio.sleep(_RETRY_S)

    async def _fetch(self, wanted: int) -> None:
        state, plan, made = self._state, self._state.plan, self._state.openings
        assert plan is not None
        game = events.Program(text=plan.game, files=plan.game_files)
        order = events.OpeningsJob(game=game, seed=state.settings.seed, made=made, wanted=wanted)
        chosen = (await self._context.jobs.run(order)).openings[:wanted]
        await in_background(require_openings, chosen, self._game)
        if len(state.openings) == len(made):  # or else the organiser has sent some meanwhile
            state.openings = [*made, *stored_openings(chosen)]
            stored = self._context.services.journal.set_openings(name_key(state.name), state.openings)
            self._on_added()
            await asyncio.shield(stored)
