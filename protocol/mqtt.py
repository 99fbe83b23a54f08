"""An MQTT broker's address and credentials, the link to it, and what to say when that fails."""

from __future__ import annotations

import logging
import socket
import ssl
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote, urlsplit

if TYPE_CHECKING:
    import aiomqtt

PASSWORD_VARIABLE = "PLYHALL_MQTT_PASSWORD"
RETRY_S = 1.0

_TIMEOUT_S = 5.0
_PORTS = {"mqtt": 1883, "mqtts": 8883}
_BAD_CREDENTIALS = (134, 135)  # MQTT's "bad user name or password" and "not authorized"
_LONGEST_PART = 200


@dataclass(frozen=True)
class Broker:
    """How to reach a broker. It prints without its credentials, so it is safe in a message."""

    host: str
    port: int
    prefix: str
    server_name: str = ""  # of the server that publishes; a subscriber has none
    user: str | None = field(default=None, repr=False)
    password: str | None = field(default=None, repr=False)
    tls: ssl.SSLContext | None = None

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"

    @classmethod
    def parse(
        cls,
        url: str,
        prefix: str,
        server_name: str | None = None,
        password: str | None = None,
        authority: Path | None = None,
    ) -> Broker:
        """A password in the URL outranks `password`. Raises `ValueError`, which repeats nothing of either."""
        _require_fit(prefix, "+#")
        if server_name is not None:
            _require_fit(server_name, "+#/")
        try:
            parts = urlsplit(url.strip())
            # A stray sign in a password would make part of it a host or a port, and messages show those.
            if parts.path not in ("", "/") or set(url) & set("?#") or not parts.hostname or parts.port == 0:
                raise ValueError
            port = parts.port or _PORTS[parts.scheme]
            user = unquote(parts.username or "", errors="strict") or None
            password = unquote(parts.password or "", errors="strict") or password or None
            if parts.scheme not in _PORTS or not parts.hostname.isprintable() or not parts.hostname.encode("idna"):
                raise ValueError
        except (ValueError, KeyError):
            raise ValueError(
                "a broker's address is mqtt://HOST:PORT or mqtts://USER:PASSWORD@HOST:PORT, with any / ? # in the "
                f"password as %2F %3F %23; or leave the password out, and set {PASSWORD_VARIABLE}"
            ) from None
        if password and not user:
            raise ValueError(f"a password, there or in {PASSWORD_VARIABLE}, needs a user: mqtt://USER@HOST:PORT")
        if not all(each.isprintable() and len(each) <= 10_000 for each in (user or "", password or "")):
            raise ValueError("a user and a password have at most 10,000 printable characters each")
        if authority is not None and parts.scheme != "mqtts":
            raise ValueError("--mqtt-ca is for TLS, so the address must begin with mqtts://")
        tls = _tls(authority) if parts.scheme == "mqtts" else None
        return cls(parts.hostname, port, prefix, server_name or "", user, password, tls)

    def client(self, **options: Any) -> aiomqtt.Client:
        """Make a client for one connection. Entering it may raise `aiomqtt.MqttError`, which `explain` words."""
        import aiomqtt  # only those who use a broker pay for the import

        quiet = logging.getLogger(f"{__name__}.client")  # the library would log every failed try
        quiet.setLevel(logging.CRITICAL)
        return aiomqtt.Client(
            self.host,
            self.port,
            username=self.user,
            password=self.password,
            tls_context=self.tls,
            timeout=_TIMEOUT_S,
            keepalive=10,
            socket_options=[(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)],
            logger=quiet,
            **options,
        )

    def explain(self, error: aiomqtt.MqttError, was_connected: bool) -> str:
        """Say what went wrong, in words that follow "The MQTT broker at HOST"."""
        cause = error.__context__  # aiomqtt keeps only the text of an `OSError`
        if was_connected:
            return "has gone away, or stopped answering"
        if getattr(getattr(error, "rc", None), "value", None) in _BAD_CREDENTIALS:
            what = "refused the user name or password" if self.user else "wants a user name and password"
            return f"{what}; give them as USER@HOST in --mqtt, and in {PASSWORD_VARIABLE}"
        if isinstance(cause, ssl.SSLCertVerificationError):
            return (
                f"has a certificate that cannot be trusted ({cause.verify_message.rstrip('.')}); "
                "use the host name that it is made out to, and give its authority's certificate with --mqtt-ca"
            )
        if isinstance(cause, TimeoutError | ssl.SSLError | ConnectionResetError):
            other = "has no TLS, use mqtt://" if self.tls else "has TLS, use mqtts://"
            return f"does not answer; if that port {other}"
        if isinstance(cause, OSError):
            return f"cannot be reached ({(cause.strerror or str(cause)).lower()}); check that it runs, and --mqtt"
        return f"refused the connection ({error})"


def _require_fit(part: str, signs: str) -> None:
    if not 0 < len(part) <= _LONGEST_PART or not part.isprintable() or set(part) & set(signs):
        raise ValueError(
            f"{part[:40]!r} cannot be part of an MQTT topic: "
            f"it needs 1 to {_LONGEST_PART} printable characters, and none of {' '.join(signs)}"
        )


def _tls(authority: Path | None) -> ssl.SSLContext:
    try:
        return ssl.create_default_context(cafile=authority)
    except ssl.SSLError:
        raise ValueError(f"{authority} holds no certificate; --mqtt-ca takes a PEM file") from None
    except OSError as error:
        raise ValueError(f"cannot read {authority}, which --mqtt-ca names: {error.strerror}") from None
