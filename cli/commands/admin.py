"""plyhall admin"""

from __future__ import annotations

import os
import sys
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Annotated, Any, TypeVar
from urllib.parse import urlencode

import typer

from ...protocol import Client, events, requests
from ...protocol.names import name_key
from ...records.spreadsheet import to_csv
from ...storage.location import beside
from .. import options
from ..connect.ladder_pages import whole_ladder
from ..connect.server import open_server, public_address
from ..connect.target import Target, for_reading, read_database, read_public_url, read_target, require_database
from ..encoding import Encoding, read_encoding
from ..errors import Failure, WrongUsage
from ..organiser.grades import grade_sheet
from ..organiser.misread_names import misread_names
from ..organiser.roster import AS_WRITTEN, LARGEST_ROSTER_BYTES, Member, guessed_code_page, read_roster
from ..player_names import is_altered
from ..runtime.event_loop import run
from ..terminal.output import counted, note, plain, print_json

T = TypeVar("T")

_MEMBERS_AT_ONCE = 50

command = typer.Typer(help="An organiser's actions.", no_args_is_help=False, rich_markup_mode=None)

LadderName = Annotated[str, typer.Argument(metavar="LADDER", help="The ladder's name.")]
PublicUrl = Annotated[
    str | None, typer.Option(envvar="PLYHALL_PUBLIC_URL", metavar="URL", help="For the links.  [default: the server's]")
]


def _as_organiser(target: Target, admin_token: str | None, work: Callable[[Client], Awaitable[T]]) -> tuple[T, str]:
    """What `work` gives, and the address at which others reach the server."""

    async def connect() -> tuple[T, str]:
        async with open_server(target, None, options.read_token(admin_token, "--admin-token")) as handle:
            if handle.admin_token is None:
                raise Failure("another machine's server needs its --admin-token")
            async with handle.connect() as client:
                return await work(client), "http://127.0.0.1:8765" if handle.temporary else public_address(client)

    return run(connect())


def _ask(target: Target, admin_token: str | None, *asks: requests.Request) -> tuple[list[Any], str]:
    async def ask(client: Client) -> list[Any]:
        return [await client.request(each) for each in asks]

    return _as_organiser(target, admin_token, ask)


def _print_csv(text: str) -> None:
    """Excel reads UTF-8 only after a byte order mark, which other programs would take for part of a heading."""
    mark = "\ufeff" if not text.isascii() and not sys.stdout.isatty() else ""
    sys.stdout.buffer.write((mark + text).encode())


def _hand_out(members: list[dict[str, Any]], address: str, as_json: bool) -> None:
    if "//127." in address or "//localhost" in address:
        note("These links work only on this computer. For others, give --public-url, or serve on --host 0.0.0.0.")
    for member in members:
        secret = urlencode({"name": member["name"], "token": member["token"]})
        member["link"] = f"{address}/account#{secret}"
    if as_json:
        return print_json({"members": members})
    extra = list(dict.fromkeys(heading for member in members for heading in member["columns"]))
    rows = ([each["name"], *map(each["columns"].get, extra), each["token"], each["link"]] for each in members)
    _print_csv(to_csv(["name", *extra, "token", "link"], rows))


@command.command()
def roster(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A class list, as a spreadsheet saves it in CSV.")],
    column: Annotated[str | None, typer.Option(metavar="HEADING", help="The column that holds the names.")] = None,
    encoding: Encoding = None,
    public_url: PublicUrl = None,
    db: options.Database = None,
    server: options.Server = None,
    admin_token: options.AdminToken = None,
    json: options.Json = False,
) -> None:
    """Make an account for each row, and print the tokens and sign-in links as CSV. It is safe to run again."""
    data = options.read_file(file, LARGEST_ROSTER_BYTES)
    try:
        members = read_roster(data, column, read_encoding(encoding))
    except ValueError as error:
        raise WrongUsage(f"{file}: {error}") from None
    address = public_url and read_public_url(public_url)
    guess = None if encoding else guessed_code_page(data)
    rows = _with_written_names(members)
    batches = (requests.Roster(add=rows[at : at + _MEMBERS_AT_ONCE]) for at in range(0, len(rows), _MEMBERS_AT_ONCE))

    async def enrol(client: Client) -> tuple[list[events.Roster], dict[str, str]]:
        before = await client.request(requests.Roster(), events.Roster)
        misread = misread_names(members, before.members, encoding, guess)
        answers = [await client.request(each, events.Roster) for each in batches]
        if misread:
            await client.request(requests.Roster(remove=list(misread)))
        return answers, misread

    (answers, misread), own_address = _as_organiser(read_target(context, db, server), admin_token, enrol)
    enrolled = {name_key(each["name"]): each for answer in answers for each in answer.members if each["token"]}
    _hand_out([enrolled[name_key(each.name)] for each in members], address or own_address, json)
    for member in members:
        if is_altered(member.written, member.name):
            note(f'{member.written} plays as "{member.name}".')
    joined = [each["name"] for each in enrolled.values() if each["new"]]
    if len(joined) == len(members):
        note(f"{len(joined):,} joined the roster.")
    else:
        note(f"{len(joined):,} joined the roster{': ' * bool(joined)}{', '.join(joined)}.")
        note(f"{len(members) - len(joined):,} were on it already. The links that they have still work.")
    for wrong, right in misread.items():
        note(f'"{right}" takes the place of "{wrong}", which was misread. Hand out the new link.')
    if guess is not None:
        note(_about_guess(file, guess, members))


