"""The few pages that share the WebSocket's port. All are small, and only read."""

from __future__ import annotations

import json
from http import HTTPStatus
from importlib.resources import files

from websockets.asyncio.server import ServerConnection
from websockets.datastructures import Headers
from websockets.http11 import Request, Response

from .. import web
from ..storage.archive import Archive
from ..storage.errors import StorageError
from ..storage.journal import Journal

_RECORDS = "/api/matches/"


class Pages:
    def __init__(self, archive: Archive, journal: Journal) -> None:
        self._archive = archive
        self._journal = journal
        self._front_page = files(web).joinpath("index.html").read_bytes()

    async def respond(self, _: ServerConnection, request: Request) -> Response | None:
        """None lets the WebSocket's handshake go on."""
        path = request.path.partition("?")[0]
        if request.method != "GET":
            return _response(HTTPStatus.METHOD_NOT_ALLOWED, b"", "text/plain")
        if path == "/ws":
            return None
        if path == "/":
            return _response(HTTPStatus.OK, self._front_page, "text/html")
        try:
            if path == "/healthz":
                return await self._health()
            if path.startswith(_RECORDS) and (stored := await self._archive.match(path.removeprefix(_RECORDS))):
                return _json(HTTPStatus.OK, stored.record.model_dump())
        except StorageError as error:
            return _json(HTTPStatus.SERVICE_UNAVAILABLE, {"status": "failing", "error": str(error)})
        return _json(HTTPStatus.NOT_FOUND, {"error": f"no such {'match' if path.startswith(_RECORDS) else 'page'}"})

    async def _health(self) -> Response:
        if self._journal.trouble is not None:
            raise StorageError(f"cannot write to the database: {self._journal.trouble}")
        await self._archive.check()
        return _json(HTTPStatus.OK, {"status": "ok"})


def _json(status: HTTPStatus, value: object) -> Response:
    return _response(status, json.dumps(value, ensure_ascii=False).encode() + b"\n", "application/json")


def _response(status: HTTPStatus, body: bytes, kind: str) -> Response:
    headers = {
        "Content-Type": f"{kind}; charset=utf-8",
        "Content-Length": str(len(body)),
        "Content-Security-Policy": "default-src 'none'",
        "X-Content-Type-Options": "nosniff",
        "Cache-Control": "no-store",
        "Allow": "GET",
        "Connection": "close",
    }
    return Response(status.value, status.phrase, Headers(headers), body)
