"""The workers that are connected, and the sharing of their slots."""

from dataclasses import dataclass
from typing import Protocol

from ...protocol import events
from ...protocol.maps import ListedWorker
from ..net.connection import Connection

NO_WORKER = "no worker is connected"


@dataclass(eq=False)
class Worker:
    id: str
    slots: int
    connection: Connection
    trouble: str | None = None  # the last thing that it could not do


class Claimant(Protocol):
    """Something that has work for workers: a ladder, or the queue of jobs."""

    def slots_on(self, worker: Worker) -> int:
        """Count the slots that it is using there."""

    def use(self, worker: Worker, slots: int) -> bool:
        """Use up to so many there, those in use included. Returns whether it could have work for another worker."""

    def lose(self, worker: Worker) -> None:
        """The worker has gone."""


class Workers:
    def __init__(self) -> None:
        self.present: dict[str, Worker] = {}
        self._claimants: list[Claimant] = []  # the one that was served longest ago comes first
        self._urgent: set[Claimant] = set()

    def enlist(self, claimant: Claimant, is_urgent: bool = False) -> None:
        """An urgent claimant gets each free slot before the others."""
        if claimant not in self._claimants:
            self._claimants.insert(0, claimant)
        if is_urgent:
            self._urgent.add(claimant)

    def release(self, claimant: Claimant) -> None:
        if claimant in self._claimants:
            self._claimants.remove(claimant)
            for worker in self.present.values():
                self.offer(worker.id)

    def arrive(self, connection: Connection) -> None:
        if connection.slots is not None and (name := connection.identity.worker) is not None:
            if (older := self.present.get(name)) is not None:
                self.leave(older.connection)
                older.connection.send_away("the same worker has connected again")
            self.present[name] = Worker(name, connection.slots, connection)
            self.offer(name)

    def leave(self, connection: Connection) -> None:
        if (worker := self.of(connection)) is not None:
            del self.present[worker.id]
            for claimant in list(self._claimants):
                claimant.lose(worker)

    def of(self, connection: Connection) -> Worker | None:
        worker = self.present.get(connection.identity.worker or "")
        return worker if worker is not None and worker.connection is connection else None

    def busy(self, worker: Worker) -> int:
        return sum(each.slots_on(worker) for each in self._claimants)

    def offer(self, name: str | None) -> None:
        """Share out one worker's free slots. The ladder that has fewest in all goes first."""
        if (worker := self.present.get(name or "")) is None:
            return
        ladders = [each for each in self._claimants if each not in self._urgent]
        if len(ladders) > 1:
            ladders.sort(key=lambda each: sum(map(each.slots_on, self.present.values())))
        for claimant in (*self._urgent, *ladders):
            self._serve(claimant, worker)

    def spread(self, claimant: Claimant) -> None:
        """Offer a claimant the slots that nobody has wanted, for as long as it takes them."""
        for worker in self.present.values():
            if self.busy(worker) < worker.slots and not self._serve(claimant, worker):
                return

    def _serve(self, claimant: Claimant, worker: Worker) -> bool:
        before = claimant.slots_on(worker)
        wants_more = claimant.use(worker, max(0, worker.slots - self.busy(worker) + before))
        if claimant.slots_on(worker) > before:
            self._claimants.remove(claimant)
            self._claimants.append(claimant)
        return wants_more

    def listing(self) -> events.Workers:
        return events.Workers(
            workers=[
                ListedWorker(name=each.connection.name, slots=each.slots, busy=self.busy(each), trouble=each.trouble)
                for each in self.present.values()
            ]
        )
