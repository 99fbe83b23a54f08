"""The parts of the server that every ladder uses."""

from collections import Counter
from dataclasses import dataclass, field

from ...storage.read.archive import Archive
from ..accounts import Accounts
from ..lobby.challenges import Challenges
from ..play.hosted_games import HostedGames
from ..play.registry import MatchRegistry
from ..play.services import Services
from ..workers.jobs import Jobs
from ..workers.pool import Workers


@dataclass(frozen=True)
class Context:
    services: Services
    archive: Archive
    registry: MatchRegistry
    challenges: Challenges
    hosted_games: HostedGames
    accounts: Accounts
    workers: Workers
    jobs: Jobs
    unchecked: Counter[str] = field(default_factory=Counter)  # submissions, by their ladder's key
