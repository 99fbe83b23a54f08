"""A server's address, as people give it."""

from urllib.parse import urlsplit

_SCHEMES = {"ws": "ws", "http": "ws", "wss": "wss", "https": "wss"}


def socket_url(address: str) -> str:
    """The WebSocket's URL, from itself, the browser's address or `HOST:PORT`. Raises `ValueError`."""
    text = address.strip()
    try:
        parts = urlsplit(text if "://" in text else f"ws://{text}")
        if parts.scheme not in _SCHEMES or not parts.hostname or parts.port == 0:
            raise ValueError
        parts.hostname.encode("idna")
    except ValueError:
        raise ValueError(f"{address!r} is not a server's address, such as ws://127.0.0.1:8765") from None
    return f"{_SCHEMES[parts.scheme]}://{parts.netloc}{parts.path.rstrip('/').removesuffix('/ws')}/ws"


def page_url(url: str) -> str:
    """The browser's address, from the WebSocket's URL."""
    return "http" + url.removeprefix("ws").removesuffix("/ws")
