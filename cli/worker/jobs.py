"""Does one of the server's jobs. Each has a process of its own, which runs users' code only in sandboxes."""

import asyncio
import os
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, Field

from ...bots.checks.trial_matches import Trial
from ...bots.learned import Learned
from ...bots.spec import BadBot, parse_bot
from ...games import Game
from ...games.remote.game import add_remote_game
from ...protocol import events, requests
from ..chosen_openings import chosen_after, take_batch
from .programs import bot_text, game_text

_MOVE_MS = 50  # that a bot is told it has, so that one which watches its clock is soon done
_PLAYING_S = 2
_STOPPING_S = 0.3
_OPENINGS, _CHOOSING_S = 2000, 1


class Job(BaseModel):
    order: Annotated[events.CheckJob | events.OpeningsJob, Field(discriminator="type")]
    game_folder: Path | None
    bot_folder: Path | None


async def do(job: Job) -> requests.JobDone:
    """Raises `GameError`."""
    order = job.order
    game = await asyncio.to_thread(add_remote_game, game_text(order.game.text, job.game_folder))
    if isinstance(order, events.CheckJob):
        return await _check(order, game, job.bot_folder)
    series = chosen_after([requests.Opening.model_validate(each) for each in order.made], game, order.seed)
    openings = await asyncio.to_thread(take_batch, series, min(order.wanted, _OPENINGS), _CHOOSING_S)
    return requests.JobDone(job=order.job, openings=openings)


async def _check(order: events.CheckJob, game: Game, folder: Path | None) -> requests.JobDone:
    try:
        spec = parse_bot(bot_text(order.bot.text, folder))
        if why := spec.unsuited(game.id):
            raise BadBot(why)
    except BadBot as why:
        return requests.JobDone(job=order.job, fault=str(why))
    version = await asyncio.to_thread(lambda: Learned.read(spec, [game]).version(spec.version()))
    trial = Trial(spec, game, min(_MOVE_MS, order.limit_ms), order.limit_ms)
    await trial.run_briefly(_PLAYING_S)
    if (forfeit := trial.forfeit) is None:
        return requests.JobDone(job=order.job, version=version)
    if forfeit.was_killed:  # If the whole worker is being stopped, this process ends before it can blame the bot.
        await asyncio.sleep(_STOPPING_S)
    here = f"{spec.root or folder}{os.sep}"
    fault, log = (text.replace(here, "").encode(errors="replace").decode() for text in (forfeit.detail, forfeit.log))
    return requests.JobDone(job=order.job, version=version, fault=fault, log=log)
