from typing import Annotated

from ...games import BrokenGame, GameError, State, UnknownGame, load_game
from ...games.errors import rules_notice
from ...games.state import formatted
from ...protocol import Refused, events, requests
from ...protocol.analysis import ReviewedPly
from ...records import MatchRecord
from .. import options
from ..connect import game_paths
from ..connect.archive import ask_once, stored_match
from ..connect.source import Source, with_source
from ..errors import Failure
from ..runtime.event_loop import run
from ..terminal.board import board_text
from ..terminal.output import print_json
from ..terminal.replay_screen import show_match


@with_source
def command(
    source: Source,
    match: options.StoredMatch,
    game: Annotated[str | None, options.flag("--game", "FILE.py", "A user's game, if its file has moved.")] = None,
    json: options.Json = False,
) -> None:
    """Step through a stored match and its review with the arrow keys. Outside a terminal, print all of it."""
    record = run(_fetch(source, options.read_match_id(match)))
    if json:
        return print_json(record.model_dump())
    if game is not None:
        options.read_remote_game(game)
    states, notice = _states(record, recall=game is None)
    show_match(record, states, notice, run(_review(source, record.match)))


async def _fetch(source: Source, match: str) -> MatchRecord:
    try:
        return await stored_match(source, match)
    except Refused as refusal:
        raise Failure(f"{match}: {refusal}; `{source.command_line('matches')}` lists the stored ones") from None


async def _review(source: Source, match: str) -> list[ReviewedPly]:
    """Return the match's stored review, which is empty if it has none."""
    try:
        return (await ask_once(source, requests.Review(match=match), events.Review)).plies or []
    except Refused:  # it is running, or cannot be analysed
        return []


def _states(record: MatchRecord, recall: bool) -> tuple[list[State] | None, str]:
    """Return the match's states, or None if the rules at hand cannot show it, and any notice about those rules."""
    name, game = record.game.partition(",")[0], None
    try:
        if recall:
            game_paths.recall(name, record.rules_version)
        game = load_game(record.game)
        if game.seats != len(record.players):
            raise GameError(f"it now has {game.seats} seats")
        states = game.replay(record.start, record.moves)
        if game.file:
            with game.guard():
                _try_drawing(states, record.moves)
    except BrokenGame as fault:
        same = game is not None and game.rules_version == record.rules_version
        return None, f"Only the moves are shown, since {fault}." if same else f"{rules_notice(name, fault)} ({fault})"
    except GameError as error:
        advice = f" If you have the file, add --game {name}.py." if isinstance(error, UnknownGame) else ""
        return None, rules_notice(name, error) + advice
    return states, "" if game.rules_version == record.rules_version else rules_notice(name)


def _try_drawing(states: list[State], moves: list[str]) -> None:
    """Call all of a user's code that the screen will, so that a fault in it comes before anything is shown."""
    for state in states:
        board_text(state)
    for state, move in zip(states, moves, strict=False):
        formatted(state, move)
    states[-1].seat_name(0)
