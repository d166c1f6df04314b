"""The server's worker processes, in three lanes: for quick jobs, for matches and for heavy jobs.

Each lane has its own workers and its own queue, so a quick job never waits behind the others.
"""

import asyncio
import contextlib
import math
import sys
import time
from functools import partial
from typing import Any

from fleetrules import Shelf
from fleetrules.processes import LOWEST_PRIORITY, JobStopped, Setup, WorkerLost, Workers
from fleetrules.web import worker
from fleetrules.web.answers import Answer, Unsent, refusal
from fleetrules.web.limits import Capacity
from fleetrules.web.worker import Job, Lane, Outcome, Unanswered

# Quick jobs come in runs, as from someone who types. A run is over after so many seconds.
_RUN_ENDS_AFTER = 1.0
# Moves that start together share their writes to the disk, and then leave the event loop free.
_JOBS_IN_A_GROUP = 16
# How far the workers of each lane lower their priority.
_NICENESS = {Lane.QUICK: 0, Lane.MATCHES: 10, Lane.HEAVY: LOWEST_PRIORITY}


class _Busy(Exception):
    """No worker is free, and none will be soon."""


class Pace:
    """Holds the jobs of matches to a rate while quick jobs keep coming, and else lets them all by.

    Workers have priorities, but the one event loop has none. Matches that move without a pause
    would fill it, and `benchmarks.load` shows that a check would then take ten times as long.
    """

    def __init__(self, jobs_a_second: float) -> None:
        self._gap = _JOBS_IN_A_GROUP / jobs_a_second
        self._last_quick = -math.inf
        # When the last group starts, and how many jobs it has.
        self._start, self._jobs = -math.inf, 0

    def note_quick_job(self) -> None:
        self._last_quick = time.monotonic()

    def delay(self) -> float:
        """Takes a place for one job of a match, and gives the seconds until it may start."""
        now = time.monotonic()
        if now - self._last_quick > _RUN_ENDS_AFTER:
            return 0
        if self._jobs == _JOBS_IN_A_GROUP or now >= self._start + self._gap:
            self._start, self._jobs = max(now, self._start + self._gap), 0
        self._jobs += 1
        return max(0, self._start - now)


class _Queue:
    """The workers of one lane, and the jobs that wait for them.

    A job is refused if all `places` are taken, or once it has waited for `patience` seconds.
    """

    def __init__(
        self, setup: Setup, workers: int, places: int, patience: float, pace: Pace | None
    ) -> None:
        self.workers = Workers(workers, setup)
        self._room, self._patience, self._pace = workers + places, patience, pace

    async def run(self, job: Job, seconds: float) -> Outcome:
        """Raises JobStopped if the job runs for longer. Cancelling this call stops the job too."""
        if not self._room:
            raise _Busy
        self._room -= 1
        try:
            if self._pace and (delay := self._pace.delay()):
                await asyncio.sleep(delay)
            return await self._in_line(job, seconds)
        except WorkerLost as error:
            return Unanswered(str(error))
        finally:
            self._room += 1

    async def _in_line(self, job: Job, seconds: float) -> Outcome:
        with self.workers.running(partial(worker.run, job), seconds) as queued:
            outcome = asyncio.wrap_future(queued)
            try:
                await asyncio.wait([outcome], timeout=self._patience)
                if queued.cancel():
                    raise _Busy
                return await outcome
            finally:
                outcome.cancel()


class Pool:
    """The server's `JobRunner`. Start it on the main thread, and use it from one event loop."""

    def __init__(self, shelf: Shelf, capacity: Capacity) -> None:
        self._capacity = c = capacity
        self._pace = Pace(c.match_pace)
        prepare = partial(worker.prepare, shelf, c.search_memory)
        # Each worker runs the main script's imports again, so those are best done beforehand too.
        commands = [name for name in sys.modules if name.startswith("fleetrules.cli.")]
        preload = worker.WARM_UP, worker.__name__, *commands
        sizes = {
            Lane.QUICK: (c.quick_workers, c.quick_queue, c.patience, None),
            Lane.MATCHES: (c.match_workers, c.match_queue, c.match_patience, self._pace),
            Lane.HEAVY: (c.heavy_workers, c.heavy_queue, c.patience, None),
        }
        self._lanes = {
            lane: _Queue(Setup(prepare, _NICENESS[lane], c.memory, preload), *size)
            for lane, size in sizes.items()
        }
        self._seconds = {Lane.QUICK: c.quick_seconds, Lane.MATCHES: c.match_seconds}

    def start(self) -> None:
        """Waits until a quick job could be answered at once. Other workers start when needed."""
        self._lanes[Lane.QUICK].workers.start(wait=True)

    def close(self) -> None:
        for lane in self._lanes.values():
            lane.workers.shutdown()

    async def answer(
        self, job: Job, lane: Lane, unknown: dict[str, Any] | None = None
    ) -> Answer | Unsent:
        try:
            outcome = await self._run(job, lane)
        except _Busy:
            return refusal(503, "busy", "every worker is busy; try again in a moment")._replace(
                retry_after=1
            )
        return outcome.answer(unknown) if isinstance(outcome, Unanswered) else outcome

    async def _run(self, job: Job, lane: Lane) -> Outcome:
        """A job that is too slow for its lane, as even a check can be, starts again as heavy."""
        if lane is Lane.QUICK:
            self._pace.note_quick_job()
        if lane is not Lane.HEAVY:
            with contextlib.suppress(JobStopped):
                return await self._lanes[lane].run(job, self._seconds[lane])
        try:
            return await self._lanes[Lane.HEAVY].run(job, job.asked.seconds + self._capacity.grace)
        except JobStopped:
            return Unanswered.late(job)
