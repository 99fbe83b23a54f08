"""How large a message the broker takes, and how a ladder's report is cut to fit. It does no I/O."""

from ...protocol import constants, events
from ...protocol.codec import encode

_ALWAYS_TAKEN_BYTES = 4096
_BREAKS = 2  # under large payloads, before the limit is lowered


class PayloadLimit:
    """MQTT 3.1.1 has no way to state a limit: a broker just hangs up. So a lower one than ours is found by trial."""

    def __init__(self) -> None:
        self.most_bytes = constants.FRAME_BYTES
        self._taken_bytes = _ALWAYS_TAKEN_BYTES
        self._breaks = 0

    def taken(self, size: int) -> None:
        if size > self._taken_bytes:
            self._taken_bytes, self._breaks = size, 0

    def broke(self, size: int) -> bool:
        """The link broke under a payload of this size. Says whether that has lowered the limit.

        One break may be chance, and so is any under a size that the broker has taken before.
        """
        if size <= self._taken_bytes:
            return False
        self._breaks += 1
        if self._breaks < _BREAKS:
            return False
        self.most_bytes, self._breaks = max(self._taken_bytes, size // 2), 0
        return True


def ladder_payload(report: events.Ladder, server: str, most_bytes: int) -> bytes:
    """The pairings are left out first, since they grow as the square of the entrants. Then the lowest places are."""
    if len(payload := encode(report, server=server)) <= most_bytes:
        return payload
    rows = report.standings
    while True:
        payload = encode(report.model_copy(update={"standings": rows, "pairings": []}), more=True, server=server)
        if len(payload) <= most_bytes or not rows:
            return payload
        rows = rows[: min(len(rows) - 1, len(rows) * most_bytes // len(payload))]
