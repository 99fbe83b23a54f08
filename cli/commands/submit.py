import asyncio
from pathlib import Path
from typing import Annotated

import typer

from ...games.text import counted
from ...protocol import events, requests
from .. import options
from ..connect.source import Source, with_source
from ..connect.uploading import read_program, send_files
from ..runtime.event_loop import run
from ..terminal.output import note, plain, print_json

_LOOK_S = 0.25


@with_source
def command(
    source: Source,
    path: Annotated[Path, typer.Argument(metavar="PATH", help="Your bot: a Python file, a folder or a zip.")],
    ladder: Annotated[str, options.flag("--ladder", "NAME", "The ladder to hand it in to.")],
    author: options.Author = None,
    json: options.Json = False,
) -> None:
    """Hand a bot in to a ladder, and wait for its check. One that fails does not replace your last good one."""
    ladder, author = options.read_name(ladder, "--ladder"), author and options.read_name(author, "--for")
    checked = run(_submit(source, read_program(path), ladder, author))
    submission = checked.submission
    if json:
        print_json({**submission, "ladder": ladder, "log": checked.log})
    elif submission["status"] == "accepted":
        print(f"It passes, and is entered in {ladder} as {submission['name']}, version {submission['version']}.")
        if checked.trouble:
            note(f"It does not play yet, since {checked.trouble}.")
    else:
        print(plain(f"It fails its check: {submission['fault']}\n{checked.log or ''}".rstrip(), keep="\n"))
    if submission["status"] != "accepted":
        note("Any earlier version that passed goes on playing.")
        raise typer.Exit(1)


async def _submit(source: Source, files: dict[str, bytes], ladder: str, author: str | None) -> events.Submission:
    async with source.connect_as_author(author) as client:
        answer = await send_files(
            client, files, lambda sent: requests.Submit(**sent, ladder=ladder, name=author), events.Submission, ladder
        )
        number = answer.submission["number"]
        note(f"Handed in {counted(len(files), 'file')} as your submission number {number}.")
        if answer.trouble and answer.submission["status"] == "checking":
            note(f"Its check waits, since {answer.trouble}. It is stored, so you need not wait here.")
        while answer.submission["status"] == "checking":
            await asyncio.sleep(_LOOK_S)
            answer = await client.request(
                requests.Submission(ladder=ladder, name=author, number=number), events.Submission
            )
        return answer
