import os
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryFile
from typing import Annotated

import typer

from ...games.text import counted
from ...ladder.plan import moment_text
from ...protocol import events, requests
from ...protocol.constants import LADDER_MATCHES
from ...storage.location import beside
from .. import moments, options
from ..connect.source import Source, read_source, with_flags
from ..connect.target import read_database, read_public_url, require_database
from ..errors import Failure, WrongUsage
from ..organiser import admin
from ..organiser.sheets import print_grades, print_links
from ..runtime.event_loop import run
from ..terminal.course_tables import print_authors, print_workers
from ..terminal.output import note, plain, print_json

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


def _ladder(text: str) -> str:
    return options.read_name(text, "a ladder")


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
    address = public_url and read_public_url(public_url)
    print_links(run(admin.enrol(source, file, column, options.read_encoding(encoding), address)), json)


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
    print_grades(run(admin.read(source, requests.Grades(ladder=_ladder(ladder)), events.Grades)))


@command.command()
@with_flags(_read_source)
def void(source: Source, match: Annotated[str, typer.Argument(metavar="ID", help="The match.")]) -> None:
    """Make a match count nowhere. It keeps its result. A ladder plays it again, now or when it is next run."""
    request = requests.Void(match=options.read_match_id(match))
    run(admin.ask(source, request, events.Event))
    print(f"Match {request.match} is void.")


@command.command()
@with_flags(_read_source)
def stop(source: Source, ladder: LadderName) -> None:
    """Stop a ladder once its running matches have finished. A detached one is paused until `resume`."""
    request = requests.CloseLadder(name=_ladder(ladder), finish=True)
    run(admin.ask(source, request, events.Event))
    print(f"{request.name} is stopping.")


@command.command()
@with_flags(_read_source)
def resume(source: Source, ladder: LadderName) -> None:
    """Let a detached ladder go on, and try again any match that was put aside."""
    print(f"{run(admin.ask(source, requests.ResumeLadder(name=_ladder(ladder)), events.Ladder)).name} goes on.")


@command.command()
@with_flags(_read_source)
def game(source: Source, file: Annotated[str, typer.Argument(metavar="FILE.py", help="With any options.")]) -> None:
    """Upload a game, which the server then hosts from now on."""
    if (rules := options.read_remote_game(file)).file is None:
        raise WrongUsage(f"{rules.name} is built in; give a game's FILE.py")
    print(f"The server hosts {run(admin.add_game(source, rules))}.")


@command.command()
@with_flags(_read_source)
def deadline(
    source: Source,
    ladder: LadderName,
    when: Annotated[str, typer.Argument(metavar="WHEN", help=f"{moments.HELP} Or none.")],
    name: Annotated[str | None, options.flag("--for", "NAME", "Give this student an extension instead.")] = None,
) -> None:
    """Set the deadline for a ladder's submissions, or give an extension."""
    at_ms = None if when.strip().lower() == "none" else moments.read_moment_ms(when, "the deadline")
    name = name and options.read_name(name, "--for")
    run(admin.ask(source, requests.SetDeadline(ladder=_ladder(ladder), name=name, deadline_ms=at_ms), events.Ok))
    what = f"The extension for {name}" if name else "The deadline"
    print(f"{what} is taken away." if at_ms is None else f"{what} is {moment_text(at_ms)}.")


@command.command()
@with_flags(_read_source)
def submissions(source: Source, ladder: LadderName, json: options.Json = False) -> None:
    """List who has handed in what."""
    listing = run(admin.read(source, requests.Submissions(ladder=_ladder(ladder)), events.Submissions))
    if json:
        return print_json({"authors": listing.authors})
    print_authors(listing.authors)


@command.command()
@with_flags(_read_source)
def download(
    source: Source,
    ladder: LadderName,
    file: Annotated[Path, typer.Argument(metavar="FILE.zip", help="The zip to make.")],
    every_version: Annotated[bool, typer.Option("--every-version", help="Not only those that play.")] = False,
) -> None:
    """Save a ladder's submissions as a zip, with a folder for each student."""
    if os.path.lexists(file):
        raise Failure(f"{file} is there already; name another file")
    try:
        with TemporaryFile() as fetched:
            run(admin.download_submissions(source, _ladder(ladder), every_version, fetched))
            fetched.seek(0)
            with file.open("xb") as saved:
                shutil.copyfileobj(fetched, saved)
    except OSError as error:
        raise Failure(f"cannot write {file}: {error.strerror}") from None
    print(plain(f"Wrote {file}"))


@command.command()
@with_flags(_read_source)
def final_round(
    source: Source,
    ladder: LadderName,
    name: Annotated[str, options.flag("--name", "NAME", "Of the new ladder.")],
    pairs: Annotated[int, options.number("Pairs for each pairing.", min=1, max=LADDER_MATCHES)] = 10,
    round_robin: Annotated[
        bool, typer.Option("--round-robin", help="All against all, with no fixed opponent.")
    ] = False,
) -> None:
    """Start a new detached ladder of everyone's last good version, on the same terms."""
    name = options.read_name(name, "--name")
    request = requests.FinalRound(ladder=_ladder(ladder), name=name, pairs=pairs, round_robin=round_robin)
    report = run(admin.ask(source, request, events.Ladder))
    print(f"{name} has {report.scheduled:,} matches. To follow it: {source.command_line('standings', name)}")


@command.command()
@with_flags(_read_source)
def workers(source: Source, json: options.Json = False) -> None:
    """List the workers that are connected."""
    listing = run(admin.ask(source, requests.Workers(), events.Workers))
    if json:
        return print_json({"workers": listing.workers})
    print_workers(listing)


@command.command()
@with_flags(_read_source)
def worker_token(source: Source, json: options.Json = False) -> None:
    """Print the token with which a worker joins. It can do nothing else."""
    token = run(admin.ask(source, requests.WorkerToken(), events.WorkerToken)).token
    if json:
        return print_json({"token": token})
    print(token)


@command.command()
@with_flags(_read_source)
def sign_in(source: Source, public_url: PublicUrl = None) -> None:
    """Print a link that signs a browser in as the organiser. It works for a day."""
    print(run(admin.sign_in_link(source, public_url and read_public_url(public_url))))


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
