"""plyhall play"""

from __future__ import annotations

import asyncio
import logging
import shlex
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import typer

from ...bots.hosting.host import Host, connect_bot, make_crew
from ...bots.house import DEFAULT_OPPONENTS, HOUSE_BOTS
from ...bots.spec import BotSpec, looks_like_bot
from ...games import Game
from ...games.contract import is_over
from ...protocol import Client, Disconnected, Refused, events, requests
from ...protocol.names import name_key
from ...protocol.passes import make_pass
from .. import options
from ..connect.server import ServerHandle, open_server, require_game
from ..connect.source import Source, with_source
from ..errors import Failure, WrongUsage
from ..play.screen import play_match
from ..runtime.event_loop import first_of, run
from ..terminal.output import note, plain, show_log, warn_if_interpreted


@dataclass(frozen=True)
class Wish:
    game: Game
    challenge: requests.Challenge
    waits: bool  # for whoever comes, in place of the challenge
    local: dict[str, BotSpec]  # the opponents that this command starts, by name
    engine_log: Path | None


@with_source
def command(
    source: Source,
    game: options.GameArgument,
    against: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME-or-BOT",
            help=f"A player who is online, house-1 to house-5, or a bot to start.  [default: {DEFAULT_OPPONENTS[0]}]",
        ),
    ] = None,
    wait: Annotated[bool, typer.Option("--wait", help="Play whoever challenges you, or also waits.")] = False,
    seat: Annotated[int, typer.Option(min=0, metavar="N", help="Your seat; 0 moves first.")] = 0,
    move_time: options.MoveTime = None,
    clock: options.Clock = None,
    position: options.Position = None,
    engine_log: options.EngineLog = None,
) -> None:
    """Play a match in the terminal. Type a move, or `moves`, `draw` or `resign`. Leaving resigns."""
    rules = options.read_game(game)
    setup = options.read_position(rules, position)
    if is_over(setup.state):
        raise WrongUsage("--position: the game is already over there")
    if seat >= rules.seats:
        raise WrongUsage(f"--seat is from 0 to {rules.seats - 1}")
    if wait and (against or position):
        raise WrongUsage("--wait takes whatever match comes, so it goes with neither --against nor --position")
    others = rules.seats - 1
    against = [] if wait else against or DEFAULT_OPPONENTS[:others]
    if not wait and len(against) != others:
        if others == 0:
            raise WrongUsage(f"{rules.id} is played alone, so it takes no --against")
        raise WrongUsage(f"{rules.id} has {rules.seats} seats, so it needs --against {others} time(s)")

    specs = {index: options.read_bot(text, rules) for index, text in enumerate(against) if looks_like_bot(text)}
    for spec in specs.values():
        if why := spec.unsuited(rules.id, setup.start):
            raise WrongUsage(f"--position: {why}")
    local = options.name_bots(list(specs.values()))
    names = dict(zip(specs, local, strict=True))
    challenge = requests.Challenge(
        game=rules.id,
        time=options.read_time(move_time, clock),
        opponents=[names.get(index, plain(text.strip())[:200]) for index, text in enumerate(against)],
        seat=seat,
        start=setup.start,
        moves=list(setup.moves),
    )
    wish = Wish(rules, challenge, wait, local, options.check_engine_log(engine_log))
    show_log(logging.ERROR)
    run(_play(source, wish))


async def _play(source: Source, wish: Wish) -> None:
    async with (
        open_server(source.target, wish.game, source.admin_token) as handle,
        source.sign_in(handle) as client,
        AsyncExitStack() as stack,
    ):
        require_game(client, wish.game)
        hosts = [await _start_bot(stack, handle, wish, spec, name) for name, spec in wish.local.items()]
        wanted = {name_key(name or "") for name in wish.challenge.opponents}
        state = _unfinished(client, wish.challenge)
        # A server that `play` has started for itself has no house bots.
        if handle.temporary:
            hosts += [await _start_bot(stack, handle, wish, HOUSE_BOTS[name], name) for name in wanted & {*HOUSE_BOTS}]
        await first_of(
            _sit_down(source, client, wish, hosts, state), *(host.run(take_challenges=False) for host in hosts)
        )


