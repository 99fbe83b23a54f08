"""Where a client really is, and how much each address is using."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address

from websockets.datastructures import Headers

from ...protocol.errors import Refused
from ..limits import Limits, TokenBucket

Network = IPv4Network | IPv6Network

_HOUR_S = 3600


def client_address(peer: str, headers: Headers, proxies: Sequence[Network]) -> str | None:
    """What the limits by address count against. None for a client on this machine, which is exempt.

    Each proxy adds the address that it saw to the end of X-Forwarded-For, and whatever comes before the entry of
    the last one that we trust is the client's own word.
    """
    address = _read(peer)
    if address is None:
        return peer
    relayed = any(name in headers for name in ("X-Forwarded-For", "Forwarded", "X-Real-IP"))
    if address.is_loopback and not relayed:
        return None
    hops = ",".join(headers.get_all("X-Forwarded-For")).split(",")
    while hops and any(address in proxy for proxy in proxies) and (before := _read(hops.pop())) is not None:
        address = before
    # One household or server is given a whole /64.
    return str(address if address.version == 4 else IPv6Network((int(address), 64), strict=False))


def _read(text: str) -> IPv4Address | IPv6Address | None:
    host = text.strip()
    if host.startswith("[") or host.count(":") == 1:  # some proxies add the port
        host = host.removeprefix("[").partition("]" if host.startswith("[") else ":")[0]
    try:
        address = ip_address(host)
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address


class Addresses:
    def __init__(self, limits: Limits) -> None:
        self.connections = 0
        self._limits = limits
        self._open: Counter[str | None] = Counter()
        self._accounts: dict[str, TokenBucket] = {}

    @contextmanager
    def admit(self, address: str | None) -> Iterator[None]:
        """For as long as a socket is open. Raises `Refused`."""
        limits = self._limits
        if address is not None and self.connections >= limits.connections:
            raise Refused("busy", f"this server has its limit of {limits.connections:,} connections; try again later")
        if address is not None and self._open[address] >= limits.address_connections:
            raise Refused("rate_limited", f"an address may have {limits.address_connections:,} connections at once")
        self.connections += 1
        self._open[address] += 1
        try:
            yield
        finally:
            self.connections -= 1
            self._open[address] -= 1
            if not self._open[address]:
                del self._open[address]

    def count_account(self, address: str | None) -> None:
        """Raises `Refused` if the address may make no more just now."""
        if address is None:
            return
        most = self._limits.address_accounts
        allowance = self._accounts.pop(address, None) or TokenBucket(most, most / _HOUR_S)
        while self._accounts and self._accounts[oldest := next(iter(self._accounts))].is_full():
            del self._accounts[oldest]
        self._accounts[address] = allowance
        if not allowance.take():
            raise Refused("rate_limited", f"an address may make {most:,} new names or guests in an hour")
