"""The pages that share the WebSocket's port. All are small, and only read."""

from __future__ import annotations

import asyncio
import json
import re
from http import HTTPStatus

from websockets.asyncio.server import ServerConnection
from websockets.datastructures import Headers
from websockets.http11 import Request, Response

from ..storage.archive import Archive
from ..storage.errors import StorageError
from ..storage.journal import Journal
from .files import find_file
from .metrics import Metrics
from .network import is_own_page
from .settings import Settings

_HEALTH_S = 3
_RECORDS = "/api/matches/"
# Each of these is the one page, whose script reads the address.
_PAGE = re.compile("/|/explore|/archive|/account|/ladders|/(matches|players|invitations|ladders)/[^/]+")

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
)
_PICTURE_POLICY = "default-src 'none'; style-src 'unsafe-inline'"  # a drawing carries its own styles


class Pages:
    def __init__(self, settings: Settings, archive: Archive, journal: Journal, metrics: Metrics) -> None:
        self._metrics = metrics
        self._settings = settings
        self._archive = archive
        self._journal = journal

    async def respond(self, _: ServerConnection, request: Request) -> Response | None:
        """None lets the WebSocket's handshake go on."""
        path = request.path.partition("?")[0]
        if request.method != "GET":
            return _response(HTTPStatus.METHOD_NOT_ALLOWED, b"", "text/plain", {"Allow": "GET"})
        if path == "/ws":
            return self._check_origin(request)
        if path == "/metrics":
            return _response(HTTPStatus.OK, self._metrics.page(), "text/plain; version=0.0.4", {})
        if file := find_file("/static/index.html" if _PAGE.fullmatch(path) else path):
            caching = {"Cache-Control": "no-cache", "ETag": file.etag}
            if file.etag in request.headers.get_all("If-None-Match"):
                return _response(HTTPStatus.NOT_MODIFIED, b"", file.kind, caching)
            return _response(HTTPStatus.OK, file.body, file.kind, caching)
        try:
            if path == "/healthz":
                return await self._health()
            if path.startswith(_RECORDS) and self._settings.closed:
                return _json(HTTPStatus.FORBIDDEN, {"error": "this server is closed; sign in, and ask over the wire"})
            match = path.removeprefix(_RECORDS)
            if (
                path.startswith(_RECORDS)
                and match.isalnum()
                and match.isascii()
                and (stored := await self._archive.match(match))
            ):
                return _json(HTTPStatus.OK, stored.record.model_dump())
        except StorageError as error:
            return _json(HTTPStatus.SERVICE_UNAVAILABLE, {"status": "failing", "error": str(error)})
        if not path.startswith(("/api/", "/static/")) and (page := find_file("/static/index.html")):
            return _response(HTTPStatus.NOT_FOUND, page.body, page.kind, {})
        return _json(HTTPStatus.NOT_FOUND, {"error": f"no such {'match' if path.startswith(_RECORDS) else 'page'}"})

    def _check_origin(self, request: Request) -> Response | None:
        """A browser always names the page that opens a socket. Other programs name none, and need none."""
        host = ",".join(request.headers.get_all("Host"))
        settings = self._settings
        if all(
            is_own_page(each, host, settings.host, settings.public_url) for each in request.headers.get_all("Origin")
        ):
            return None
        return _json(
            HTTPStatus.FORBIDDEN, {"error": "that page is not this server's; behind a proxy, set --public-url"}
        )

    async def _health(self) -> Response:
        if self._journal.trouble is not None:
            raise StorageError(f"cannot write to the database: {self._journal.trouble}")
        try:
            async with asyncio.timeout(_HEALTH_S):
                await self._archive.check()
        except TimeoutError:
            raise StorageError(f"the database has not answered in {_HEALTH_S} s") from None
        return _json(HTTPStatus.OK, {"status": "ok"})


def _json(status: HTTPStatus, value: object) -> Response:
    body = json.dumps(value, ensure_ascii=False).encode() + b"\n"
    return _response(status, body, "application/json", {"Cache-Control": "no-store"})


def _response(status: HTTPStatus, body: bytes, kind: str, more: dict[str, str]) -> Response:
    headers = {
        "Content-Type": f"{kind}; charset=utf-8",
        "Content-Security-Policy": _PICTURE_POLICY if kind.startswith("image/") else _POLICY,
        "X-Content-Type-Options": "nosniff",
        "Referrer-Policy": "no-referrer",  # an invitation's address is its secret
        "Connection": "close",
    }
    if status is not HTTPStatus.NOT_MODIFIED:
        headers["Content-Length"] = str(len(body))
    return Response(status.value, status.phrase, Headers(headers | more), body)
