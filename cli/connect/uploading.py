"""Reads files to send to a server, and sends them."""

from collections.abc import Awaitable, Callable, Iterable, Mapping
from pathlib import Path
from typing import TypeVar

from ...games.user.dependencies import data_files, files_in, with_imports
from ...protocol import Client, Refused, events, requests
from ...protocol.transfers import Uploaded, upload
from ...records.submissions.wrapping import wrapping_for
from ...records.submissions.zips import ONE_BOT, CannotUnpack
from ..errors import WrongUsage

E = TypeVar("E", bound=events.Event)
T = TypeVar("T")

_TRIES = 3


def read_files(files: Iterable[Path], folder: Path, under: str = "") -> dict[str, bytes]:
    """Give the files by their paths from `folder`, which is to be called `under`. Raises `WrongUsage`."""
    try:
        sizes = {each: each.stat().st_size for each in files}
        ONE_BOT.check(list(sizes.values()))
        return {_sendable(Path(under, each.relative_to(folder))): each.read_bytes() for each in sizes}
    except CannotUnpack as why:
        raise WrongUsage(f"{folder} cannot be sent: {why}") from None
    except OSError as error:
        raise WrongUsage(f"cannot read {error.filename}: {error.strerror}") from None


def _sendable(path: Path) -> str:
    return path.as_posix().encode(errors="replace").decode()


def read_program(path: Path) -> dict[str, bytes]:
    """Read a zip, a folder, or a Python file with the modules and the data beside it that it names."""
    path = path.absolute()
    if path.is_dir():
        files = read_files(files_in(path), path, under=wrapping_for(path))
    else:
        files = read_files([path], path.parent)
        if path.suffix.lower() == ".py" and len(parts := [*with_imports(path), *data_files(path, path.parent)]) > 1:
            files = read_files(parts, path.parent, under=path.name)  # which marks the file as the bot
    if not files:
        raise WrongUsage(f"{path} has no files")
    return files


async def send_files(
    client: Client,
    files: Mapping[str, bytes],
    request_for: Callable[[Uploaded], requests.Request],
    answer: type[E],
    ladder: str | None = None,
) -> E:
    """Upload the files, and make the request that says what they are. Raises `Refused`."""

    async def send() -> E:
        return await client.request(request_for(await upload(client, files, ladder)), answer)

    return await through_restarts(send)


async def through_restarts(transfer: Callable[[], Awaitable[T]]) -> T:
    """Begin a transfer again if the server has lost it."""
    for _ in range(_TRIES - 1):
        try:
            return await transfer()
        except Refused as refusal:
            if refusal.cause != "transfer":
                raise
    return await transfer()
