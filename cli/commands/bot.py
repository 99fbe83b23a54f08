import logging
import time
from contextlib import suppress
from typing import Annotated

import typer

from ...bots.hosting.host import Host, connect_bot, offers_of
from ...bots.hosting.pool import ThinkerPool
from ...bots.hosting.single_use_pool import SingleUsePool
from ...bots.spec import SEARCHES
from ...bots.translating.builds import Builds
from ...games import Game, builtin_names
from ...games.catalog import id_or_name
from ...processes.parent import Parent
from ...protocol import requests
from .. import options
from ..connect.server import require_game
from ..connect.target import read_url
from ..connect.tokens import Tokens
from ..connect.tournaments import final_report, read_tournament_id
from ..errors import WrongUsage
from ..options import flag, setting
from ..runtime.event_loop import alongside, run
from ..terminal.output import note, show_log, warn_if_interpreted
from ..terminal.tournament_tables import print_tournament
from ..unconfined import note_if_unconfined

_ECHO_CHARACTERS_A_SECOND = 16_384


def command(
    bot: Annotated[str, typer.Argument(metavar="BOT", help=options.BOT_HELP)],
    server: Annotated[
        str, setting("--server", "URL", "The server's ws:// or http:// address.")
    ] = "ws://127.0.0.1:8765",
    name: Annotated[str | None, setting("--name", "NAME", "By default the bot's own.")] = None,
    token: options.Token = None,
    game: Annotated[list[str] | None, flag("--game", "GAME", "Play only these. A user's game needs its file.")] = None,
    capacity: Annotated[int, setting("--capacity", "N", "Matches at once.", min=1, max=256)] = 1,
    ladder: Annotated[str | None, flag("--ladder", "NAME", "Play in this ladder, and nowhere else.")] = None,
    tournament: Annotated[str | None, flag("--tournament", "ID", "Enter this tournament, and play it out.")] = None,
    engine_log: options.EngineLog = None,
    supervised: Annotated[bool, typer.Option(hidden=True)] = False,
    worker: Annotated[str | None, typer.Option(hidden=True)] = None,
    known_as: Annotated[str | None, typer.Option(hidden=True)] = None,
) -> None:
    """Connect a bot to a server. It accepts challenges, and reconnects by itself, until Ctrl-C."""
    parent = Parent() if supervised else None
    spec = options.read_bot(bot)
    games = options.read_games(game)
    for each in games:
        options.read_bot(bot, each)
    if not (games or isinstance(spec.weights, bool)):
        raise WrongUsage("weights belong to one game's rules, so name its file too, with --game")
    if spec.clock and not (supervised and ladder):
        raise WrongUsage("clock= is for a bot that is given to `plyhall ladder`; here the match has the clock")
    name = options.bot_name(spec) if name is None else options.read_name(name, "--name")
    token = options.read_token(token, "--token")
    ladder = ladder and options.read_name(ladder, "--ladder")
    tournament = None if tournament is None else read_tournament_id(tournament)
    if ladder and tournament:
        raise WrongUsage("give --ladder or --tournament, not both")
    offered = [id_or_name(each.id, text) for each, text in zip(games, game or [], strict=True)] or [*builtin_names()]
    url = read_url(server)
    # The matches of a ladder's pair share their rolls, if the organiser runs its bots.
    must_forget = supervised and spec.path is not None and any(each.initial.has_chance for each in games)
    pool = (SingleUsePool if must_forget else ThinkerPool)(
        spec,
        capacity,
        builds=Builds(spec, games, any_options=not supervised),
        on_output=None if supervised else _Echo(),
        engine_log=options.check_engine_log(engine_log),
        may_be_broken=supervised and spec.kind == "file",
        grows=worker is not None,
    )
    if not supervised:
        note_if_unconfined(spec)
    show_log(logging.ERROR if supervised else logging.INFO)
    if spec.kind in (*SEARCHES, "file") and not supervised:
        warn_if_interpreted()
    tokens = Tokens(url)
    token = token or tokens.get_or_make(name)

    async def play() -> None:
        async with connect_bot(
            spec,
            pool,
            url,
            known_as,
            name=name,
            token=token,
            games=offered,
            capacity=capacity,
            ladder=ladder,
            worker=worker,
        ) as host:
            host.keeps_prints = worker is not None and not spec.has_neighbours  # it is a submission
            _require_games(host, games)
            if parent is not None:
                parent.say_ready(host.version)
            else:
                tokens.save(name, token)
                if tournament is not None:
                    return await _play_tournament(host, tournament, games)
                awaited = f"matches in {ladder}" if ladder else "challenges"
                print(f"{name} is connected to {url}, and waits for {awaited}.", flush=True)
                if not games:
                    _mention_users_games(host)
            await host.run(games=games)

    with suppress(KeyboardInterrupt):
        run(play(), parent=parent)


async def _play_tournament(host: Host, tournament: str, games: list[Game]) -> None:
    """It takes no challenges, since one could keep it from its next round."""
    await host.client.request(requests.JoinTournament(tournament=tournament))
    print(f"{host.client.welcome.name} has entered the tournament, and waits for its matches.", flush=True)
    async with alongside(host.run(take_challenges=False, games=games)):
        print_tournament(await final_report(host.client, tournament))


def _require_games(host: Host, games: list[Game]) -> None:
    host.require_rules(games)
    for game in games:
        if game.file and not offers_of(game, host.client.welcome, any_options=True):
            require_game(host.client, game)


def _mention_users_games(host: Host) -> None:
    names = {each.game.partition(",")[0] for each in host.client.welcome.games}
    for name in sorted(names - {*builtin_names()}):
        note(f"To play {name}, it needs a copy of the rules: --game {name}.py")


class _Echo:
    """Shows what a bot prints, but not so much that a slow terminal would hold up its moves."""

    def __init__(self) -> None:
        self._second = 0
        self._room = 0

    def __call__(self, text: str) -> None:
        if self._second != int(time.monotonic()):
            self._second, self._room = int(time.monotonic()), _ECHO_CHARACTERS_A_SECOND
        if self._room > 0:
            cut = "\n[output cut]\n" if len(text) >= self._room else ""
            note(text[: self._room] + cut, end="")
        self._room -= len(text)
