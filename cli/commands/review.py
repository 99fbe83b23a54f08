import asyncio
import math
from collections import Counter
from typing import Annotated

from rich.console import Console
from rich.progress import Progress
from rich.table import Table
from rich.text import Text

from ...bots.analysis.review_bot import analyse_matches
from ...bots.learned import Learned
from ...bots.spec import parse_bot
from ...games import GameError, load_game
from ...games.state import formatted
from ...games.text import counted
from ...protocol import Client, Refused, events, requests
from ...protocol.analysis import ReviewedPly
from ...records import MatchRecord
from .. import options
from ..connect import game_paths
from ..connect.archive import stored_match
from ..connect.server import open_server
from ..connect.source import Source, with_source
from ..connect.target import require_database
from ..errors import Failure
from ..runtime.event_loop import first_of, run
from ..terminal.output import note, plain, print_json, score_text, warn_if_interpreted
from ..terminal.tables import new_table
from ..terminal.verdicts import mark_and_style, verdict_text
from ..weights import check_weights

_POLL_S = 0.2


@with_source
def command(
    source: Source,
    match: options.StoredMatch,
    game: Annotated[str | None, options.flag("--game", "FILE", "The rules, for a user's game.")] = None,
    json: options.Json = False,
) -> None:
    """Analyse a finished match: the score after each move, the mistakes, and what was better. It is stored."""
    options.read_games([game] if game else [])
    require_database(source.target)
    record, plies = run(_review(source, options.read_match_id(match)))
    if json:
        rows = [{"move": move, **ply.model_dump()} for move, ply in zip(record.moves, plies, strict=True)]
        totals = {"seats": [_totals(plies, seat) for seat in range(len(record.players))]} if _has_chance(plies) else {}
        return print_json({"match": record.match, "plies": rows, **totals})
    _show(record, plies)


async def _review(source: Source, match: str) -> tuple[MatchRecord, list[ReviewedPly]]:
    try:
        record = await stored_match(source, match)
        game_paths.recall_for(record)
        weights = _digest_of_weights(record)
        async with open_server(source.target, None, source.admin_token) as handle, source.sign_in(handle) as client:
            plies = await _await_review(client, match, own_analyst=False)
            again = plies is not None and handle.admin_token is not None and weights not in (None, plies[0].weights)
            if again:
                note("The stored review was made without these weights, so the match is analysed again.")
                plies = await _await_review(client, match, own_analyst=False, again=True)
            if plies is None:
                if handle.admin_token is None:
                    raise Failure("this server runs no house bots to analyse; its organiser can, with --admin-token")
                warn_if_interpreted()
                async with handle.connect() as analyst:
                    reviewing = _await_review(client, match, own_analyst=True, again=again)
                    plies = await first_of(reviewing, analyse_matches(analyst))
    except Refused as refusal:
        raise Failure(f"{match}: {refusal}") from None
    assert plies is not None
    return record, plies


def _digest_of_weights(record: MatchRecord) -> str | None:
    """Of those that a review would use now."""
    try:
        game, spec = load_game(record.game), parse_bot("search")
    except GameError:
        return None
    check_weights(spec, game)
    return Learned.read(spec, [game]).digest(game.id) if game.rules_version == record.rules_version else None


async def _await_review(client: Client, match: str, own_analyst: bool, again: bool = False) -> list[ReviewedPly] | None:
    """Wait for the review. Returns None if the server has no analyst, unless our own is about to arrive."""
    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as progress:
        task, start = progress.add_task("Waiting for the analyst", total=None), True
        while True:
            answer = await client.request(
                requests.Review(match=match, start=start, again=again and start), events.Review
            )
            if answer.plies is not None:
                return answer.plies
            if answer.status == "no_analyst" and not own_analyst:
                return None
            if answer.status == "failed":
                raise Failure(f"{match} could not be analysed: {answer.detail}")
            if answer.status == "running":
                progress.update(task, description="Analysing", completed=answer.done, total=answer.total)
            start = answer.status in ("none", "no_analyst")
            await asyncio.sleep(_POLL_S)


def _has_chance(plies: list[ReviewedPly]) -> bool:
    return plies[0].luck is not None or plies[0].loss is not None


