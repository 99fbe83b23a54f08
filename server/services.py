"""What every part of a running server shares."""

from dataclasses import dataclass

from ..storage.write.journal import Journal
from .limits import Limits
from .mqtt.feed import Feed
from .play.timekeeper import Timekeeper
from .runtime.metrics import Metrics
from .runtime.tasks import Tasks


@dataclass(frozen=True)
class Services:
    journal: Journal
    time: Timekeeper
    tasks: Tasks
    feed: Feed | None
    limits: Limits
    metrics: Metrics
