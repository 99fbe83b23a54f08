"""What HTTP gives to whoever can reach the port. Names of hosts go only into headers, and are never looked up."""

import asyncio
import json
import socket
from types import SimpleNamespace

import pytest

from plyhall.server.app import run_server
from plyhall.server.settings import Settings
from plyhall.storage.errors import StorageError
from plyhall.storage.read.archive import Archive
from tests.support.wire import Wire, start_match

UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "AAAAAAAAAAAAAAAAAAAAAA==",
}
FROM_AFAR = {"X-Forwarded-For": "192.0.2.1"}


async def exchange(server, *parts):
    reader, writer = await asyncio.open_connection("127.0.0.1", server.port)
    for part in parts:
        writer.write(part)
        await asyncio.sleep(0.01 * (len(parts) > 1))
    head, *lines = (await reader.readuntil(b"\r\n\r\n")).decode().strip().split("\r\n")
    status = int(head.split()[1])
    body = b"" if status == 101 else await reader.read()
    writer.close()
    return SimpleNamespace(status=status, headers=dict(line.split(": ", 1) for line in lines), body=body)


async def ask(server, path, headers=None, method="GET", body=b""):
    lines = [f"{name}: {value}" for name, value in ({"Host": "localhost"} | (headers or {})).items()]
    return await exchange(server, "\r\n".join([f"{method} {path} HTTP/1.1", *lines, "", ""]).encode() + body)


async def statuses(server, host, match):
    """Of a page, a record, the metrics and the socket, as a page at `host` would ask for them."""
    pages = [await ask(server, path, {"Host": host}) for path in ("/", f"/api/matches/{match}", "/metrics")]
    opened = await ask(server, "/ws", UPGRADE | {"Host": host, "Origin": f"http://{host}"})
    return [each.status for each in (*pages, opened)]


@pytest.fixture(params=["127.0.0.1", "0.0.0.0"])
async def named(request, database, monkeypatch):
    """A server with a match, on a machine called Lab-12. Whatever it is told, it listens only on loopback."""
    monkeypatch.setattr(socket, "gethostname", lambda: "Lab-12")
    monkeypatch.setattr(socket, "getfqdn", lambda: "lab-12.school.example")
    loop = asyncio.get_running_loop()
    listen = loop.create_server
    monkeypatch.setattr(loop, "create_server", lambda factory, *_, **more: listen(factory, "127.0.0.1", 0))
    async with run_server(Settings(database, request.param, 0, public_url="https://hall.example")) as server:
        match = await start_match(await Wire.join(server.url, "one"), await Wire.join(server.url, "two"))
        yield server, match, request.param


async def test_a_name_that_another_site_points_at_the_server_gets_no_page_record_or_socket(named):
    server, match, _ = named
    for host in ("other.example:8765", "lab-12.other.example", "hall.example.other.example", "127.0.0.1.example"):
        assert await statuses(server, host, match) == [403] * 4, host
    assert b"--public-url" in (await ask(server, "/", {"Host": "other.example"})).body


async def test_a_class_comes_in_by_any_address_the_machines_name_or_the_public_url(named):
    server, match, listening_on = named
    hosts = ["192.168.1.20:8765", "[fd00::1]:8765", "localhost:9", "lab-12:8765", "LAB-12.local.", "hall.example"]
    for host in hosts + ["lab-12.school.example:8765"] * (listening_on == "0.0.0.0"):
        assert await statuses(server, host, match) == [200, 200, 200, 101], host


async def test_a_program_opens_the_socket_by_any_name(server):
    assert (await ask(server, "/ws", UPGRADE | {"Host": "alias.example"})).status == 101


async def test_a_closed_server_shows_its_metrics_only_to_its_own_machine_and_its_organiser(database):
    async with run_server(Settings(database, port=0, closed=True)) as server:
        bearers = [{"Authorization": f"Bearer {token}"} for token in ("wröng", server.admin_token)]
        asks = (FROM_AFAR, *(FROM_AFAR | each for each in bearers), {})
        assert [(await ask(server, "/metrics", each)).status for each in asks] == [403, 403, 200, 200]


@pytest.mark.parametrize("path", ["/healthz", "/api/matches/abc"])
async def test_only_the_operator_is_told_why_the_database_fails(server, monkeypatch, path):
    async def fail(*_, **__):
        raise StorageError("cannot read postgresql://teacher@10.0.0.5/grades")

    monkeypatch.setattr(Archive, "check", fail)
    monkeypatch.setattr(Archive, "match", fail)
    stranger, operator = await ask(server, path, FROM_AFAR), await ask(server, path)
    assert (stranger.status, operator.status, json.loads(stranger.body)["status"]) == (503, 503, "failing")
    assert b"teacher" in operator.body
    assert b"teacher" not in stranger.body


async def test_json_has_no_raw_control_character_for_a_terminal_to_obey(server, monkeypatch):
    async def fail(*_):
        raise StorageError("a\x9b2J")

    monkeypatch.setattr(Archive, "check", fail)
    body = (await ask(server, "/healthz")).body.decode()
    assert "\x9b" not in body
    assert json.loads(body)["error"] == "a\x9b2J"


async def test_head_gets_the_headers_of_get_and_no_body(server):
    for path, status in {"/": 200, "/static/main.js": 200, "/healthz": 200, "/api/matches/none": 404}.items():
        got, head = await ask(server, path), await ask(server, path, method="HEAD")
        assert (head.status, head.body, int(head.headers["Content-Length"])) == (status, b"", len(got.body))
        assert head.headers | {"Date": ""} == got.headers | {"Date": ""}


async def test_a_weak_or_listed_tag_also_saves_sending_a_file_again(server):
    tag = (await ask(server, "/static/main.js")).headers["ETag"]
    wanted = {f"W/{tag}": 304, f'"old", {tag}': 304, f'W/"old",W/{tag}': 304, "*": 304, '"old"': 200, tag[1:-1]: 200}
    assert {each: (await ask(server, "/static/main.js", {"If-None-Match": each})).status for each in wanted} == wanted


@pytest.mark.parametrize(
    ("method", "headers", "body"),
    [
        ("POST", {}, b""),
        ("POST", {"Content-Length": 3}, b"a=b"),
        ("PUT", {"Content-Length": 300_000}, b"x" * 300_000),
        ("POST", {"Transfer-Encoding": "chunked"}, b"1\r\na\r\n0\r\n\r\n"),
    ],
    ids=["empty", "form", "upload", "chunked"],
)
async def test_a_request_to_change_something_is_told_which_methods_there_are(server, method, headers, body):
    answer = await ask(server, "/api/matches/abc", headers, method, body)
    assert (answer.status, answer.headers["Allow"]) == (405, "GET, HEAD")
    assert int(answer.headers["Content-Length"]) == len(answer.body)


async def test_a_request_that_is_split_malformed_or_too_long_gets_one_answer(server):
    assert (await exchange(server, b"PO", b"ST / HTTP/1.1\r\nContent-Le", b"ngth: 1\r\n\r\n", b"a")).status == 405
    assert (await exchange(server, b"hello there\r\n")).status == 400
    assert (await ask(server, "/", {"Content-Length": 1}, body=b"a")).status == 400
    too_long = await ask(server, "/" + "a" * 10_000)
    assert (too_long.status, b"HTTP/1.1" in too_long.body) == (414, False)