def _about_guess(file: Path, guess: str, members: list[Member]) -> str:
    names = "; ".join(each.written for each in members if not each.written.isascii())
    shown = f", which gives these names: {names}. If one" if names else ". If a cell"
    return plain(f"{file} was read as {guess}{shown} is wrong, run this again with --encoding, such as windows-1250.")


def _with_written_names(members: list[Member]) -> list[requests.Member]:
    """If any name had to be changed, one more column keeps them all as the list has them."""
    changed = any(each.written != each.name for each in members)
    return [
        requests.Member(name=each.name, columns=({AS_WRITTEN: each.written} if changed else {}) | each.columns)
        for each in members
    ]


@command.command()
def reset_token(
    context: typer.Context,
    name: Annotated[str, typer.Argument(metavar="NAME", help="The player.")],
    public_url: PublicUrl = None,
    db: options.Database = None,
    server: options.Server = None,
    admin_token: options.AdminToken = None,
    json: options.Json = False,
) -> None:
    """Give a player a new token and sign-in link. The old ones stop working."""
    address = public_url and read_public_url(public_url)
    request = requests.ResetToken(name=options.read_name(name, "a player"))
    (answer,), own_address = _ask(require_database(read_target(context, db, server)), admin_token, request)
    _hand_out(answer.members, address or own_address, json)


@command.command()
def grades(
    context: typer.Context,
    ladder: LadderName,
    db: options.Database = None,
    server: options.Server = None,
    admin_token: options.AdminToken = None,
) -> None:
    """Print a ladder's standings as CSV, with a row for each member of the roster."""
    name = options.read_name(ladder, "a ladder")

    async def ask(client: Client) -> tuple[events.Ladder, events.Roster]:
        return await whole_ladder(client.request, name), await client.request(requests.Roster(), events.Roster)

    with for_reading(require_database(read_target(context, db, server))) as target:
        (report, members), _ = _as_organiser(target, admin_token, ask)
    _print_csv(grade_sheet(report, members.members))
    if report.scheduled is not None and report.status != "finished":
        note(f"The ladder has not finished: {report.games} of {report.scheduled} matches are played.")


@command.command()
def void(
    context: typer.Context,
    match: Annotated[str, typer.Argument(metavar="ID", help="The match.")],
    db: options.Database = None,
    server: options.Server = None,
    admin_token: options.AdminToken = None,
) -> None:
    """Make a match count nowhere. It keeps its result. A ladder plays it again, now or when it is next run."""
    match = options.read_match_id(match)
    _ask(require_database(read_target(context, db, server)), admin_token, requests.Void(match=match))
    print(f"Match {match} is void.")


@command.command()
def stop(
    context: typer.Context,
    ladder: LadderName,
    db: options.Database = None,
    server: options.Server = None,
    admin_token: options.AdminToken = None,
) -> None:
    """Stop a running ladder, once its running matches have finished."""
    request = requests.CloseLadder(name=options.read_name(ladder, "a ladder"), finish=True)
    _ask(require_database(read_target(context, db, server)), admin_token, request)
    print(f"{request.name} is stopping.")


@command.command()
def backup(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The copy to make.")],
    db: options.Database = None,
    force: Annotated[bool, typer.Option("--force", help="Replace FILE if it is there.")] = False,
) -> None:
    """Copy a SQLite database safely, while its server runs. To restore it, serve the copy with --db."""
    from ...storage.sqlite.backup import back_up

    database = require_database(read_database(db))
    if not isinstance(database, Path):
        raise WrongUsage("this copies a SQLite file; for PostgreSQL, use pg_dump")
    copy = Path(os.path.realpath(os.path.expanduser(file)))
    if os.path.isdir(copy):
        raise WrongUsage(f"{file} is a folder; name the copy, such as {file / 'backup.db'}")
    if copy in (database, *(beside(database, suffix) for suffix in ("-wal", "-shm", ".server", ".lock"))):
        raise WrongUsage(f"{file} is part of the database itself; name another file")
    if os.path.exists(f"{copy}-wal"):
        raise Failure(f"{file} is a database in use, or one that was not closed; name another file")
    if os.path.exists(copy) and not force:
        raise Failure(f"{file} is there already; name another file, or replace it with --force")
    back_up(database, copy)
    print(plain(f"Copied {database} to {copy}, {copy.stat().st_size / 1e6:.1f} MB."))


@command.command()
def rebuild(
    db: options.Database = None,
    game: Annotated[
        list[str] | None, typer.Option("--game", metavar="FILE", help="Also count the matches of this user's game.")
    ] = None,
) -> None:
    """Make the position statistics anew from the stored matches. A server may be running."""
    from ...storage.statistics.counting import UNFINISHED, catch_up, start_again
    from ...storage.write.side_writer import open_side_writer

    options.read_games(game)
    total = 0

    def show(count: int) -> None:
        nonlocal total
        total += count
        if sys.stderr.isatty():
            print(f"{total:,} matches", end="\r", file=sys.stderr, flush=True)

    with open_side_writer(read_database(db)) as writer:
        start_again(writer)
        catch_up(writer, show)
        waiting = sorted({row.game for row in writer.connection.execute(UNFINISHED)})
    print(f"Went through {counted(total, 'match', 'matches')}.")
    if waiting:
        note(f"Some matches of {'; '.join(waiting)} wait for a server or a --game that has their rules.")
