"""How the server runs a detached ladder. Unlike its settings, all of this may change while it goes on."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import Literal, Self

from pydantic import TypeAdapter

_DAY_MS = 24 * 3_600_000


@dataclass(frozen=True)
class Intake:
    """The terms on which a ladder takes submissions. Moments count from the Unix epoch."""

    options: str  # for every bot that is handed in
    deadline_ms: int | None = None
    per_day: int | None = None
    extensions: dict[str, int] = field(default_factory=dict)  # later deadlines, by the key of an author's name

    def deadline_of(self, author_key: str) -> int | None:
        """An extension never shortens anyone's time, even if the deadline is moved past it."""
        return None if self.deadline_ms is None else max(self.deadline_ms, self.extensions.get(author_key, 0))

    def with_extension(self, author_key: str, deadline_ms: int | None) -> Self:
        """None takes the author's extension away."""
        others = {key: ms for key, ms in self.extensions.items() if key != author_key}
        return replace(self, extensions=others if deadline_ms is None else others | {author_key: deadline_ms})

    @property
    def closes_at_ms(self) -> int | None:
        return None if self.deadline_ms is None else max([self.deadline_ms, *self.extensions.values()])

    def is_open(self, now_ms: int) -> bool:
        return self.closes_at_ms is None or now_ms <= self.closes_at_ms

    def refusal(self, author_key: str, now_ms: int, earlier_ms: Iterable[int]) -> str | None:
        """Say why an author may not hand in now, if so. `earlier_ms` has the times of their bots that count."""
        deadline_ms = self.deadline_of(author_key)
        if deadline_ms is not None and now_ms > deadline_ms:
            return f"the deadline passed at {moment_text(deadline_ms)}; ask your teacher for an extension"
        today = sorted(each for each in earlier_ms if each > now_ms - _DAY_MS)
        if self.per_day is not None and len(today) >= self.per_day:
            next_ms = today[-self.per_day] + _DAY_MS + 59_999
            return f"the limit is {self.per_day} in 24 hours; hand in the next at {moment_text(next_ms)}"
        return None


@dataclass(frozen=True)
class Plan:
    game: str  # as a worker is to name it
    game_files: str | None  # the digest of its bundle, unless it is built in
    concurrency: int | None = None  # the most matches at once, over all workers
    cores: int = 1  # that one match needs
    chooses_openings: bool = False  # whether workers are asked for them
    intake: Intake | None = None
    status: Literal["running", "paused", "idle"] = "running"  # an idle one goes on by itself when it has more to do
    trouble: str | None = None  # why it stopped short, if it did


read_plan = TypeAdapter(Plan).validate_python  # from the JSON in which it is stored


def moment_text(ms: int) -> str:
    """In this machine's time zone, which it names."""
    return f"{datetime.fromtimestamp(ms / 1000, UTC).astimezone():%Y-%m-%d %H:%M %Z}"
