"""The options of every command that reads from a database or a server: where to read, and who is asking."""

import functools
import inspect
import shlex
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

import typer

from ...protocol import Client, Refused
from .. import options
from ..errors import Failure, WrongUsage
from .server import ServerHandle, open_server
from .target import Target, read_target, require_database

Command = Callable[..., None]


@dataclass(frozen=True)
class Source:
    """Where a command reads, and as whom."""

    target: Target
    name: str | None = None
    token: str | None = field(default=None, repr=False)
    admin_token: str | None = field(default=None, repr=False)
    flags: tuple[str, ...] = ()  # what leads another command to the same place. It holds no secret

    @asynccontextmanager
    async def sign_in(self, handle: ServerHandle) -> AsyncIterator[Client]:
        async with AsyncExitStack() as stack:
            try:
                client = await stack.enter_async_context(handle.connect(self.name, self.token))
            except Refused as refusal:
                advice = ", as --name NAME --token TOKEN" if refusal.cause == "closed" else ""
                raise Failure(f"{refusal}{advice}") from None
            yield client

    @asynccontextmanager
    async def connect(self) -> AsyncIterator[Client]:
        """Sign in to the target's server, which is started if a database has none."""
        async with open_server(self.target, None, self.admin_token) as handle, self.sign_in(handle) as client:
            yield client

    @asynccontextmanager
    async def connect_as_author(self, author: str | None) -> AsyncIterator[Client]:
        """Sign in as a student, even on the organiser's machine, unless this is to act for another `author`."""
        if author is None and self.name is None:
            raise WrongUsage("say who you are, with --name NAME --token TOKEN. An organiser gives --for NAME instead")
        async with (
            open_server(require_database(self.target), None, self.admin_token) as handle,
            self.sign_in(handle if author else replace(handle, admin_token=None)) as client,
        ):
            yield client

    def command_line(self, *words: str) -> str:
        """Spell another command for the same place, to give as advice."""
        return shlex.join(["plyhall", *words, *self.flags])


def read_source(
    context: typer.Context,
    db: options.Database = None,
    server: options.Server = None,
    name: options.Name = None,
    token: options.Token = None,
    admin_token: options.AdminToken = None,
) -> Source:
    target = read_target(context, db, server)
    name = options.read_name(name, "--name") if name else None
    tokens = options.read_token(token, "--token"), options.read_token(admin_token, "--admin-token")
    return Source(target, name, *tokens, _typed_flags(context, target, name))


def _typed_flags(context: typer.Context, target: Target, name: str | None) -> tuple[str, ...]:
    """Return the flags to type again. A variable holds for the next command too, and a token is saved."""
    if isinstance(target, str):
        values = {"server": target, "name": name}
    else:
        values = {"db": str(target) if isinstance(target, Path) else "URL"}  # a PostgreSQL URL may hold a password
    flags: list[str] = []
    for flag, value in values.items():
        if value and str(context.get_parameter_source(flag)).endswith("COMMANDLINE"):
            flags += [f"--{flag}", value]
    return tuple(flags)


def with_flags(read: Callable[..., object]) -> Callable[[Command], Command]:
    """Make a decorator that gives a command the options of `read`, whose first parameter is the context.

    What `read` returns is passed as the command's first argument.
    """
    context, *shared = inspect.signature(read, eval_str=True).parameters.values()

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def wrapper(context: typer.Context, **values: object) -> None:
            command(read(context, **{each.name: values.pop(each.name) for each in shared}), **values)

        # Typer takes a command's options from its signature and its annotations.
        _, *own = inspect.signature(command, eval_str=True).parameters.values()
        parameters = [context, *own, *shared]
        wrapper.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        wrapper.__annotations__ = {each.name: each.annotation for each in parameters}
        return wrapper

    return decorate


with_source = with_flags(read_source)
