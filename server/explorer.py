"""What the archive knows about a position: its statistics, and the stored search."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from typing import Any

from ..games import Game, State
from ..games.digests import digest_of
from ..protocol import events, requests
from ..protocol.errors import Refused
from ..protocol.findings import Finding
from ..storage import rows
from ..storage.archive import Archive
from ..storage.journal import Journal
from .shelf import states_along


async def explore(
    archive: Archive, game: Game, request: requests.Explore, catch_up: Callable[[], Awaitable[bool]]
) -> events.Explore:
    """`catch_up` has the finished matches counted, and says whether that was done."""
    state = states_along(game, request.start, request.moves)[-1]
    complete = not await archive.is_behind(game) or await catch_up()
    digest = digest_of(game, state)
    found, stored = await archive.position(digest, game.seats), await archive.finding(digest, None)
    legal = set(state.moves())
    played = sorted(found.moves.items(), key=lambda item: (-item[1].games, item[0]))
    return events.Explore(
        **vars(found.total),
        move_orders=found.move_orders,
        moves=[
            {"move": move, "written": state.format_move(move) if move in legal else move, **vars(tally)}
            for move, tally in played
        ],
        search=stored and _shown(state, *stored),
        complete=complete,
    )


def _shown(state: State, evaluation: str, finding: rows.Finding) -> dict[str, Any]:
    written = []
    for move in finding.pv:
        if move not in state.moves():
            break
        written.append(state.format_move(move))
        state = state.play(move)
    shown = finding._asdict() | {"evaluation": evaluation, "written": written}
    del shown["branches"]
    return shown


async def look_up(archive: Archive, game: Game, request: requests.Book) -> events.Book:
    state = states_along(game, request.start, request.moves)[-1]
    stored = await archive.finding(digest_of(game, state), request.evaluation)
    return events.Book(finding=stored and Finding(**stored[1]._asdict()))


async def remember(journal: Journal, game: Game, request: requests.Remember) -> None:
    state = states_along(game, request.start, request.moves)[-1]
    if request.finding.move not in state.moves():
        raise Refused("illegal_move", str(state.illegal(request.finding.move)))
    await journal.keep_finding(digest_of(game, state), request.evaluation, rows.Finding(**vars(request.finding)))
