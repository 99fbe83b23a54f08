"""The house bot that analyses finished matches: one at a time, each in a process of its own."""

from __future__ import annotations

import asyncio
import json
from contextlib import suppress
from typing import NoReturn

from pydantic import ValidationError

from ...games import GameError, load_game
from ...games.catalog import added_sources
from ...processes.child import Process, python_command
from ...protocol import Client, ConnectionLost, Refused, events, requests
from ...protocol.names import HOUSE_PREFIX
from ..book.client import BookClient
from ..book.entries import evaluation_version
from . import review

ANALYST = f"{HOUSE_PREFIX}analyst"

_SILENCE_S = 30  # far longer than a position may take


class _Broken(Exception):
    """The process died or hung, which another may not."""


async def analyse_matches(client: Client) -> NoReturn:
    """Until cancelled. The client must be one that the server trusts."""

    async def discard_news() -> None:
        async for _ in client:
            pass

    news = asyncio.create_task(discard_news())
    try:
        while True:
            match = await client.request(requests.TakeReview(), events.TakeReview)
            with suppress(Refused, ConnectionLost):  # the server has restarted, and forgotten the match
                if failure := await _analyse_or_try_again(client, match):
                    await client.request(requests.Reviewed(match=match.match, failure=failure[:200]))
    finally:
        news.cancel()


async def _analyse_or_try_again(client: Client, match: events.TakeReview) -> str | None:
    with suppress(_Broken):
        return await _analyse(client, match)
    try:
        return await _analyse(client, match)
    except _Broken as error:
        return str(error)


async def _analyse(client: Client, match: events.TakeReview) -> str | None:
    """What went wrong, if anything. Raises `_Broken`."""
    try:
        game = load_game(match.game)
    except GameError as error:
        return str(error)
    evaluation = evaluation_version(game)
    process = await Process.start(python_command(review))
    try:
        process.write(json.dumps(match.model_dump() | {"games": added_sources()}))
        for _ in match.moves:
            async with asyncio.timeout(_SILENCE_S):
                found = json.loads(await process.read())
            ply = found["ply"]
            if found["finding"] is not None:
                with suppress(ValidationError, Refused):  # an import's start may be too long for the wire
                    await BookClient(client, True).store(game.id, match.start, match.moves[:ply], found["finding"])
            await client.request(
                requests.Reviewed(match=match.match, evaluation=evaluation, ply=ply, review=found["review"])
            )
    except ValueError:
        return "its rules gave a move or a score that cannot be stored"
    except TimeoutError:
        raise _Broken(f"one position took more than {_SILENCE_S} s") from None
    except EOFError:
        why = process.last_output().strip().rpartition("\n")[2]
        raise _Broken(why or f"its process {process.fate()}") from None
    finally:
        await process.close()
    return None
