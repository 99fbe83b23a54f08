"""Has a worker try each submission, and enters those that pass in their ladder."""

import asyncio
import logging
from dataclasses import replace
from weakref import WeakValueDictionary

from ...ladder.schedule import Entrant
from ...protocol import events, requests
from ...protocol.constants import WHOLE_BUNDLE
from ...protocol.errors import Refused
from ...protocol.timecontrol import Budget, MoveTime, TimeControl, read_time
from ...storage.rows import StoredSubmission
from ..ladders.context import Context
from ..ladders.open_request import own_clock
from ..ladders.service import Ladders
from ..ladders.stored import plan_in, require_ladder, settings_in
from ..play.match import HUNG_MS
from ..workers.jobs import JobFailed

log = logging.getLogger(__name__)


def move_limit_ms(time: TimeControl | None) -> int:
    """The longest that any one move could take without losing on time."""
    return time.move_ms if isinstance(time, MoveTime) else time.base_ms if isinstance(time, Budget) else HUNG_MS


class Checks:
    """A submission is stored before it is checked. So one that a restart interrupts is simply checked again."""

    def __init__(self, context: Context, ladders: Ladders) -> None:
        self._context = context
        self._ladders = ladders
        self._in_order: WeakValueDictionary[tuple[str, str], asyncio.Lock] = WeakValueDictionary()

    async def recover(self) -> None:
        """Begin all that wait. It is called at the start, and whenever the server gains a game."""
        for submission in await self._context.archive.unchecked():
            self.begin(submission)

    def begin(self, submission: StoredSubmission) -> None:
        self._context.unchecked[submission.ladder_key] += 1
        self._context.services.tasks.start(self._check_in_turn(submission))

    async def _check_in_turn(self, submission: StoredSubmission) -> None:
        """An author's are checked one at a time, so that an older one never replaces a newer."""
        author = submission.ladder_key, submission.author_key
        try:
            async with self._in_order.setdefault(author, asyncio.Lock()):
                for each in await self._context.archive.submissions_to(*author):
                    if each.status == "checking" and each.number <= submission.number:
                        await self._context.services.journal.set_verdict(await self._check(each))
        except Refused as refusal:
            log.warning("A submission of %s waits for its game: %s", submission.author, refusal)
        finally:
            self._context.unchecked[submission.ladder_key] -= 1
        self._ladders.advance(submission.ladder_key)

    async def _check(self, submission: StoredSubmission) -> StoredSubmission:
        ladder = require_ladder(await self._context.archive.ladder(submission.ladder_key))
        await self._ladders.game_of(ladder)
        plan = plan_in(ladder)
        assert plan is not None and plan.intake is not None
        own_time = own_clock(plan.intake.options)
        game = events.Program(text=plan.game, files=plan.game_files)
        bot = events.Program(text=",".join(filter(None, [WHOLE_BUNDLE, plan.intake.options])), files=submission.files)
        report = await self.try_bot(game, bot, read_time(own_time or settings_in(ladder).time))
        checked = replace(submission, status="failed", version=report.version, fault=report.fault, log=report.log)
        if report.fault is not None:
            return checked
        entrant = Entrant(
            submission.author, report.version or "", bot=bot.text, files=bot.files, submitted=True, time=own_time
        )
        try:
            await self._ladders.enrol(ladder.name, entrant)
        except Refused as refusal:
            return replace(checked, fault=str(refusal))
        return replace(checked, status="accepted")

    async def try_bot(self, game: events.Program, bot: events.Program, time: TimeControl | None) -> requests.JobDone:
        try:
            return await self._context.jobs.run(events.CheckJob(game=game, bot=bot, limit_ms=move_limit_ms(time)))
        except JobFailed as failure:
            return requests.JobDone(job="", fault=f"no worker could check it: {failure}")
