"""Hosts the games that organisers upload, and makes a bundle of any user's game for the workers."""

import asyncio
import io
import logging
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from ...games import BrokenGame, Game, GameError, load_game
from ...games.catalog import add_source, undone_on_failure
from ...games.remote.game import RemoteFile
from ...games.text import decode_text
from ...games.user.source import Source, holds_a_game
from ...processes.sandbox import why_unavailable
from ...protocol import events
from ...protocol.errors import Refused
from ...records.submissions.bundles import digest_of, files_of
from ...records.submissions.zips import ONE_BOT, unpack
from ...storage.background import in_background
from ...storage.read.archive import Archive
from ...storage.rows import StoredGame
from ...storage.write.journal import Journal
from ..play.hosted_games import HostedGames
from .bundles import Bundles, make_bundle

log = logging.getLogger(__name__)


class UploadedGames:
    """The rules of a game that was named with `--game` cannot be replaced by an upload."""

    def __init__(self, archive: Archive, journal: Journal, bundles: Bundles, hosted: HostedGames) -> None:
        self.changed = asyncio.Event()  # for whoever runs the house bots to clear
        self._archive = archive
        self._journal = journal
        self._bundles = bundles
        self._hosted = hosted
        self._named = {game.name.casefold(): game.file.source for game in hosted.from_files() if game.file}
        self._stored: dict[str, StoredGame] = {}
        self._folder: TemporaryDirectory[str] | None = None

    def close(self) -> None:
        if self._folder is not None:
            self._folder.cleanup()

    async def recover(self) -> None:
        """Host the stored games. One that no longer loads holds up no other."""
        for stored in await self._archive.uploaded_games():
            try:
                source = await in_background(self._unpack, await self._archive.bundle(stored.files), stored.path)
                await self._host(source, stored)
            except Refused as refusal:
                log.warning("The uploaded game %s is not hosted: %s", stored.key, refusal)

    async def add(self, bundle: bytes, path: str | None, options: str, in_use: Mapping[str, str]) -> Game:
        """Host a game, and store it. `in_use` names a ladder for each game that must not change. Raises `Refused`."""
        path = await in_background(_game_file, bundle, path)
        source = await in_background(self._unpack, bundle, path)
        key, hosted = source.name.casefold(), self._hosted.named(source.name)
        if hosted and hosted[0].file and hosted[0].rules_version != source.digest and (ladder := in_use.get(key)):
            raise Refused("busy", f"the ladder {ladder} is playing other rules of {source.name}; rename the new file")
        stored = StoredGame(key, digest_of(bundle), path, [options])
        if key in self._stored and hosted[0].rules_version == source.digest:
            stored = replace(stored, options=list(dict.fromkeys([*self._stored[key].options, options])))
        await self._host(source, stored)
        await self._bundles.store(bundle)
        await self._journal.keep_game(stored)
        return await in_background(load_game, f"{source.name},{options}")

    async def _host(self, source: Source, stored: StoredGame) -> None:
        named = self._named.get(stored.key)
        if named is not None and named.digest != source.digest:
            raise Refused("busy", f"the server was started with other rules of {source.name}; rename the new file")
        if named is None and (why := why_unavailable()):
            raise Refused("busy", f"an uploaded game could not be confined, since {why}; start the server with --game")
        games = await in_background(_load, named or source, stored.options)
        self._hosted.add([*(self._hosted.named(source.name) if named else []), *games])
        self._stored[stored.key] = stored
        self.changed.set()

    def _unpack(self, bundle: bytes, path: str) -> Source:
        self._folder = self._folder or TemporaryDirectory(prefix="plyhall-games-")
        folder = Path(self._folder.name, digest_of(bundle))
        if not folder.exists():
            unpack(io.BytesIO(bundle), folder, ONE_BOT)
        with _refusing(folder):
            return Source.read(folder / path)

    async def program_of(self, game: Game) -> events.Program:
        """Say how a worker is to get a hosted game. Learned weights that lie beside its file go with it."""
        if game.file is None:
            return events.Program(text=game.id)
        source = game.file.source
        async with self._bundles.in_memory:
            digest = await self._bundles.store(await make_bundle(await in_background(_files_of, source)))
        return events.Program(text=source.path.name + game.id.removeprefix(game.name), files=digest)


def _game_file(bundle: bytes, given: str | None) -> str:
    scripts = {path: data for path, data in files_of(bundle).items() if path.lower().endswith(".py")}
    if given is not None or len(scripts) == 1:
        found = [path for path in scripts if given in (None, path)]
    else:
        found = [path for path, data in scripts.items() if holds_a_game(decode_text(data))]
    if len(found) > 1:
        raise Refused("bad_message", f"each of {', '.join(found)} has a game; upload one at a time")
    if not found:
        raise Refused("bad_message", "the upload has no Python file with a subclass of State")
    return found[0]


def _load(source: Source, options: Sequence[str]) -> list[Game]:
    with _refusing(source.path.parent), undone_on_failure(source.name):
        add_source(source, RemoteFile)
        games = [load_game(f"{source.name},{each}") for each in options]
        for game in games:
            _ = game.has_rivals
    return games


@contextmanager
def _refusing(folder: Path) -> Iterator[None]:
    """The folder in which the server has put the files means nothing to whoever uploaded them."""
    try:
        yield
    except GameError as error:
        trace = error.traceback if isinstance(error, BrokenGame) else ""
        raise Refused("bad_message", f"{error}\n{trace}".replace(f"{folder}{os.sep}", "").rstrip()) from None


def _files_of(source: Source) -> dict[str, bytes]:
    """The texts are those that the server read, since the files may have changed in the meantime."""
    others = [each for each in (*source.data, source.path.with_suffix(".weights")) if each.is_file()]
    files = {path: text.encode() for path, text in source.texts.items()} | {each: each.read_bytes() for each in others}
    return {path.relative_to(source.path.parent).as_posix(): data for path, data in files.items()}
