"""Where browsers reach this server, and which names and pages are its own."""

import socket
from contextlib import suppress
from ipaddress import ip_address
from urllib.parse import urlsplit

import psutil

_DEFAULT_PORTS = {"http": 80, "https": 443}
_ONLY_THIS_MACHINE = ("127.0.0.1", "::1", "localhost")


def lan_address() -> str | None:
    """Guess this machine's address on its own network. 172.16/12 comes last, since containers' bridges use it."""
    up = {name for name, stats in psutil.net_if_stats().items() if stats.isup}
    found = [
        each.address
        for name, addresses in psutil.net_if_addrs().items()
        for each in addresses
        if name in up and each.family == socket.AF_INET
        if not (ip_address(each.address).is_loopback or ip_address(each.address).is_link_local)
    ]
    found.sort(key=lambda address: (address.startswith("172."), not address.startswith("192.168.")))
    return found[0] if found else None


def origin_of(url: str) -> str | None:
    """Spell an address with no path as a browser's `Origin` header would. Anything else gives None."""
    with suppress(ValueError):
        parts = urlsplit(url)
        bare = parts.path in ("", "/") and not (parts.query or parts.fragment or parts.username)
        if parts.scheme in _DEFAULT_PORTS and parts.hostname and bare:
            host = f"[{parts.hostname}]" if ":" in parts.hostname else parts.hostname.encode("idna").decode()
            port = "" if parts.port in (None, _DEFAULT_PORTS[parts.scheme]) else f":{parts.port}"
            return f"{parts.scheme}://{host}{port}"
    return None


class OwnNames:
    """The names that browsers may call this server by.

    Another site can point a name of its own at any address, which is called DNS rebinding. A visitor's browser then
    takes this server for that site, and only the name in its requests tells them apart. An IP address is always ours.
    """

    def __init__(self, listening_on: str, public_url: str | None) -> None:
        machine = socket.gethostname()
        short = machine.partition(".")[0]
        names = [listening_on, "localhost", machine, short, f"{short}.local", _name_in(public_url or "")]
        if listening_on not in _ONLY_THIS_MACHINE:  # the look-up may be slow, and only other machines need it
            names.append(socket.getfqdn())
        self._names = {name.lower() for name in names if name}
        self._public_url = public_url

    def is_own_host(self, host_header: str) -> bool:
        name = _name_in(f"http://{host_header}")
        return name in self._names or name.endswith(".localhost") or _is_address(name)

    def is_own_page(self, origin: str, host_header: str) -> bool:
        """Say whether a page from `origin` is ours, and not another site's that uses a visitor's browser to get in."""
        page = origin_of(origin)
        if page is None:
            return False
        if page == self._public_url:
            return True
        return urlsplit(page).netloc == host_header.lower() and self.is_own_host(host_header)


def _name_in(url: str) -> str:
    """Return the host's name, which is empty unless `url` is an address with no path."""
    return (urlsplit(origin_of(url) or "").hostname or "").removesuffix(".")


def _is_address(name: str) -> bool:
    try:
        ip_address(name)
    except ValueError:
        return False
    return True
