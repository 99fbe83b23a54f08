"""The house bot that analyses finished matches: one at a time, each in a process of its own."""

import asyncio
import json
from contextlib import suppress
from typing import NoReturn

from pydantic import ValidationError

from ...games import GameError, load_game
from ...processes.child import ChildProcess, python_command
from ...processes.sandbox import Confinement, why_unavailable
from ...protocol import Client, ConnectionLost, Refused, events, requests
from ...protocol.names import HOUSE_PREFIX
from ...protocol.passes import make_pass
from ..book.client import BookClient
from ..spec import parse_bot
from ..translating.builds import Builds
from . import review

ANALYST = f"{HOUSE_PREFIX}analyst"

_SILENCE_S = 30  # far longer than a position may take
_FAILURE_CHARACTERS = 200


def analyst_client(url: str, admin_token: str) -> Client:
    """A client that the server trusts with reviews and hints, and that plays no game."""
    return Client(url, name=ANALYST, token=make_pass(admin_token, ANALYST), bot=True, games=[])


async def analyse_matches(client: Client) -> NoReturn:
    """Review matches until cancelled. The client must be one that the server trusts."""

    async def discard_news() -> None:
        async for _ in client:
            pass

    news = asyncio.create_task(discard_news())
    try:
        while True:
            match = await client.request(requests.TakeReview(), events.TakeReview)
            with suppress(Refused, ConnectionLost):  # the server has restarted, and forgotten the match
                failure = await _analyse(client, match, may_translate=True)
                if failure is not None:  # A process may die or hang where another does not.
                    failure = await _analyse(client, match, may_translate=False)
                if failure is not None:
                    await client.request(requests.Reviewed(match=match.match, failure=failure[:_FAILURE_CHARACTERS]))
    finally:
        news.cancel()


async def _analyse(client: Client, match: events.TakeReview, may_translate: bool) -> str | None:
    """Hand in a review of each ply. Returns what went wrong, if anything."""
    try:
        game = load_game(match.game)
    except GameError as error:
        return str(error)
    confinement = None if game.file is None or why_unavailable() else Confinement(game.file.source.readable)
    builds = await asyncio.to_thread(Builds, parse_bot("search"), [game])  # reading weights would hold up house bots
    book = BookClient(client, may_store=True, learned=builds.learned)
    evaluation = book.evaluation(game.id)
    if not may_translate:
        builds.give_up()
    await builds.fetch()
    child = await ChildProcess.start(python_command(review.__name__), confinement=confinement)
    try:
        child.write(json.dumps([] if game.file is None else [game.file.source.fields()]))
        child.write(json.dumps(builds.encoded()))
        child.write(json.dumps(builds.learned.encoded()))
        child.write(match.model_dump_json())
        for _ in match.moves:
            async with asyncio.timeout(_SILENCE_S):
                step = review.ReviewStep.model_validate_json(await child.read())
            if step.book_entry is not None:
                with suppress(ValidationError, Refused):  # an import's start may be too long for the wire
                    await book.store(game.id, match.start, match.moves[: step.ply], step.book_entry)
            await client.request(
                requests.Reviewed(match=match.match, evaluation=evaluation, ply=step.ply, review=step.review)
            )
    except ValidationError:
        return review.UNFIT
    except TimeoutError:
        return f"one position took more than {_SILENCE_S} s"
    except EOFError:
        return child.complaint() or f"its process {child.fate()}"
    finally:
        await child.close()
    return None