def _unfinished(client: Client, wish: requests.Challenge) -> events.State | None:
    """A match such as this command would start, which a crash or a lost link left running."""
    for state in client.welcome.matches:
        others = [name_key(name) for seat, name in enumerate(state.players) if seat != state.seat]
        if wish.opponents:
            same_players = state.seat == wish.seat and others == [name_key(name or "") for name in wish.opponents]
        else:
            same_players = not HOUSE_BOTS.keys() & others
        position = (state.start, state.moves[: len(wish.moves)])
        if same_players and (state.game, state.time, *position) == (wish.game, wish.time, wish.start, wish.moves):
            return state
    return None


async def _start_bot(stack: AsyncExitStack, handle: ServerHandle, wish: Wish, spec: BotSpec, name: str) -> Host:
    if spec.kind in ("search", "file"):
        warn_if_interpreted()
    token = make_pass(handle.admin_token or "", name) if name in HOUSE_BOTS else handle.tokens.get_or_make(name)
    pool = make_crew(spec, 1, engine_log=wish.engine_log)
    try:
        return await stack.enter_async_context(
            connect_bot(spec, pool, handle.url, name=name, token=token, capacity=100, admin_token=handle.admin_token)
        )
    except Refused as refusal:
        if refusal.cause == "closed":
            raise Failure(
                f"this server is closed, and {name} is not on its roster. "
                "Play a house bot there, or leave out --server to play this one on your own computer"
            ) from None
        raise Failure(f"{refusal}, as in --against {spec.text},name=NAME") from None


async def _sit_down(source: Source, client: Client, wish: Wish, hosts: list[Host], state: events.State | None) -> None:
    resumed = state is not None
    state = state or await _find_match(client, wish, hosts)
    try:
        await play_match(client, wish.game, state, "Going on with your unfinished match." if resumed else "")
    finally:
        if not resumed:  # or it may be open in another terminal too
            with suppress(Refused, ConnectionError, TimeoutError):
                async with asyncio.timeout(2):
                    await client.request(requests.Resign(match=state.match))
                    note("\nYou left, so you resigned.")
        await _show_traceback(client, state.match)
        note(f"To see it again: {source.command_line('replay', state.match)}")


async def _show_traceback(client: Client, match: str) -> None:
    """Of a fault in the game's own code. The server gives it only to its organiser."""
    with suppress(Refused, ConnectionError, TimeoutError):
        async with asyncio.timeout(2):
            if (await client.request(requests.Record(match=match), events.Record)).record["reason"] == "aborted":
                note((await client.request(requests.Log(match=match), events.Log)).log, end="")


async def _find_match(client: Client, wish: Wish, hosts: list[Host]) -> events.State:
    challenge, mine = wish.challenge, None
    earlier = {state.match for state in client.welcome.matches}
    if not wish.waits:
        try:
            mine = (await client.request(challenge, events.Ok)).challenge or ""
        except Refused as refusal:
            raise Failure(f"{refusal}. {_advice(refusal, wish)}".strip()) from None
        for host in hosts:
            with suppress(Refused):  # a `plyhall bot` of the same name may have been quicker
                await host.client.request(requests.Accept(challenge=mine))
    else:
        await client.request(requests.Seek(game=challenge.game, time=challenge.time))
        how = ["--against", client.welcome.name] if wish.game.seats == 2 else ["--wait"]
        friend = ["plyhall", "play", _typed(wish.game), *how, "--server", client.url]
        note(f"Waiting. A friend can run: {shlex.join(friend)}")
    while True:
        match await anext(client):
            case events.State() as state if state.match not in earlier and state.game == wish.game.id:
                await client.request(requests.Cancel())
                return state
            case events.Declined() as declined if declined.challenge == mine:
                raise Failure("the challenge was declined")
            case events.Challenged() as offer if mine is None and offer.game == wish.game.id:
                with suppress(Refused):
                    await client.request(requests.Accept(challenge=offer.challenge))
            case Disconnected():
                raise Failure("the link to the server broke before the match began")


def _advice(refusal: Refused, wish: Wish) -> str:
    if refusal.cause == "same_player":
        return "Two who share a computer each need a --name"
    if refusal.cause == "offline":
        return f"A friend must first run `plyhall play {_typed(wish.game)} --wait`; `--against search` starts a bot"
    return ""


def _typed(game: Game) -> str:
    """As someone with a copy of its file would give it."""
    return game.id if game.path is None else game.path.name + game.id.removeprefix(game.name)
