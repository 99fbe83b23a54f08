"""How a server is set up."""

from dataclasses import dataclass
from ipaddress import IPv4Network, IPv6Network

from ..games import Game
from ..protocol.constants import PING_INTERVAL_S, PING_TIMEOUT_S
from ..protocol.mqtt import Broker
from ..storage.location import Location
from .limits import Limits

Network = IPv4Network | IPv6Network


@dataclass(frozen=True)
class Settings:
    database: Location
    host: str = "127.0.0.1"
    port: int = 8765  # 0 takes any free one
    public_url: str | None = None  # where browsers reach it, for links
    games: tuple[Game, ...] = ()  # besides the built-in ones with their default options
    admin_token: str | None = None  # by default the database's last one, or a new one
    worker_token: str | None = None  # by default one that follows from the admin token
    closed: bool = False  # only the roster may come in
    broker: Broker | None = None
    mqtt_even_if_closed: bool = False  # the organiser vouches for whoever can read the broker
    limits: Limits = Limits()  # noqa: RUF009
    proxies: tuple[Network, ...] = ()  # whose word for a client's address is believed
    temporary: bool = False  # started by a command for as long as it runs
    restart_wait_ms: int = 30_000
    ping_interval_s: float = PING_INTERVAL_S
    ping_timeout_s: float = PING_TIMEOUT_S

    @property
    def publishes_matches(self) -> bool:
        """A server cannot tell who reads its broker, so a closed one keeps matches and ladders out of the feed."""
        return not self.closed or self.mqtt_even_if_closed
