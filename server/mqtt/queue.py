"""What the feed has yet to publish, and what it gives up first when it cannot keep up. It does no I/O."""

from collections import OrderedDict, deque
from collections.abc import Callable
from typing import NamedTuple

QUEUED_EVENTS = 10_000
REFRESH_S = 1.0


class Message(NamedTuple):
    topic: str
    payload: bytes
    retain: bool = False
    last: bool = False  # a match's `ended`, or the clearing of its state


class PublishQueue:
    """Moves are lost first, since a retained state mends that gap. Nothing mends the loss of a result."""

    def __init__(self) -> None:
        self._events: deque[Message] = deque()
        self._overdue: deque[Message] = deque(maxlen=2 * QUEUED_EVENTS)  # ends that were pushed out of `_events`
        self._retained: dict[str, Callable[[], bytes]] = {}  # by topic: how to make the present payload
        self._stale: OrderedDict[str, float] = OrderedDict()  # by topic: when it is due, earliest first

    def __len__(self) -> int:
        return len(self._events) + len(self._overdue) + len(self._stale)

    def add(self, message: Message) -> None:
        self._events.append(message)
        if len(self._events) > QUEUED_EVENTS and (oldest := self._events.popleft()).last:
            self._overdue.append(oldest)

    def keeps(self, topic: str) -> bool:
        return topic in self._retained

    def keep(self, topic: str, payload: Callable[[], bytes], now_s: float) -> None:
        self._retained[topic] = payload
        self.touch(topic, now_s)

    def touch(self, topic: str, now_s: float) -> None:
        """Have a topic published again within a second. Each has its own deadline, which spreads out the load."""
        self._stale.setdefault(topic, now_s + REFRESH_S)

    def clear(self, topic: str) -> None:
        self._retained.pop(topic, None)
        self._stale.pop(topic, None)
        self.add(Message(topic, b"", retain=True, last=True))

    def renew(self) -> None:
        """Make everything that is kept due at once: a restarted broker has forgotten it."""
        self._stale = OrderedDict.fromkeys(self._retained, 0.0)

    def due_s(self) -> float | None:
        """Return when `take` will next have something to give."""
        return 0.0 if self._events or self._overdue else next(iter(self._stale.values()), None)

    def take(self, most: int, now_s: float) -> list[Message]:
        """Take a batch. States have the first claim on its room, but go last, so as not to overtake its moves."""
        ends = [self._overdue.popleft() for _ in range(min(most // 2, len(self._overdue)))]
        states: list[Message] = []
        while self._stale and len(ends) + len(states) < most and next(iter(self._stale.values())) <= now_s:
            topic, _ = self._stale.popitem(last=False)
            states.append(Message(topic, self._retained[topic](), retain=True))
        room = most - len(ends) - len(states)
        return [*ends, *(self._events.popleft() for _ in range(min(room, len(self._events)))), *states]

    def put_back(self, messages: list[Message]) -> None:
        """Of what may not have arrived, the ends are sent again. `renew` makes up for the rest."""
        self._overdue.extend(each for each in messages if each.last)
