"""Where browsers reach this server, and which pages may open its socket."""

import socket
from contextlib import suppress
from ipaddress import ip_address
from urllib.parse import urlsplit

import psutil

_DEFAULT_PORTS = {"http": 80, "https": 443}


def lan_address() -> str | None:
    """This machine's likeliest address on its own network. 172.16/12 comes last, since containers' bridges use it."""
    up = {name for name, stats in psutil.net_if_stats().items() if stats.isup}
    found = [
        each.address
        for name, addresses in psutil.net_if_addrs().items()
        for each in addresses
        if name in up and each.family == socket.AF_INET
        if not (ip_address(each.address).is_loopback or ip_address(each.address).is_link_local)
    ]
    return min(
        found, key=lambda address: (address.startswith("172."), not address.startswith("192.168.")), default=None
    )


def origin_of(url: str) -> str | None:
    """An address with no path, as a browser's `Origin` header would spell it; None for anything else."""
    with suppress(ValueError):
        parts = urlsplit(url)
        bare = parts.path in ("", "/") and not (parts.query or parts.fragment or parts.username)
        if parts.scheme in _DEFAULT_PORTS and parts.hostname and bare:
            host = f"[{parts.hostname}]" if ":" in parts.hostname else parts.hostname.encode("idna").decode()
            port = "" if parts.port in (None, _DEFAULT_PORTS[parts.scheme]) else f":{parts.port}"
            return f"{parts.scheme}://{host}{port}"
    return None


def is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ip_address(host).is_loopback
    return host == "localhost"


def is_own_page(origin: str, host_header: str, listening_on: str, public_url: str | None) -> bool:
    """Whether a page from `origin` is one of ours, and not another site's using a visitor's browser to get in."""
    page = origin_of(origin)
    if page is None:
        return False
    if page == public_url:
        return True
    parts = urlsplit(page)
    # Another site can point its own name at 127.0.0.1, so on loopback it is not enough that the two headers agree.
    return parts.netloc == host_header.lower() and (is_loopback(parts.hostname or "") or not is_loopback(listening_on))
