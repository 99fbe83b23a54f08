"""Gives workers the jobs that run users' code or a search, which the server never does: checks, and openings."""

import asyncio
from collections import defaultdict, deque
from dataclasses import dataclass, field

from ...protocol import events, requests
from ..ids import new_id
from ..net.connection import Connection
from .pool import Worker, Workers

Order = events.CheckJob | events.OpeningsJob

_TRIES = 3


class JobFailed(Exception):
    """Workers have tried, and could not do it. The message says why."""


@dataclass(eq=False)
class _Job:
    order: Order
    done: asyncio.Future[requests.JobDone]
    failed_on: list[Worker] = field(default_factory=list)


class Jobs:
    """Someone is waiting for each job. So a worker with no free slot still takes one, and begins no match meanwhile."""

    def __init__(self, workers: Workers) -> None:
        self._workers = workers
        self._queue: deque[_Job] = deque()
        self._given: defaultdict[Worker, dict[str, _Job]] = defaultdict(dict)
        workers.enlist(self, is_urgent=True)

    @property
    def has_workers(self) -> bool:
        return bool(self._workers.present)

    async def run(self, order: Order) -> requests.JobDone:
        """Wait for a worker to do it, however long there is none. Raises `JobFailed`."""
        job = _Job(order.model_copy(update={"job": new_id(12)}), asyncio.get_running_loop().create_future())
        self._queue.append(job)
        self._hand_out()
        return await job.done

    def finish(self, connection: Connection, report: requests.JobDone) -> None:
        """A report of a job that has been given to another worker meanwhile is ignored."""
        worker = self._workers.of(connection)
        if worker is None or (job := self._given[worker].pop(report.job, None)) is None:
            return
        if report.trouble is not None:
            worker.trouble = report.trouble
            job.failed_on.append(worker)
        if job.done.cancelled():
            pass
        elif report.trouble is None:
            job.done.set_result(report)
        elif len(job.failed_on) < _TRIES * len(self._workers.present):
            self._queue.append(job)
        else:
            job.done.set_exception(JobFailed(report.trouble))
        self._hand_out()
        self._workers.offer(worker.id)

    def _hand_out(self) -> None:
        self._workers.spread(self)
        for worker in self._workers.present.values():
            self.use(worker, 1)

    def slots_on(self, worker: Worker) -> int:
        return len(self._given.get(worker, ()))

    def use(self, worker: Worker, slots: int) -> bool:
        while self.slots_on(worker) < max(1, slots) and (job := self._next_for(worker)):
            self._queue.remove(job)
            self._given[worker][job.order.job] = job
            worker.connection.send(job.order)
        return bool(self._queue)

    def _next_for(self, worker: Worker) -> _Job | None:
        """A job goes back to a worker that has failed at it only once all the others have failed as often."""
        present = self._workers.present.values()
        fitting = (job for job in self._queue if job.failed_on.count(worker) == min(map(job.failed_on.count, present)))
        return next(fitting, None)

    def lose(self, worker: Worker) -> None:
        self._queue.extendleft(self._given.pop(worker, {}).values())
        self._hand_out()
