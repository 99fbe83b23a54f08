import asyncio
import socket
from types import SimpleNamespace

import pytest
from websockets.exceptions import InvalidStatus

from plyhall.server.app import run_server
from plyhall.server.http import origins
from plyhall.server.settings import Settings
from tests.support.wire import Wire, get


async def raw_get(server, path, *headers):
    reader, writer = await asyncio.open_connection("127.0.0.1", server.port)
    writer.write("\r\n".join([f"GET {path} HTTP/1.1", "Host: localhost", *headers, "", ""]).encode())
    response = (await reader.read()).decode()
    writer.close()
    return response


async def test_health_and_records(server):
    assert await get(server.url, "/healthz") == (200, {"status": "ok"})
    assert (await get(server.url, "/api/matches/nothing"))[0] == 404
    assert (await get(server.url, "/healthz", method="DELETE"))[0] == 405


@pytest.mark.parametrize("path", ["/", "/matches/abc?ply=3", "/archive", "/players/%3Cscript%3E", "/invitation"])
async def test_every_page_has_a_strict_policy_and_echoes_nothing(server, path):
    head, body = (await raw_get(server, path)).split("\r\n\r\n")
    assert head.startswith("HTTP/1.1 200")
    assert "Content-Security-Policy: default-src 'none'; script-src 'self';" in head
    assert "unsafe" not in head
    assert body == (await get(server.url, "/"))[1]


@pytest.mark.parametrize(
    "path",
    ["/static/../pyproject.toml", "/static/%2e%2e/setup.py", "/static/__init__.py", "/static//etc/passwd", "/static/"],
)
async def test_nothing_but_the_browsers_files_is_served(server, path):
    assert (await raw_get(server, path)).startswith("HTTP/1.1 404")


async def test_an_unchanged_file_is_not_sent_again(server):
    etag = next(line[6:] for line in (await raw_get(server, "/static/main.js")).splitlines() if line.startswith("ETag"))
    assert (await raw_get(server, "/static/main.js", f"If-None-Match: {etag}")).startswith("HTTP/1.1 304")


async def test_only_our_own_pages_may_open_the_socket(database):
    async with run_server(Settings(database, port=0, public_url="https://hall.example.org")) as server:
        for origin in (f"http://127.0.0.1:{server.port}", "https://hall.example.org"):
            wire = await Wire.open(server.url, origin=origin)
            assert (await wire.ask("hello", protocol=1, views=True))["public_url"] == "https://hall.example.org"
        for origin in ("https://other.example.org", "http://127.0.0.1:1", "null"):
            with pytest.raises(InvalidStatus, match="403"):
                await Wire.open(server.url, origin=origin)


def test_the_lan_address_is_not_a_containers_bridge_or_a_dead_link(monkeypatch):
    links = {
        "lo": "127.0.0.1",
        "docker0": "172.17.0.1",
        "down": "192.168.9.9",
        "none": "169.254.1.1",
        "wifi": "10.1.2.3",
    }
    addresses = {name: [SimpleNamespace(family=socket.AF_INET, address=each)] for name, each in links.items()}
    monkeypatch.setattr("psutil.net_if_addrs", lambda: addresses)
    monkeypatch.setattr("psutil.net_if_stats", lambda: {name: SimpleNamespace(isup=name != "down") for name in links})
    assert origins.lan_address() == "10.1.2.3"