def _totals(plies: list[ReviewedPly], seat: int) -> dict[str, float]:
    own = [ply for ply in plies if ply.seat == seat]
    return {"luck": math.fsum(ply.luck or 0 for ply in own), "loss": math.fsum(ply.loss or 0 for ply in own)}


def _show(record: MatchRecord, plies: list[ReviewedPly]) -> None:
    written = _written(record)
    console = Console(highlight=False)
    if _has_chance(plies):
        table, legend = _chance_table, ["Each score is the expected utility for the player who moved or rolled."]
    else:
        table, legend = _table, ["Each score is for the player who moved."]
    if plies[0].win_chance is not None:
        legend.append("Wins is that player's chance of winning, by the learned weights. A draw counts as half.")
    console.print(table(record, plies, written), *legend, "", sep="\n")
    for seat, name in enumerate(record.players):
        console.print(Text(plain(f"{name}: {_summary(plies, seat)}")))


def _written(record: MatchRecord) -> list[str]:
    try:
        states = load_game(record.game).replay(record.start, record.moves)
    except GameError:
        return list(record.moves)
    return [formatted(state, move) for state, move in zip(states, record.moves, strict=False)]


def _table(record: MatchRecord, plies: list[ReviewedPly], written: list[str]) -> Table:
    notes: dict[int, str] = {}
    table = new_table(">Ply", "Player", "Move", ">Score", *_wins_heading(plies), "")
    for number, (move, ply) in enumerate(zip(written, plies, strict=True), 1):
        mark, style = mark_and_style(ply)
        words = "" if notes.get(ply.seat) == ply.note else ply.note  # a forced win is news only once
        notes[ply.seat] = ply.note
        best, played = (score_text(vars(each), len(record.players)) for each in (ply.best, ply.played))
        if ply.verdict:
            words = f"{verdict_text(ply)} ({best}: {' '.join(ply.written)})"
        cells = (record.players[ply.seat], move + mark, played, *_wins_cell(ply), words)
        table.add_row(str(number), *(Text(plain(cell), style) for cell in cells))
    return table


def _chance_table(record: MatchRecord, plies: list[ReviewedPly], written: list[str]) -> Table:
    places = _decimal_places(plies)
    table = new_table(">Ply", "Player", "Move", ">Score", *_wins_heading(plies), ">Luck", ">Loss", "")
    for number, (move, ply) in enumerate(zip(written, plies, strict=True), 1):
        mark, style = mark_and_style(ply)
        cells = (
            record.players[ply.seat],
            move + mark if ply.luck is None else f"rolled {move}",
            f"{ply.played.score:+z.{places}f}",
            *_wins_cell(ply),
            "" if ply.luck is None else f"{ply.luck:+z.{places}f}",
            f"{ply.loss:.{places}f}" if ply.loss else "",
            verdict_text(ply),
        )
        table.add_row(str(number), *(Text(plain(cell), style) for cell in cells))
    return table


def _wins_heading(plies: list[ReviewedPly]) -> list[str]:
    return [] if plies[0].win_chance is None else [">Wins"]


def _wins_cell(ply: ReviewedPly) -> list[str]:
    return [] if ply.win_chance is None else [f"{ply.win_chance:.0%}"]


def _decimal_places(plies: list[ReviewedPly]) -> int:
    """Enough for four digits of the largest score, since utilities come in any unit."""
    largest = max(abs(each.score) for ply in plies for each in (ply.played, ply.best)) or 1
    return max(0, 3 - math.floor(math.log10(largest)))


def _summary(plies: list[ReviewedPly], seat: int) -> str:
    found = Counter(ply.verdict for ply in plies if ply.seat == seat)
    counts = (
        counted(found["inaccuracy"], "inaccuracy", "inaccuracies"),
        counted(found["mistake"], "mistake"),
        counted(found["blunder"], "blunder"),
    )
    if not _has_chance(plies):
        return ", ".join(counts)
    totals, places = _totals(plies, seat), _decimal_places(plies)
    return f"{', '.join(counts)}; luck {totals['luck']:+z.{places}f}, loss by play {totals['loss']:.{places}f}"
