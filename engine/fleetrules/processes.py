"""Worker processes whose jobs can be stopped at any moment.

The server, `simulate --jobs` and the language server all run their long work here. A job is a
function that can be pickled. Each worker has a pipe of its own and runs one job at a time, so
killing it harms no other job, and the next job starts a new process in its place. No worker
outlives its parent, however the parent ends.

Python's `ProcessPoolExecutor` cannot stop a running job. Pebble can, but its workers (as of 5.2)
share one pipe and its lock. Stopping one that is inside compiled code holds up all the others for
three seconds, the death of an idle one breaks the pool for good, and a job goes to any free worker,
where a match needs the one that has its game loaded.
"""

import atexit
import contextlib
import math
import multiprocessing
import os
import pickle
import queue
import signal
import sys
import sysconfig
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from functools import partial
from multiprocessing import resource_tracker, util
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Any, NamedTuple, TypeVar

from fleetrules.signals import uninterrupted

T = TypeVar("T")
LOWEST_PRIORITY = 19
# How often a running job is checked for a reason to stop it. Its answer never waits for this.
_POLL_SECONDS = 0.05
# How long a worker whose pipe is closed gets to end by itself, as by saving a bot's files.
_ENDING_SECONDS = 5.0
# An exit status that neither Python nor a signal gives.
_OUT_OF_MEMORY = 77


class JobStopped(Exception):
    """The job ran out of time, or its result was no longer wanted."""


class WorkerLost(Exception):
    """The job's worker died or could not be started. The message says how."""


class Setup(NamedTuple):
    """How each process of a pool is started."""

    # Called in the process before its first job, and outside that job's time limit.
    prepare: Callable[[], object] | None = None
    # How far it lowers its priority, up to LOWEST_PRIORITY.
    niceness: int = 0
    # The most bytes of address space that it may have, where the system can limit that.
    memory: int | None = None
    # If there are any, a fork server imports these modules, and each worker is a fork of it. That
    # replaces a killed worker in milliseconds. Else, and on Windows, it starts from nothing.
    preload: tuple[str, ...] = ()


class Workers(Executor):
    """A pool of worker processes, each of which starts when it is first needed.

    A future gives the job's result, or raises the job's exception, `JobStopped` or `WorkerLost`.
    What a job prints goes to standard error. Shutting the pool down stops every job.
    """

    def __init__(self, count: int, setup: Setup) -> None:
        self._is_closed = threading.Event()
        self._workers = [_Worker(setup) for _ in range(count)]
        # A thread waits for each running job.
        self._threads = ThreadPoolExecutor(count)
        # The worker that was used last is the likeliest to have the next job's data in its caches.
        self._idle: queue.LifoQueue[_Worker] = queue.LifoQueue()
        for worker in self._workers:
            self._idle.put(worker)
        # If a second Ctrl-C cut the shutdown short, Python would wait for the workers for ever.
        atexit.register(self.shutdown)
        if setup.preload:
            atexit.register(_restore_temporary_folder)

    def start(self, wait: bool = False) -> None:
        """Starts the processes now, and with `wait` until they are ready. Needs the main thread."""
        folder = os.getcwd()
        # A new Python looks for its first modules in the current folder, where a user's file may
        # have the name of one. A process that was left half started would print a traceback.
        with uninterrupted(), contextlib.chdir(sysconfig.get_path("stdlib")):
            for worker in self._workers:
                worker.launch(folder)
        if wait:
            for worker in self._workers:
                worker.run(int, math.inf, self._is_closed.is_set)

    def submit(self, fn: Callable[..., T], /, *args: Any, **kwargs: Any) -> Future[T]:
        job = partial(fn, *args, **kwargs)
        return self._threads.submit(self._run, job, math.inf, self._is_closed)

    @contextlib.contextmanager
    def running(self, job: Callable[[], T], seconds: float = math.inf) -> Iterator[Future[T]]:
        """The job's future. The job is stopped when the block ends, or once it has run so long."""
        is_dropped = threading.Event()
        future = self._threads.submit(self._run, job, seconds, is_dropped)
        try:
            yield future
        finally:
            future.cancel()
            is_dropped.set()

    def _run(self, job: Callable[[], T], seconds: float, is_dropped: threading.Event) -> T:
        worker = self._idle.get()
        try:
            return worker.run(job, seconds, lambda: is_dropped.is_set() or self._is_closed.is_set())
        finally:
            self._idle.put(worker)

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = True) -> None:
        """Stops every job and waits until the processes have ended, whatever the arguments."""
        self._is_closed.set()
        self._threads.shutdown(cancel_futures=True)
        for worker in self._workers:
            if worker.is_ready:
                worker.pipe.close()
        for worker in self._workers:
            worker.stop(_ENDING_SECONDS if worker.is_ready else 0)
        atexit.unregister(self.shutdown)


