"""Reaches the server, starts the opposing bots, finds the match, and sees it through."""

import asyncio
import shlex
from collections.abc import Coroutine
from contextlib import AsyncExitStack, suppress
from pathlib import Path
from typing import Any

from ...bots.analysis.review_bot import analyst_client
from ...bots.hosting import adviser
from ...bots.hosting.host import Host, connect_bot
from ...bots.hosting.pool import ThinkerPool
from ...bots.house import HOUSE_BOTS
from ...bots.spec import SEARCHES, BotSpec
from ...bots.translating.builds import Builds
from ...games import Game
from ...protocol import Client, Disconnected, Refused, events, requests
from ...protocol.passes import make_pass
from ..connect.server import ServerHandle, open_server, require_game
from ..connect.source import Source
from ..errors import Failure
from ..runtime.event_loop import first_of
from ..terminal.output import note, warn_if_interpreted
from ..unconfined import note_if_unconfined
from ..weights import check_weights
from .next_opponent import fitted, suggest_next
from .plan import MatchPlan
from .screen import MatchScreen

_BOT_CAPACITY = 100  # it may have unfinished matches from earlier commands
_GOODBYE_S = 2


async def play(source: Source, plan: MatchPlan, engine_log: Path | None) -> None:
    async with (
        open_server(source.target, plan.game, source.admin_token) as server,
        source.sign_in(server) as client,
        AsyncExitStack() as stack,
    ):
        require_game(client, plan.game)
        plan = await fitted(client, plan)
        bots = dict(plan.bots)
        if server.temporary:  # it has no house bots of its own
            bots |= {name: HOUSE_BOTS[name] for name in plan.opponent_keys if name in HOUSE_BOTS}
        hosts = [await _start_bot(stack, server, name, spec, plan.game, engine_log) for name, spec in bots.items()]
        works: list[Coroutine[Any, Any, None]] = []
        if server.temporary:
            analyst = await stack.enter_async_context(analyst_client(server.url, server.admin_token or ""))
            works.append(adviser.give_hints(analyst, Builds(adviser.SEARCH, [plan.game])))
        works += [host.run(take_challenges=False) for host in hosts]
        await first_of(*works, _play_match(source, client, plan, hosts, server.temporary))


async def _start_bot(
    stack: AsyncExitStack, server: ServerHandle, name: str, spec: BotSpec, game: Game, engine_log: Path | None
) -> Host:
    if spec.kind in (*SEARCHES, "file"):
        warn_if_interpreted()
    note_if_unconfined(spec)
    check_weights(spec, game)
    token = make_pass(server.admin_token or "", name) if name in HOUSE_BOTS else server.tokens.get_or_make(name)
    pool = ThinkerPool(spec, builds=Builds(spec, [game]), engine_log=engine_log)
    connecting = connect_bot(
        spec, pool, server.url, name=name, token=token, capacity=_BOT_CAPACITY, admin_token=server.admin_token
    )
    try:
        return await stack.enter_async_context(connecting)
    except Refused as refusal:
        if refusal.cause == "closed":
            raise Failure(
                f"this server is closed, and {name} is not on its roster. "
                "Play a house bot there, or leave out --server to play this one on your own computer"
            ) from None
        raise Failure(f"{refusal}, as in --against {spec.text},name=NAME") from None


async def _play_match(source: Source, client: Client, plan: MatchPlan, hosts: list[Host], temporary: bool) -> None:
    resumed = plan.unfinished(client.welcome.matches)
    state = resumed or await _find_match(client, plan, hosts)

    async def start_again(undone: events.State, plies: int) -> events.State:
        return await _find_match(client, plan.undoing(undone, plies), hosts)

    greeting = "Going on with your unfinished match." if resumed else ""
    screen = MatchScreen(client, plan.game, state, greeting, start_again)
    try:
        await screen.run()
        if not screen.was_left:
            await suggest_next(client, plan)
    finally:
        match = screen.match_id
        if screen.was_left:
            note(f"\nThe same command goes on with this match. {_while_away(state, temporary)}")
        elif not resumed or match != resumed.match:  # a resumed one may be open in another terminal too
            with suppress(Refused, ConnectionError, TimeoutError):
                await asyncio.wait_for(client.request(requests.Resign(match=match)), _GOODBYE_S)
                note("\nYou left, so you resigned.")
        with suppress(Refused, ConnectionError, TimeoutError):
            await asyncio.wait_for(_show_traceback(client, match), _GOODBYE_S)
        note(f"To see it again: {source.command_line('replay', match)}")


def _while_away(match: events.State, temporary: bool) -> str:
    if temporary:
        return "It waits for you" + (", with its clocks stopped." if match.time else ".")
    waits = "Its clocks keep running." if match.time else "It waits for you for a day."
    if all(name in HOUSE_BOTS for seat, name in enumerate(match.players) if seat != match.seat):
        return waits
    return f"{waits} Against a player's own bot, come back within a minute."


async def _show_traceback(client: Client, match: str) -> None:
    """Show a fault in the game's own code, if one aborted the match. The server gives it only to its organiser."""
    if (await client.request(requests.Record(match=match), events.Record)).record["reason"] == "aborted":
        note((await client.request(requests.Log(match=match), events.Log)).log, end="")


async def _find_match(client: Client, plan: MatchPlan, hosts: list[Host]) -> events.State:
    earlier = {state.match for state in client.welcome.matches}
    challenge_id = None
    if plan.waits:
        await client.request(requests.Seek(game=plan.game.id, time=plan.challenge.time))
        how = ["--against", client.welcome.name] if plan.game.seats == 2 else ["--wait"]
        friend = ["plyhall", "play", _as_typed(plan.game), *how, "--server", client.url]
        note(f"Waiting. A friend can run: {shlex.join(friend)}")
    else:
        challenge_id = await _challenge(client, plan, hosts)
    while True:
        match await anext(client):
            case events.State() as state if state.match not in earlier and state.game == plan.game.id:
                await client.request(requests.Cancel())
                return state
            case events.Declined() as declined if declined.challenge == challenge_id:
                raise Failure("the challenge was declined")
            case events.Challenged() as offer if plan.waits and offer.game == plan.game.id:
                with suppress(Refused):
                    await client.request(requests.Accept(challenge=offer.challenge))
            case Disconnected():
                raise Failure("the link to the server broke before the match began")


async def _challenge(client: Client, plan: MatchPlan, hosts: list[Host]) -> str:
    """Send the challenge, accept it for the bots that were started here, and return its id."""
    try:
        challenge_id = (await client.request(plan.challenge, events.Ok)).challenge or ""
    except Refused as refusal:
        advice = {
            "same_player": "Two who share a computer each need a --name",
            "offline": f"A friend must first run `plyhall play {_as_typed(plan.game)} --wait`; "
            "`--against search` starts a bot",
        }
        raise Failure(f"{refusal}. {advice.get(refusal.cause or '', '')}".strip()) from None
    for host in hosts:
        with suppress(Refused):  # a `plyhall bot` of the same name may have been quicker
            await host.client.request(requests.Accept(challenge=challenge_id))
    return challenge_id


def _as_typed(game: Game) -> str:
    """Spell a game as someone with a copy of its file would give it."""
    return game.id if game.path is None else game.path.name + game.id.removeprefix(game.name)
