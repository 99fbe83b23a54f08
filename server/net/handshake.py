"""Answers the HTTP requests that websockets would drop without a word: those with a body, and malformed ones."""

from __future__ import annotations

from http import HTTPStatus
from typing import Any

from websockets.asyncio.server import ServerConnection
from websockets.server import ServerProtocol

from .responses import METHODS, error_response, wrong_method

_LONGEST_METHOD = 16


class Handshake(ServerConnection):
    """A second parser reads the request just ahead of the connection's own, which hangs up as soon as it fails."""

    __slots__ = ("_beginning", "_trial")

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._trial: ServerProtocol | None = None
        self._beginning = b""

    def data_received(self, data: bytes) -> None:
        if not self._beginning:  # made no sooner, it dies young, where Python collects it cheaply
            self._trial = ServerProtocol(logger=self.logger)
        if (trial := self._trial) is not None:
            self._beginning = (self._beginning + data)[:_LONGEST_METHOD]
            trial.receive_data(data)
            if trial.handshake_exc is not None or trial.events_received():
                self._trial = None
            if trial.handshake_exc is not None and not any(trial.data_to_send()):  # it does answer overlong lines
                self._refuse(self._beginning.partition(b" ")[0].decode("latin-1"))
        super().data_received(data)

    def _refuse(self, method: str) -> None:
        if method.isalpha() and method.isupper() and method not in METHODS:
            response = wrong_method()
        else:
            response = error_response(HTTPStatus.BAD_REQUEST, "that is not an HTTP/1 request with no body")
        if method == "HEAD":
            response.body = b""
        self.transport.write(response.serialize())
