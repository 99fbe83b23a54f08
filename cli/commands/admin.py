import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from ...games.text import counted
from ...protocol import requests
from ...storage.location import beside
from .. import options
from ..connect.source import Source, read_source, with_flags
from ..connect.target import read_database, read_public_url, require_database
from ..errors import Failure, WrongUsage
from ..organiser import admin
from ..organiser.sheets import print_grades, print_links
from ..runtime.event_loop import run
from ..terminal.output import note, plain

command = typer.Typer(help="An organiser's actions.", no_args_is_help=False, rich_markup_mode=None)

LadderName = Annotated[str, typer.Argument(metavar="LADDER", help="The ladder's name.")]
PublicUrl = Annotated[str | None, options.setting("--public-url", "URL", "For the links.  [default: the server's]")]


def _read_source(
    context: typer.Context,
    db: options.Database = None,
    server: options.Server = None,
    admin_token: options.AdminToken = None,
) -> Source:
    return read_source(context, db, server, admin_token=admin_token)


@command.command()
@with_flags(_read_source)
def roster(
    source: Source,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A class list, as a spreadsheet saves it in CSV.")],
    column: Annotated[str | None, options.flag("--column", "HEADING", "The column that holds the names.")] = None,
    encoding: options.Encoding = None,
    public_url: PublicUrl = None,
    json: options.Json = False,
) -> None:
    """Make an account for each row, and print the tokens and sign-in links as CSV. It is safe to run again."""
    class_list = admin.read_class_list(file, column, options.read_encoding(encoding))
    print_links(run(admin.enrol(source, class_list, public_url and read_public_url(public_url))), json)


@command.command()
@with_flags(_read_source)
def reset_token(
    source: Source,
    name: Annotated[str, typer.Argument(metavar="NAME", help="The player.")],
    public_url: PublicUrl = None,
    json: options.Json = False,
) -> None:
    """Give a player a new token and sign-in link. The old ones stop working."""
    address = public_url and read_public_url(public_url)
    print_links(run(admin.reset_token(source, options.read_name(name, "a player"), address)), json)


@command.command()
@with_flags(_read_source)
def grades(source: Source, ladder: LadderName) -> None:
    """Print a ladder's standings as CSV, with a row for each member of the roster."""
    print_grades(*run(admin.fetch_for_grades(source, options.read_name(ladder, "a ladder"))))


@command.command()
@with_flags(_read_source)
def void(source: Source, match: Annotated[str, typer.Argument(metavar="ID", help="The match.")]) -> None:
    """Make a match count nowhere. It keeps its result. A ladder plays it again, now or when it is next run."""
    request = requests.Void(match=options.read_match_id(match))
    run(admin.send_as_organiser(source, request))
    print(f"Match {request.match} is void.")


@command.command()
@with_flags(_read_source)
def stop(source: Source, ladder: LadderName) -> None:
    """Stop a running ladder, once its running matches have finished."""
    request = requests.CloseLadder(name=options.read_name(ladder, "a ladder"), finish=True)
    run(admin.send_as_organiser(source, request))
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
    copy = _read_copy(file, database, force)
    back_up(database, copy)
    print(plain(f"Copied {database} to {copy}, {copy.stat().st_size / 1e6:.1f} MB."))


def _read_copy(file: Path, database: Path, force: bool) -> Path:
    copy = Path(os.path.realpath(os.path.expanduser(file)))
    if os.path.isdir(copy):
        raise WrongUsage(f"{file} is a folder; name the copy, such as {file / 'backup.db'}")
    if copy in (database, *(beside(database, suffix) for suffix in ("-wal", "-shm", ".server", ".lock"))):
        raise WrongUsage(f"{file} is part of the database itself; name another file")
    if os.path.exists(f"{copy}-wal"):
        raise Failure(f"{file} is a database in use, or one that was not closed; name another file")
    if os.path.exists(copy) and not force:
        raise Failure(f"{file} is there already; name another file, or replace it with --force")
    return copy


@command.command()
def rebuild(
    db: options.Database = None,
    game: Annotated[
        list[str] | None, options.flag("--game", "FILE", "Also count the matches of this user's game.")
    ] = None,
) -> None:
    """Make the position statistics anew from the stored matches. A server may be running."""
    from ...storage.statistics import counting
    from ...storage.write.side_writer import open_side_writer

    options.read_games(game)
    total = 0

    def show(count: int) -> None:
        nonlocal total
        total += count
        if sys.stderr.isatty():
            print(f"{total:,} matches", end="\r", file=sys.stderr, flush=True)

    with open_side_writer(read_database(db)) as writer:
        waiting = counting.rebuild(writer, show)
    print(f"Went through {counted(total, 'match', 'matches')}.")
    if waiting:
        note(f"Some matches of {'; '.join(waiting)} wait for a server or a --game that has their rules.")
