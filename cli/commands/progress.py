from typing import Annotated, TypeVar

import typer

from ...protocol import events, requests
from .. import options
from ..connect.source import Source, with_source
from ..errors import Failure, WrongUsage
from ..runtime.event_loop import run
from ..terminal.course_tables import print_progress
from ..terminal.output import note, plain, print_json

E = TypeVar("E", bound=events.Event)


@with_source
def command(
    source: Source,
    ladder: Annotated[str, typer.Argument(metavar="LADDER", help="The ladder's name.")],
    author: options.Author = None,
    read: Annotated[int | None, options.number("Print the submission with this number.", min=1, max=10**6)] = None,
    file: Annotated[str | None, options.flag("--file", "PATH", "With --read, which of its files.")] = None,
    json: options.Json = False,
) -> None:
    """Show what you have handed in to a ladder, how it has done against each opponent, and its losses."""
    ladder, author = options.read_name(ladder, "a ladder"), author and options.read_name(author, "--for")
    if read is not None:
        request = requests.Source(ladder=ladder, name=author, number=read, path=file and options.for_the_wire(file))
        return _print_source(run(_ask(source, request, events.Source)), json)
    if file is not None:
        raise WrongUsage("--file needs --read, with the number of a submission")
    progress = run(_ask(source, requests.Progress(ladder=ladder, name=author), events.Progress))
    if json:
        return print_json(progress.model_dump(exclude={"type", "re"}))
    print_progress(progress)


async def _ask(source: Source, request: requests.AuthorRequest, answer: type[E]) -> E:
    async with source.connect_as_author(request.name) as client:
        return await client.request(request, answer)


def _print_source(shown: events.Source, as_json: bool) -> None:
    if as_json:
        return print_json(shown.model_dump(exclude={"type", "re"}))
    if shown.text is None:
        raise Failure(f"{shown.path} is not text, or is too long to show")
    print(plain(shown.text, keep="\n\t"), end="")
    if others := [each["path"] for each in shown.files if each["path"] != shown.path]:
        note(f"That was {shown.path}. For another, give --file: {', '.join(others)}")
