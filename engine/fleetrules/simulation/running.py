"""Runs a simulation: cuts its deals into tasks, has them played, and adds up the results."""

from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Executor, Future
from contextlib import closing
from itertools import islice
from typing import Any

from fleetrules.budget import Progress
from fleetrules.compile.compiled import Compiled
from fleetrules.simulation.dealing import Deal
from fleetrules.simulation.plan import Plan
from fleetrules.simulation.playing import Played, play
from fleetrules.simulation.tally import Tally

# A task should take this long: enough to hide the cost of sending it, and little enough for the
# progress to move and for all workers to finish together.
_TASK_SECONDS = 0.1
# An executor does not tell how many workers it has. So many tasks keep a large one busy.
_TASKS_AHEAD = 256

# Takes the JSON of one game.
GameLog = Callable[[dict[str, Any]], object]


class _Tasks(Iterator[tuple[int, list[Deal]]]):
    """Cuts the deals into tasks, by how long those so far have taken.

    Each is its first deal's number and its deals. Their sizes have no effect on any game.
    """

    def __init__(self, deals: Iterator[Deal], first: int) -> None:
        self._deals, self._next = deals, first
        self._done, self._seconds = 0, 0.0

    def note(self, played: Played) -> None:
        self._done += played.deals.total()
        self._seconds += played.seconds

    def __next__(self) -> tuple[int, list[Deal]]:
        # A few quick games prove little, so no task is larger than all that are done.
        size = int(self._done * _TASK_SECONDS / max(self._seconds, _TASK_SECONDS))
        if not (deals := list(islice(self._deals, max(size, 1)))):
            raise StopIteration
        first, self._next = self._next, self._next + len(deals)
        return first, deals


def run(
    compiled: Compiled,
    plan: Plan,
    deals: Iterator[Deal],
    executor: Executor | None,
    progress: Progress,
    log: GameLog,
) -> Tally:
    """Plays the deals, on the executor if there is one, and logs their games in order."""
    tally, wanted, done = Tally(plan), plan.played_deals, 0
    tasks = _Tasks(deals, wanted.start)
    progress(0)
    with closing(_in_order(compiled, plan, tasks, executor)) as results:
        for played in results:
            tasks.note(played)
            tally.add(played)
            for game in played.games:
                log(game)
            done += played.deals.total()
            progress(done / len(wanted))
    return tally


def _in_order(
    compiled: Compiled, plan: Plan, tasks: _Tasks, executor: Executor | None
) -> Generator[Played, None, None]:
    if executor is None:
        yield from (play(compiled, plan, *task) for task in tasks)
        return
    running: deque[Future[Played]] = deque()
    try:
        while True:
            ahead = islice(tasks, _TASKS_AHEAD - len(running))
            running.extend(executor.submit(play, compiled, plan, *task) for task in ahead)
            if not running:
                return
            yield running.popleft().result()
    finally:
        for future in running:
            future.cancel()
