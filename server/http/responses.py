"""HTTP responses, with the headers that every one of them has."""

import json
from email.utils import formatdate
from http import HTTPStatus

from websockets.datastructures import Headers
from websockets.http11 import Response

from ...games.text import escape_controls

METHODS = ("GET", "HEAD")

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
)
_PICTURE_POLICY = "default-src 'none'; style-src 'unsafe-inline'"  # a drawing carries its own styles


def response(status: HTTPStatus, body: bytes, kind: str, more: dict[str, str] | None = None) -> Response:
    headers = {
        "Date": formatdate(usegmt=True),
        "Content-Type": f"{kind}; charset=utf-8",
        "Content-Security-Policy": _PICTURE_POLICY if kind.startswith("image/") else _POLICY,
        "X-Content-Type-Options": "nosniff",
        "Referrer-Policy": "no-referrer",
        "Connection": "close",
    }
    if status is not HTTPStatus.NOT_MODIFIED:
        headers["Content-Length"] = str(len(body))
    return Response(status.value, status.phrase, Headers(headers | (more or {})), body)


def json_response(status: HTTPStatus, value: object, more: dict[str, str] | None = None) -> Response:
    body = escape_controls(json.dumps(value, ensure_ascii=False)).encode() + b"\n"
    return response(status, body, "application/json", {"Cache-Control": "no-store"} | (more or {}))


def error_response(status: HTTPStatus, why: str, more: dict[str, str] | None = None) -> Response:
    return json_response(status, {"error": why}, more)


def wrong_method(allowed: tuple[str, ...] = METHODS) -> Response:
    why = f"only {' and '.join(allowed)} will do here; changes are made over the WebSocket"
    return error_response(HTTPStatus.METHOD_NOT_ALLOWED, why, {"Allow": ", ".join(allowed)})
