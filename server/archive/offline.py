"""Answers requests about the archive straight from a database, for a command that has no server to ask."""

import asyncio
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass

from ...games import Game, load_game
from ...protocol import events, requests
from ...storage.database import open_reader, readable
from ...storage.errors import StorageError
from ...storage.location import Location
from ...storage.read.archive import Archive
from ...storage.sqlite.backup import writable
from ...storage.statistics.counting import catch_up
from ...storage.write.side_writer import open_side_writer
from ..ladders.reports import read_report
from . import positions, queries
from .leaderboards import rank
from .review_queue import stored_review

_POLL_S = 0.01
_SLOW_S = 2


@dataclass(frozen=True)
class OfflineArchive:
    database: Location
    archive: Archive
    on_slow_count: Callable[[], None]

    async def answer(self, request: requests.Request) -> events.Event:
        """Answer as a server would. It has no running ladders, and itself counts the matches that are new."""
        match request:
            case requests.Explore():
                return await self._explore(request)
            case requests.Review():
                unanalysed = events.Review(match=request.match, status="no_analyst", done=0, total=0)
                return await stored_review(self.archive, request.match) or unanalysed
            case requests.Ladder():
                return (await self.archive.read(read_report, request.name)).whole()
            case requests.Leaderboard():
                return rank(request.game, await self.archive.rated_meetings(request.game))
        assert isinstance(request, queries.Query), f"only a server can answer {type(request).__name__}"
        return await queries.answer(self.archive, request)

    async def _explore(self, request: requests.Explore) -> events.Explore:
        game, database, archive = load_game(request.game), self.database, self.archive
        with ExitStack() as stack:
            if await archive.is_behind(game):
                database = stack.enter_context(writable(database))
                archive = Archive(stack.enter_context(open_reader(database)))
            return await positions.explore(archive, game, request, lambda: self._count(database, game))

    async def _count(self, database: Location, game: Game) -> bool:
        """Bring the game's position statistics up to date, and return whether that could be done."""
        counted = threading.Event()

        def count() -> None:
            with suppress(StorageError):
                with open_side_writer(database) as writer:
                    catch_up(writer, game_id=game.id)
                counted.set()

        thread = threading.Thread(target=count, daemon=True)  # so that Ctrl-C need not wait for it
        thread.start()
        notice = asyncio.get_running_loop().call_later(_SLOW_S, self.on_slow_count)
        while thread.is_alive():
            await asyncio.sleep(_POLL_S)
        notice.cancel()
        return counted.is_set()


@contextmanager
def open_offline(location: Location, on_slow_count: Callable[[], None]) -> Iterator[OfflineArchive]:
    """Open a database for reading. `on_slow_count` is called if `explore` has to count new matches for long."""
    with readable(location) as database, open_reader(database) as engine:
        yield OfflineArchive(database, Archive(engine), on_slow_count)
