"""Decides whether a bot on a worker is to blame for a forfeit. If its worker is, the match is aborted instead.

A worker that has lost its power or its network looks, for a while, just like a bot that is slow. So its bot loses on
time only if its host answers, and says that the bot itself used the time up.
"""

import asyncio
from dataclasses import replace

from ...protocol import events
from ..net.connection import Connection
from .match import HUNG_MS, Match

ANSWER_S = 5
STOPPING_S = 1  # a scheduler signals all of a worker's processes, but not in one instant


async def judge_delay(before: Match, flagged: Match, host: Connection | None) -> tuple[Match, str | None]:
    """Return how the match ends, and what the bot printed with the place where it was."""
    assert flagged.result is not None
    seat = before.state.turn
    limit_ms = HUNG_MS if before.clock is None else before.clock.left_ms[seat]
    words = None
    if host is not None:
        answer = host.last_words[before.id] = asyncio.get_running_loop().create_future()
        host.send(events.Overdue(match=before.id, limit_ms=limit_ms))
        await asyncio.wait([answer], timeout=ANSWER_S)
        del host.last_words[before.id]
        words = answer.result() if answer.done() else None
    if words is None or not words.overran:
        return before.abort(f"the worker of {before.seats[seat].name} was too slow, or has gone"), None
    detail = flagged.result.detail + (f". It was at {words.line}" if words.line else "")
    return flagged._replace(result=replace(flagged.result, detail=detail)), words.log


async def judge_kill(before: Match, forfeited: Match, host: Connection) -> Match:
    """A bot may send itself a signal, so being killed is excused only if its host goes too."""
    await asyncio.sleep(STOPPING_S)
    return forfeited if host.present else before.abort(f"the worker of {host.name} was stopped")
