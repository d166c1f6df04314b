"""The processes behind `--jobs`. None outlives the command, however that ends."""

import contextlib
import multiprocessing
import signal
import threading
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, Executor, ProcessPoolExecutor
from typing import Any, NoReturn

from fleetrules import FleetrulesError
from fleetrules.processes import follow_parent


@contextlib.contextmanager
def workers(jobs: int) -> Iterator[Executor | None]:
    if jobs == 1:
        yield None
        return
    # Python 3.11's pool prints a traceback if it breaks while it has cancelled tasks.
    threading.excepthook = lambda _: None
    with (
        # The pool writes to its workers' pipes, and must outlive their deaths.
        _handling("SIGPIPE", signal.SIG_IGN),
        # To die on the spot would leave the pool's semaphores behind.
        _handling("SIGTERM", _leave),
        # Forking is unsafe beside the progress bar's thread.
        ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), follow_parent) as pool,
    ):
        try:
            # Workers started now inherit a deaf ear for Ctrl-C, even during their imports.
            with _handling("SIGINT", signal.SIG_IGN):
                for _ in range(jobs):
                    pool.submit(int)
            yield pool
        except BaseException as error:
            for worker in multiprocessing.active_children():
                worker.kill()
            if isinstance(error, BrokenExecutor):
                raise FleetrulesError("a worker process ended before its work was done") from None
            raise


@contextlib.contextmanager
def _handling(name: str, handler: Any) -> Iterator[None]:
    """Another handler for a while, if this system has the signal."""
    number = getattr(signal, name, None)
    before = signal.signal(number, handler) if number else None
    try:
        yield
    finally:
        if number:
            signal.signal(number, before)


def _leave(number: int, _: object) -> NoReturn:
    """With the status that a shell gives a process which the signal has killed."""
    raise SystemExit(128 + number)
