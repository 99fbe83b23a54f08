"""Where a client really is, and how much each address is using."""

from collections import Counter
from collections.abc import Sequence
from ipaddress import IPv4Address, IPv6Address, IPv6Network, ip_address

from websockets.datastructures import Headers

from ...protocol.errors import Refused
from ..limits import Limits
from ..settings import Network
from .rate_limit import TokenBucket

_HOUR_S = 3600


def client_address(peer: str, headers: Headers, proxies: Sequence[Network]) -> str | None:
    """Return the address that limits count against, or None for a client on this machine, which is exempt.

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
    for hop in map(_read, reversed(hops)):
        if hop is None or not any(address in proxy for proxy in proxies):
            break
        address = hop
    # One household or server is given a whole /64.
    return str(address if address.version == 4 else IPv6Network((int(address), 64), strict=False))


def _read(text: str) -> IPv4Address | IPv6Address | None:
    host = text.strip()
    if host.startswith("["):  # some proxies add the port, as in [::1]:80 or 192.0.2.1:80
        host = host[1:].partition("]")[0]
    elif host.count(":") == 1:
        host = host.partition(":")[0]
    try:
        address = ip_address(host)
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address


class Addresses:
    """Counts open sockets and new accounts. The address None, which is this machine's, is never refused."""

    def __init__(self, limits: Limits) -> None:
        self.connections = 0
        self._limits = limits
        self._open: Counter[str | None] = Counter()
        self._accounts: dict[str, TokenBucket] = {}  # the least recently used first

    def arrive(self, address: str | None) -> None:
        self.connections += 1
        self._open[address] += 1

    def leave(self, address: str | None) -> None:
        self.connections -= 1
        self._open[address] -= 1
        if not self._open[address]:
            del self._open[address]

    def require_room(self, address: str | None) -> None:
        """Raises `Refused` if the socket that has just arrived is one too many."""
        limits = self._limits
        if address is not None and self.connections > limits.connections:
            raise Refused("busy", f"this server has its limit of {limits.connections:,} connections; try again later")
        if address is not None and self._open[address] > limits.address_connections:
            raise Refused("rate_limited", f"an address may have {limits.address_connections:,} connections at once")

    def count_account(self, address: str | None) -> None:
        """Count a new account. Raises `Refused` if the address may make no more just now."""
        if address is None:
            return
        most = self._limits.address_accounts
        allowance = self._accounts.pop(address, None) or TokenBucket(most, most / _HOUR_S)
        while self._accounts and self._accounts[oldest := next(iter(self._accounts))].is_full():
            del self._accounts[oldest]
        self._accounts[address] = allowance
        if not allowance.take():
            raise Refused("rate_limited", f"an address may make {most:,} new names or guests in an hour")
