"""What every part of a running server shares."""

from dataclasses import dataclass

from ...storage.write.journal import Journal
from ..limits import Limits
from ..mqtt.feed import Feed
from ..runtime.metrics import Metrics
from ..runtime.tasks import Tasks
from .timekeeper import Timekeeper


@dataclass(frozen=True)
class Services:
    journal: Journal
    time: Timekeeper
    tasks: Tasks
    feed: Feed | None
    limits: Limits
    metrics: Metrics
