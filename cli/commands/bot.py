"""plyhall bot"""

from __future__ import annotations

import logging
import time
from contextlib import suppress
from typing import Annotated, Any

import typer

from ...bots.hosting.host import connect_bot, make_crew, offers_of
from ...bots.hosting.pool import WorkerPool
from ...bots.spec import BotSpec
from ...games import Game, builtin_names
from ...games.catalog import id_or_name
from .. import options
from ..connect.server import require_game
from ..connect.target import read_url
from ..connect.tokens import Tokens
from ..runtime.event_loop import run
from ..runtime.supervisor import READY
from ..terminal.output import note, show_log, warn_if_interpreted

_ECHO_BYTES_A_SECOND = 16_384


def command(
    bot: Annotated[str, typer.Argument(metavar="BOT", help=options.BOT_HELP)],
    server: Annotated[
        str, typer.Option(envvar="PLYHALL_SERVER", metavar="URL", help="The server's ws:// or http:// address.")
    ] = "ws://127.0.0.1:8765",
    name: Annotated[
        str | None, typer.Option("--name", envvar="PLYHALL_NAME", metavar="NAME", help="By default the bot's own.")
    ] = None,
    token: options.Token = None,
    game: Annotated[
        list[str] | None, typer.Option("--game", metavar="GAME", help="Play only these. A user's game needs its file.")
    ] = None,
    capacity: Annotated[
        int, typer.Option(envvar="PLYHALL_CAPACITY", min=1, max=256, metavar="N", help="Matches at once.")
    ] = 1,
    ladder: Annotated[str | None, typer.Option(metavar="NAME", help="Play in this ladder, and nowhere else.")] = None,
    engine_log: options.EngineLog = None,
    supervised: Annotated[bool, typer.Option(hidden=True)] = False,
) -> None:
    """Connect a bot to a server. It accepts challenges, and reconnects by itself, until Ctrl-C."""
    spec = options.read_bot(bot)
    games = options.read_games(game)
    for each in games:
        options.read_bot(bot, each)
    hello = {
        "name": options.bot_name(spec) if name is None else options.read_name(name, "--name"),
        "token": options.read_token(token, "--token"),
        "games": [id_or_name(each.id, text) for each, text in zip(games, game or [], strict=True)]
        or [*builtin_names()],
        "capacity": capacity,
        "ladder": ladder and options.read_name(ladder, "--ladder"),
    }
    url = read_url(server)
    pool = make_crew(
        spec,
        capacity,
        None if supervised else _Echo(),
        options.check_engine_log(engine_log),
        may_be_broken=supervised and spec.kind == "file",
    )
    show_log(logging.ERROR if supervised else logging.INFO)
    if spec.kind in ("search", "file") and not supervised:
        warn_if_interpreted()
    with suppress(KeyboardInterrupt):
        run(_host(spec, pool, games, url, hello, supervised), supervised=supervised)


async def _host(
    spec: BotSpec, pool: WorkerPool, games: list[Game], url: str, hello: dict[str, Any], supervised: bool
) -> None:
    tokens, name, ladder = Tokens(url), hello["name"], hello["ladder"]
    hello["token"] = hello["token"] or tokens.get_or_make(name)
    async with connect_bot(spec, pool, url, **hello) as host:
        host.require_rules(games)
        for each in games:
            if each.file and not offers_of(each, host.client.welcome, any_options=True):
                require_game(host.client, each)
        if supervised:
            print(READY, host.version, flush=True)
        else:
            tokens.save(name, hello["token"])
            print(
                f"{name} is connected to {url}, and waits for {f'matches in {ladder}' if ladder else 'challenges'}.",
                flush=True,
            )
            others = {each.game.partition(",")[0] for each in host.client.welcome.games} - {*builtin_names()}
            for other in sorted(others) if not games else ():
                note(f"To play {other}, it needs a copy of the rules: --game {other}.py")
        await host.run(games=games)


class _Echo:
    """Shows what a bot prints, but not so much that a slow terminal would hold up its moves."""

    def __init__(self) -> None:
        self._second = 0
        self._room = 0

    def __call__(self, data: bytes) -> None:
        if self._second != int(time.monotonic()):
            self._second, self._room = int(time.monotonic()), _ECHO_BYTES_A_SECOND
        if self._room > 0:
            cut = "\n[output cut]\n" if len(data) >= self._room else ""
            note(data[: self._room].decode(errors="replace") + cut, end="")
        self._room -= len(data)
