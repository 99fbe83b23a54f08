"""Clients whose environment names a proxy. The proxy is a mock, and everything stays on loopback."""

import asyncio
import base64
import os
import socket
from contextlib import suppress
from types import SimpleNamespace

import pytest

from plyhall.protocol import Client
from plyhall.server.app import run_server
from plyhall.server.settings import Settings
from tests.support.commands import free_port, plyhall

HOST = "127.0.0.2"


@pytest.fixture(autouse=True)
def no_proxy_of_the_users(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)


@pytest.fixture
async def server(database):
    async with run_server(Settings(database, HOST, 0)) as running:
        yield running


@pytest.fixture
def elsewhere(monkeypatch):
    """Makes the server count as another machine's."""
    monkeypatch.setattr("ipaddress.IPv4Address.is_loopback", property(lambda address: str(address) == "127.0.0.1"))


@pytest.fixture
async def proxy(server):
    """It speaks HTTP's CONNECT and SOCKS5, and leads only to `server`, whatever it is asked for."""
    asked = []

    async def pump(reader, writer):
        with suppress(OSError):
            while data := await reader.read(65536):
                writer.write(data)
        writer.close()

    async def tunnel(reader, writer):
        if await reader.readexactly(1) == b"\x05":
            await reader.readexactly((await reader.readexactly(1))[0])
            writer.write(b"\x05\x00")
            asked.append(await reader.read(300))
            writer.write(b"\x05\x00\x00\x01" + bytes(6))
        else:
            asked.append(await reader.readuntil(b"\r\n\r\n"))
            writer.write(b"HTTP/1.1 200 OK\r\n\r\n")
        far_reader, far_writer = await asyncio.open_connection(HOST, server.port)
        await asyncio.gather(pump(reader, far_writer), pump(far_reader, writer))

    async with await asyncio.start_server(tunnel, "127.0.0.1", 0) as listener:
        yield SimpleNamespace(address=f"127.0.0.1:{listener.sockets[0].getsockname()[1]}", asked=asked)


async def test_a_servers_own_house_bots_do_not_go_through_the_proxy(background, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as proxy:
        monkeypatch.setenv("https_proxy", f"http://127.0.0.1:{proxy.getsockname()[1]}")
        server = background("serve", "--host", HOST, "--port", 0)
        assert server.wait_for("house bots.*")[0].endswith("(weakest first)")
        proxy.setblocking(False)
        with pytest.raises(BlockingIOError):
            proxy.accept()


def test_every_address_of_this_machine_is_reached_directly_and_no_other(monkeypatch):
    from plyhall.protocol.proxy import proxy_for

    links = {"wifi": [SimpleNamespace(address="192.0.2.7"), SimpleNamespace(address="fe80::7%wifi")]}
    monkeypatch.setattr("psutil.net_if_addrs", lambda: links)
    monkeypatch.setenv("https_proxy", "http://127.0.0.1:3128")
    for host in ("192.0.2.7", "[fe80::7]", "127.8.8.8", "[::1]", "localhost", socket.gethostname()):
        assert proxy_for(f"ws://{host}:8765/ws") is None, host
    assert proxy_for("ws://192.0.2.8:8765/ws") == "http://127.0.0.1:3128"


@pytest.mark.parametrize(
    ("prefix", "sent"),
    [("http://ann:s3%2Fcret@", base64.b64encode(b"ann:s3/cret")), ("", HOST.encode()), ("socks5h://", b"\x05\x01")],
)
async def test_another_machines_server_is_reached_through_the_proxy(
    server, proxy, elsewhere, monkeypatch, prefix, sent
):
    monkeypatch.setenv("https_proxy", prefix + proxy.address)
    async with Client(server.url, name="ann") as client:
        assert client.welcome.name == "ann"
    assert [sent in each for each in proxy.asked] == [True]


@pytest.mark.parametrize(
    "url",
    [
        "ftp://ann:s3cret@127.0.0.1:{port}",
        "http://ann:s3cret@127.0.0.1:{port}/path",
        "http://ann:s3cret#@127.0.0.1:{port}",
        "http://s3cret@127.0.0.1:{port}",
        "http://127.0.0.1:s3cret",
        "http://ann:s3cret@127.0.0.1:{port}",
        "socks5h://ann:s3cret@127.0.0.1:{port}",
    ],
)
async def test_a_bad_or_absent_proxy_is_blamed_without_its_password(elsewhere, monkeypatch, url):
    monkeypatch.setenv("https_proxy", url.format(port=free_port()))
    with pytest.raises(ConnectionError) as failure:
        await Client(f"{HOST}:{free_port()}").__aenter__()
    assert "s3cret" not in str(failure.value)
    assert f"no_proxy={HOST}" in str(failure.value)


async def test_the_advice_to_do_without_a_bad_proxy_works(server, elsewhere, monkeypatch):
    monkeypatch.setenv("https_proxy", "ftp://127.0.0.1")
    monkeypatch.setenv("no_proxy", HOST)
    async with Client(server.url, name="ann") as client:
        assert client.welcome.name == "ann"


@pytest.mark.slow
@pytest.mark.parametrize(
    "url", ["ws://ann:s3cret@127.0.0.1:{port}", "postgresql://ann:s3cret@127.0.0.1/a", "ann:s3cret"]
)
def test_a_password_in_a_servers_address_is_not_repeated(url):
    assert "s3cret" not in plyhall("matches", "--server", url.format(port=free_port()), code=2).stderr


def test_a_password_in_a_url_that_is_given_to_the_wrong_option_is_not_repeated():
    assert "s3cret" not in plyhall("serve", "--proxy", "http://ann:s3cret@127.0.0.1:3128", code=2).stderr