class _Worker:
    """The parent's end of one worker. One thread at a time uses it, and its calls block."""

    pipe: Connection

    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self._process: BaseProcess | None = None
        self.is_ready = False

    def launch(self, folder: str) -> None:
        """Starts a process that works in this folder."""
        self.pipe, theirs = multiprocessing.Pipe()
        with theirs:
            if self._setup.preload and sys.platform != "win32":
                multiprocessing.set_forkserver_preload([__name__, *self._setup.preload])
                # The fork server's socket lies in the temporary folder, which may have been
                # cleaned away or have too long a path.
                with contextlib.suppress(OSError):
                    self._process = _started("forkserver", theirs, self._setup, folder)
            self._process = self._process or _started("spawn", theirs, self._setup, folder)

    def run(self, job: Callable[[], T], seconds: float, is_unwanted: Callable[[], bool]) -> T:
        result: T
        if self._process and self.is_ready and not self._process.is_alive():
            self.stop()
        try:
            if not self._process:
                self.launch(os.getcwd())
            self.is_ready = self.is_ready or self._receive(math.inf, is_unwanted)
            self.pipe.send(job)
            result, error = self._receive(time.monotonic() + seconds, is_unwanted)
        except (EOFError, OSError) as failure:
            cause = self._cause_of(failure)
            self.stop()
            raise WorkerLost(cause) from None
        if error is not None:
            raise error
        return result

    def _receive(self, deadline: float, is_unwanted: Callable[[], bool]) -> Any:
        while not self.pipe.poll(_POLL_SECONDS):
            if is_unwanted() or time.monotonic() > deadline:
                self.stop()
                raise JobStopped
        return self.pipe.recv()

    def _cause_of(self, failure: Exception) -> str:
        if not self._process:
            return f"no worker could be started: {getattr(failure, 'strerror', failure)}"
        self._process.join(_ENDING_SECONDS)
        status, memory = self._process.exitcode, self._setup.memory
        if status == _OUT_OF_MEMORY and memory:
            return f"the worker ended at the memory limit of {memory >> 20:,} MiB"
        if status is None:
            return "the worker closed its pipe before it had answered"
        how = f"by signal {-status}" if status < 0 else f"with status {status}"
        return f"the worker ended {how} before it had answered"

    def stop(self, patience: float = 0) -> None:
        """Kills the process, unless it ends by itself within so many seconds."""
        if process := self._process:
            self._process, self.is_ready = None, False
            process.join(patience)
            process.kill()
            process.join()
            self.pipe.close()


def _started(method: str, *arguments: object) -> BaseProcess:
    context: Any = multiprocessing.get_context(method)
    process: BaseProcess = context.Process(target=_serve, args=arguments)
    with _interrupt_blocked():
        process.start()
    return process


@contextlib.contextmanager
def _interrupt_blocked() -> Iterator[None]:
    """A process started in the block inherits the blocking, so an early Ctrl-C prints nothing."""
    if sys.platform == "win32":
        yield
        return
    # The first process would start this helper of multiprocessing, which unblocks the signal.
    resource_tracker.ensure_running()
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _serve(pipe: Connection, setup: Setup, folder: str) -> None:
    """The whole life of a worker process."""
    # Ctrl-C reaches every process of a terminal, and is left to the parent.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT])
    threading.Thread(target=_end_with_parent, daemon=True).start()
    sys.stdout = sys.stderr
    os.chdir(folder)
    if setup.prepare:
        setup.prepare()
    _apply_limits(setup)
    try:
        pipe.send(True)
        while True:
            pipe.send(_result_or_error(pipe.recv_bytes()))
    except (EOFError, OSError):
        pass  # The parent has closed the pipe.
    except MemoryError:
        # Nothing here can be trusted any more, not even to send a message.
        os._exit(_OUT_OF_MEMORY)


def _result_or_error(pickled_job: bytes) -> tuple[object, Exception | None]:
    try:
        return pickle.loads(pickled_job)(), None
    except MemoryError:
        raise
    except Exception as error:
        # Pickling drops the traceback.
        error.add_note(f"In the worker:\n{traceback.format_exc()}")
        return None, error


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)


def _apply_limits(setup: Setup) -> None:
    if sys.platform == "win32":
        return
    import resource

    os.nice(setup.niceness)
    if setup.memory:
        # This fails where a lower limit is in force already, and on macOS, which has no such limit.
        with contextlib.suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_AS, (setup.memory, setup.memory))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def _restore_temporary_folder() -> None:
    """Python removes the fork server's folder as it ends, with a traceback if that is gone."""
    with contextlib.suppress(OSError):
        os.makedirs(util.get_temp_dir(), 0o700, exist_ok=True)
