import logging
from typing import Annotated

import typer

from ...protocol import events, requests
from ...protocol.names import clean_name
from ...protocol.requests.tournaments import LONGEST_WAIT_S, MOST_ROUNDS, clean_title
from ...protocol.timecontrol import Budget
from .. import options
from ..connect.server import public_address
from ..connect.source import Source, with_source
from ..connect.tournaments import connect_to_lasting_server, read_tournament_id
from ..errors import WrongUsage, as_wrong_usage
from ..play.tournament import play_tournament
from ..runtime.event_loop import run
from ..terminal.output import note, plain, print_json, show_log
from ..terminal.tournament_tables import print_tournament, print_tournaments

command = typer.Typer(help="Swiss and round-robin tournaments.", no_args_is_help=False, rich_markup_mode=None)

Id = Annotated[str, typer.Argument(metavar="ID", help="The end of the tournament's link.")]
Player = Annotated[str, typer.Argument(metavar="NAME")]


@command.command("open")
@with_source
def open_(
    source: Source,
    game: options.GameArgument,
    title: Annotated[str, options.flag("--title", "TEXT", "Its name.")] = "Club night",
    rounds: Annotated[int | None, options.number("Of a Swiss.  [default: 5]", min=1, max=MOST_ROUNDS)] = None,
    round_robin: Annotated[bool, typer.Option("--round-robin", help="Everyone meets everyone once.")] = False,
    move_time: options.MoveTime = None,
    clock: options.Clock = None,
    rated: Annotated[bool, typer.Option("--rated", help="Its matches count on the leaderboard.")] = False,
    wait: Annotated[str, options.flag("--wait", "TIME", "How long a player has to turn up.")] = "60s",
    pause: Annotated[str, options.flag("--pause", "TIME", "The rest between rounds.")] = "20s",
    json: options.Json = False,
) -> None:
    """Open a tournament, and print its link. The clock is 3m+2s unless you give another."""
    if round_robin and rounds is not None:
        raise WrongUsage("a round-robin has as many rounds as its players need, so it takes no --rounds")
    with as_wrong_usage(ValueError):
        title = clean_title(title)
    request = requests.OpenTournament(
        name=title,
        game=options.read_stored_game(game),
        time=options.read_time(move_time, clock) or Budget(base_ms=180_000, increment_ms=2_000),
        system="round-robin" if round_robin else "swiss",
        rounds=rounds,
        rated=rated,
        wait_s=_read_seconds(wait, "--wait", least=1),
        pause_s=_read_seconds(pause, "--pause", least=0),
    )

    async def open_it() -> tuple[str, str]:
        async with connect_to_lasting_server(source) as client:
            return (await client.request(request, events.Tournament)).tournament, public_address(client)

    tournament, address = run(open_it())
    link = f"{address}/tournaments/{tournament}"
    if json:
        return print_json({"tournament": tournament, "link": link})
    print(plain(link))
    note(f"To play in it: {source.command_line('tournament', 'join', tournament)}")
    note(f"Once everyone has joined: {source.command_line('tournament', 'start', tournament)}")


def _read_seconds(text: str, where: str, least: int) -> int:
    seconds, rest = divmod(options.read_duration(text, where, least_ms=0), 1000)
    if rest or not least <= seconds <= LONGEST_WAIT_S:
        raise WrongUsage(f"{where} is a whole number of seconds, from {least}s to {LONGEST_WAIT_S}s")
    return seconds


@command.command("list")
@with_source
def list_(source: Source, json: options.Json = False) -> None:
    """List the tournaments that have not finished, and the last few that have."""

    async def ask() -> events.Tournaments:
        async with source.connect() as client:
            return await client.request(requests.Tournaments(), events.Tournaments)

    print_tournaments(run(ask()), json)


@command.command()
@with_source
def standings(
    source: Source,
    tournament: Id,
    rounds: Annotated[bool, typer.Option("--rounds", help="Show every round, and not only the last.")] = False,
    json: options.Json = False,
) -> None:
    """Show the standings, and the pairings of the last round."""
    request = requests.Tournament(tournament=read_tournament_id(tournament))

    async def ask() -> events.Tournament:
        async with source.connect() as client:
            return await client.request(request, events.Tournament)

    print_tournament(run(ask()), json, rounds)


@command.command()
@with_source
def join(
    source: Source,
    tournament: Id,
    game: Annotated[str | None, options.flag("--game", "GAME", "The file of its game, if that is a user's.")] = None,
) -> None:
    """Enter, and play each round in this terminal. The same command takes you back in after you have left."""
    rules = None if game is None else options.read_remote_game(game)
    show_log(logging.ERROR)
    run(play_tournament(source, read_tournament_id(tournament), rules))


@command.command()
@with_source
def leave(source: Source, tournament: Id) -> None:
    """Withdraw. Your results stand."""
    _change(source, requests.LeaveTournament(tournament=read_tournament_id(tournament)))


@command.command()
@with_source
def add(source: Source, tournament: Id, house_bot: Player) -> None:
    """Enter a house bot in a tournament of yours."""
    name = _read_player(house_bot)
    _change(source, requests.JoinTournament(tournament=read_tournament_id(tournament), name=name))


@command.command()
@with_source
def remove(source: Source, tournament: Id, player: Player) -> None:
    """Take a player out of a tournament of yours, for good."""
    name = _read_player(player)
    _change(source, requests.LeaveTournament(tournament=read_tournament_id(tournament), name=name))


@command.command()
@with_source
def start(source: Source, tournament: Id) -> None:
    """Begin the first round of a tournament of yours. The others follow by themselves."""
    _change(source, requests.StartTournament(tournament=read_tournament_id(tournament)))


@command.command()
@with_source
def end(source: Source, tournament: Id) -> None:
    """End a tournament of yours with the present round, or call it off if it has not begun."""
    _change(source, requests.EndTournament(tournament=read_tournament_id(tournament)))


def _read_player(text: str) -> str:
    """Unlike a name to sign in with, it may be a guest's or a house bot's."""
    with as_wrong_usage(ValueError):
        return clean_name(text.strip())


def _change(source: Source, request: requests.Request) -> None:
    async def ask() -> events.Tournament:
        async with connect_to_lasting_server(source) as client:
            return await client.request(request, events.Tournament)

    print_tournament(run(ask()))
