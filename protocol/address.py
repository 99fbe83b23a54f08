"""A server's address, as people give it."""

from urllib.parse import urlsplit

_SCHEMES = {"ws": "ws", "http": "ws", "wss": "wss", "https": "wss"}


def socket_url(address: str) -> str:
    """The WebSocket's URL, from itself, the browser's address or `HOST:PORT`. Raises `ValueError`.

    No error repeats the address, and no URL has a password, so both are safe in a message or on a command line.
    """
    text = address.strip()
    if "@" in text:
        raise ValueError("a server's address takes no user or password; a player signs in with a name and a token")
    try:
        parts = urlsplit(text if "://" in text else f"ws://{text}")
        if parts.scheme not in _SCHEMES or not parts.hostname or parts.port == 0:
            raise ValueError
        parts.hostname.encode("idna")
    except ValueError:
        raise ValueError("that is not a server's address, such as ws://127.0.0.1:8765") from None
    return f"{_SCHEMES[parts.scheme]}://{parts.netloc}{parts.path.rstrip('/').removesuffix('/ws')}/ws"


def page_url(url: str) -> str:
    """The browser's address, from the WebSocket's URL."""
    return "http" + url.removeprefix("ws").removesuffix("/ws")
