"""What the archive knows about a position: its statistics, and the stored search."""

from collections.abc import Awaitable, Callable, Sequence
from typing import cast

from ...games import Game, State
from ...games.contract import is_legal, played
from ...games.digests import digest_of
from ...protocol import events, requests
from ...protocol.analysis import BookEntry
from ...protocol.errors import Refused
from ...protocol.maps.archive import ExploredMove, StoredSearch
from ...storage.background import in_background
from ...storage.read.archive import Archive
from ...storage.read.positions import PositionStatistics
from ...storage.rows import Document
from ...storage.write.journal import Journal
from ..play.hosted_games import follow


async def explore(
    archive: Archive,
    game: Game,
    request: requests.Explore,
    catch_up: Callable[[], Awaitable[bool]],
    with_search: bool = True,
    contested: Sequence[State] = (),
) -> events.Explore:
    """Answer `explore`. `catch_up` has the finished matches counted, and says whether that was done.

    The stored search is kept back in a `contested` position, and one move on from it.
    """
    state, digest, is_contested = await in_background(_locate, game, request, contested)
    complete = not await archive.is_behind(game) or await catch_up()
    found = await archive.position(digest, game.seats)
    stored = await archive.book_entry(digest, None) if with_search and not is_contested else None
    return await in_background(_explored, game, state, found, stored, complete)


def _locate(game: Game, request: requests.PositionRequest, contested: Sequence[State]) -> tuple[State, bytes, bool]:
    """Return the state that a request names, its digest, and whether it or the state before it is contested."""
    reached = follow(game, request.start, request.moves)
    near = [reached.state, reached.last[0]] if reached.last else [reached.state]
    with game.guard():
        keys = {each.key() for each in near} if contested else set()
        return reached.state, digest_of(game, reached.state), any(each.key() in keys for each in contested)


def _explored(
    game: Game, state: State, found: PositionStatistics, entry: Document | None, complete: bool
) -> events.Explore:
    moves = []
    with game.guard():
        for move, counts in sorted(found.moves.items(), key=lambda item: (-item[1].games, item[0])):
            written = state.format_move(move) if is_legal(state, move) else move
            moves.append(cast(ExploredMove, {"move": move, "written": written, **vars(counts)}))
        search = None if entry is None else _shown(state, entry)
    orders = found.move_orders
    return events.Explore(**vars(found.total), move_orders=orders, moves=moves, search=search, complete=complete)


def _shown(state: State, entry: Document) -> StoredSearch:
    """Give a book entry without its tree, and with its best line as people write it."""
    search = cast(StoredSearch, {name: value for name, value in entry.items() if name != "branches"})
    search["written"] = []
    for move in search["pv"]:
        if not is_legal(state, move):
            break
        search["written"].append(state.format_move(move))
        state = played(state, move)
    return search


async def look_up(archive: Archive, game: Game, request: requests.Book, contested: Sequence[State]) -> events.Book:
    _, digest, is_contested = await in_background(_locate, game, request, contested)
    stored = None if is_contested else await archive.book_entry(digest, request.evaluation)
    return events.Book(finding=None if stored is None else BookEntry.model_validate(stored))


async def remember(journal: Journal, game: Game, request: requests.Remember) -> None:
    state, digest, _ = await in_background(_locate, game, request, ())
    if not is_legal(state, request.finding.move):
        raise Refused("illegal_move", str(state.illegal(request.finding.move)))
    await journal.keep_book_entry(digest, request.evaluation, request.finding.model_dump())
