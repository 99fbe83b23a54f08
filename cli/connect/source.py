"""The options of every command that reads from a database or a server: where to read, and who is asking."""

from __future__ import annotations

import functools
import inspect
import shlex
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import typer

from ...protocol import Client, Refused
from .. import options
from ..errors import Failure
from .server import ServerHandle, open_server
from .target import Target, read_target


@dataclass(frozen=True)
class Source:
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
        """For a database with no server, one is started."""
        async with open_server(self.target, None, self.admin_token) as handle, self.sign_in(handle) as client:
            yield client

    def command_line(self, *words: str) -> str:
        """Another command for the same place, to give as advice."""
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
    """A variable holds for the next command too, and so does a token, which is saved."""
    # A PostgreSQL URL may hold a password.
    shown = (
        {"server": target, "name": name}
        if isinstance(target, str)
        else {"db": target if isinstance(target, Path) else "URL"}
    )
    typed = (each for each in shown if shown[each] and str(context.get_parameter_source(each)).endswith("COMMANDLINE"))
    return tuple(word for each in typed for word in (f"--{each}", str(shown[each])))


def with_source(command: Callable[..., None]) -> Callable[..., None]:
    """Gives a command the options of `read_source`, and passes the result as its first parameter."""
    context, *shared = inspect.signature(read_source, eval_str=True).parameters.values()
    _, *own = inspect.signature(command, eval_str=True).parameters.values()

    @functools.wraps(command)
    def wrapper(context: typer.Context, **values: Any) -> None:
        source = read_source(context, **{each.name: values.pop(each.name) for each in shared})
        command(source, **values)

    # Typer takes a command's options from these two.
    parameters = [context, *own, *shared]
    wrapper.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    wrapper.__annotations__ = {each.name: each.annotation for each in parameters}
    return wrapper
