"""Checks that a user's game is the same in a second process, as the server and each bot have one of their own.

That process runs this module. It is sent what the first saw along some lines of play, and answers with the faults.
"""

import asyncio
import json
import os
import sys
from collections.abc import Iterator

from ...processes.child import ChildProcess, python_command
from ...processes.parent import Parent
from ..catalog import add_game
from ..contract import chances_of, open_moves, played
from ..errors import GameError
from ..game import Game
from ..keys import fields_text
from ..state import list_moves

Snapshot = tuple[list[str], str, str, str]  # of a position: its moves, its chances, its fields and its key

_PATIENCE_S = 60
_SHOWN_MOVES = 300
_CHANCE = "chance belongs in chances() or in a `seed` option, and the order of a set changes too"


def check_in_second_process(game: Game, lines: list[list[str]]) -> list[str]:
    """The first fault that is found along `lines`, if any."""
    seen = [(line, list(_snapshots(game, line))) for line in lines]
    return asyncio.run(_ask(game, json.dumps(seen)))


async def _ask(game: Game, seen: str) -> list[str]:
    # With another seed, hash() and the order of sets differ.
    seed = "2" if os.environ.get("PYTHONHASHSEED") == "1" else "1"
    child = await ChildProcess.start(python_command(__name__, game.spec), variables={"PYTHONHASHSEED": seed})
    try:
        child.write(seen)
        async with asyncio.timeout(_PATIENCE_S):
            return list(json.loads(await child.read()))
    except TimeoutError:
        return [f"in another process, the same moves had not been played after {_PATIENCE_S} s"]
    except EOFError:
        return [f"in another process it fails: {child.complaint() or f'it {child.fate()}'}"]
    finally:
        await child.close()


def _faults(game: Game, seen: list[tuple[list[str], list[Snapshot]]]) -> list[str]:
    for line, snapshots in seen:
        for ply, (first, second) in enumerate(zip(snapshots, _snapshots(game, line), strict=False)):
            if fault := _difference(first, second):
                place = f"after {list_moves(line[:ply], _SHOWN_MOVES)}" if ply else "at the start"
                return [f"{place}: {fault}"]
    return []


def _difference(first: Snapshot, second: Snapshot) -> str | None:
    """Other fields are no fault while the key is the same."""
    same_moves, same_chances, same_fields, same_key = (one == other for one, other in zip(first, second, strict=True))
    if not same_moves:
        return f"another process has other moves here; {_CHANCE}"
    if not same_chances:
        return "another process has other weights here; chances() must depend on the state alone"
    if same_key:
        return None
    if not same_fields:
        return f"another process has another state here, so its key() is unstable; {_CHANCE}"
    return (
        "key() is unstable: another process gives other bytes. Do not build it from hash(), id() or the order of a set"
    )


def _snapshots(game: Game, line: list[str]) -> Iterator[Snapshot]:
    """It stops at a move that is not legal."""
    state = game.start()
    for move in [*line, None]:
        moves = open_moves(state)
        yield sorted(moves), repr(sorted(chances_of(state).items())), fields_text(state), state.key().hex()
        if move is None or move not in moves:
            return
        state = played(state, move)


if __name__ == "__main__":
    parent = Parent()
    try:
        parent.write(json.dumps(_faults(add_game(sys.argv[1]), json.loads(parent.read()))))
    except GameError as error:
        sys.exit(str(error))
