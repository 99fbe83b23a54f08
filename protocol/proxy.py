"""Which proxy, if any, a client goes through. A proxy's URL may hold a password, so no message repeats it."""

import socket
from ipaddress import ip_address

from websockets.exceptions import InvalidProxy
from websockets.proxy import get_proxy, parse_proxy
from websockets.uri import parse_uri


class BadProxy(Exception):
    pass


def proxy_for(url: str) -> str | None:
    """The one that the environment names for a server, unless that server is on this machine."""
    server = parse_uri(url)
    proxy = get_proxy(server)
    if proxy is None or is_this_machine(server.host):
        return None
    proxy = proxy.strip() if "://" in proxy else f"http://{proxy.strip()}"
    try:
        parse_proxy(proxy)
    except (InvalidProxy, ValueError):
        raise BadProxy(
            "the proxy in https_proxy, http_proxy or the like is not http://USER:PASSWORD@HOST:PORT, or the same with "
            "https:// or socks5h://, with any / ? # in the password as %2F %3F %23. "
            f"To do without it, set no_proxy={server.host}"
        ) from None
    return proxy


def proxy_name(proxy: str) -> str:
    parts = parse_proxy(proxy)
    return f"the proxy at {parts.host}, port {parts.port}"


def is_this_machine(host: str) -> bool:
    """Whether `host` is this machine. A name is never looked up, since behind a proxy that may hang."""
    try:
        address = ip_address(host.partition("%")[0])
    except ValueError:
        return host in ("localhost", socket.gethostname().lower()) or host.endswith(".localhost")
    if address.is_loopback or address.is_unspecified:
        return True
    import psutil  # only those who have a proxy pay for the import

    own = (each.address.partition("%")[0] for link in psutil.net_if_addrs().values() for each in link)
    return str(address) in own
