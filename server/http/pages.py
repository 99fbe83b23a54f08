"""The pages that share the WebSocket's port. All are small, and only read."""

import hmac
import re
from functools import partial
from http import HTTPStatus

from websockets.http11 import Request, Response

from ...protocol.errors import Refused
from ...storage.errors import StorageError
from ...storage.read.archive import Archive
from ..archive import queries
from ..net.addresses import client_address
from ..net.rate_limit import Shares
from ..runtime.metrics import Metrics
from ..settings import Settings
from .health import Health
from .origins import OwnNames
from .responses import METHODS, error_response, json_response, response, wrong_method
from .static import File, find_file

_RECORDS = "/api/matches/"
_INDEX = "/static/index.html"
# Each of these is the one page, whose script reads the address.
_PAGE = re.compile(
    "/|/explore|/archive|/account|/invitation|/ladders|/organiser|/(matches|players|invitations|ladders)/[^/]+"
    "|/ladders/[^/]+/(bot|organiser)|/tournaments|/tournaments/[^/]+"
)
_FOREIGN = "this server does not go by that name; use its IP address, or start it with --public-url for that name"


class Pages:
    def __init__(
        self, settings: Settings, archive: Archive, health: Health, metrics: Metrics, admin_token: str
    ) -> None:
        self._settings = settings
        self._archive = archive
        self._health = health
        self._shares = Shares(settings.limits)
        self._metrics = metrics
        self._admin_token = admin_token
        self._names = OwnNames(settings.host, settings.public_url)

    async def respond(self, peer: str, request: Request) -> Response | None:
        """Answer a request from the IP address `peer`. None lets the WebSocket's handshake go on."""
        path = request.path.partition("?")[0]
        host = ",".join(request.headers.get_all("Host"))
        if path == "/ws":
            return self._check_socket(request, host)
        if request.method not in METHODS:
            return wrong_method()
        if host and not self._names.is_own_host(host):  # a browser always names one
            return error_response(HTTPStatus.FORBIDDEN, _FOREIGN)
        return await self._page(peer, request, path)

    def _check_socket(self, request: Request, host: str) -> Response | None:
        """A browser always names the page that opens a socket. Other programs name none, and need none."""
        if request.method != "GET":
            return wrong_method(("GET",))
        for origin in request.headers.get_all("Origin"):
            if not self._names.is_own_page(origin, host):
                why = "that page is not this server's; behind a proxy, or for another name, set --public-url"
                return error_response(HTTPStatus.FORBIDDEN, why)
        return None

    async def _page(self, peer: str, request: Request, path: str) -> Response:
        if file := find_file(_INDEX if _PAGE.fullmatch(path) else path):
            return _file_response(file, request)
        if path == "/healthz":
            trouble = await self._health.trouble()
            if trouble is None:
                return json_response(HTTPStatus.OK, {"status": "ok"})
            return _failing(trouble, self._is_operator(peer, request))
        if path == "/metrics":
            if self._settings.closed and not self._is_operator(peer, request):
                why = "this server is closed; ask from its own machine, or send its admin token as a bearer token"
                return error_response(HTTPStatus.FORBIDDEN, why)
            return response(HTTPStatus.OK, self._metrics.page(), "text/plain; version=0.0.4")
        if path.startswith(_RECORDS):
            try:
                address = client_address(peer, request.headers, self._settings.proxies)
                return await self._record(path.removeprefix(_RECORDS), address)
            except StorageError as error:
                return _failing(str(error), self._is_operator(peer, request))
        if not path.startswith(("/api/", "/static/")) and (page := find_file(_INDEX)):
            return response(HTTPStatus.NOT_FOUND, page.body, page.kind)
        return error_response(HTTPStatus.NOT_FOUND, "no such page")

    async def _record(self, match: str, address: str | None) -> Response:
        if self._settings.closed:
            why = "this server is closed; use `plyhall replay ID --json` with --server, --name and --token"
            return error_response(HTTPStatus.FORBIDDEN, why)
        if not (match.isalnum() and match.isascii()):
            return error_response(HTTPStatus.NOT_FOUND, "no such match")
        share = self._shares.of(address)
        try:
            body = await share.run(partial(queries.as_json, self._archive, match))
        except Refused as refusal:
            if refusal.code == "not_found":
                return error_response(HTTPStatus.NOT_FOUND, "no such match")
            return error_response(HTTPStatus.TOO_MANY_REQUESTS, str(refusal))
        share.charge_for_answer(len(body))
        return response(HTTPStatus.OK, body, "application/json", {"Cache-Control": "no-store"})

    def _is_operator(self, peer: str, request: Request) -> bool:
        """Say whether it comes from this machine through no proxy, or has the admin token."""
        scheme, _, token = ",".join(request.headers.get_all("Authorization")).partition(" ")
        has_token = scheme.lower() == "bearer" and hmac.compare_digest(token.encode(), self._admin_token.encode())
        return has_token or client_address(peer, request.headers, ()) is None


def _file_response(file: File, request: Request) -> Response:
    caching = {"Cache-Control": "no-cache", "ETag": file.etag}
    # A proxy that compresses a file marks its tag as weak, with W/.
    known = {tag.strip().removeprefix("W/") for tag in ",".join(request.headers.get_all("If-None-Match")).split(",")}
    if known & {file.etag, "*"}:
        return response(HTTPStatus.NOT_MODIFIED, b"", file.kind, caching)
    return response(HTTPStatus.OK, file.body, file.kind, caching)


def _failing(cause: str, to_operator: bool) -> Response:
    """A cause may name the database's path, host or user, which are no stranger's business."""
    why = cause if to_operator else "ask from the server's own machine, or send its admin token, to see the cause"
    return json_response(HTTPStatus.SERVICE_UNAVAILABLE, {"status": "failing", "error": why})
