"""Starting worker processes.

Workers are killed often, and a fork of a warm process replaces one in milliseconds. But Python's
fork server is reached through a socket in the temporary folder, which may be cleaned away or have
too long a path. A worker then starts from nothing, as it always does on Windows.
"""

import contextlib
import multiprocessing
import signal
import sys
from collections.abc import Iterator
from multiprocessing import util
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import Any

from fleetrules.web import worker


@contextlib.contextmanager
def fork_server() -> Iterator[None]:
    """Enter it on the main thread."""
    if sys.platform == "win32":
        yield
        return
    from multiprocessing import forkserver

    # Each worker runs the main script's imports again, so those are best done beforehand too.
    commands = [name for name in sys.modules if name.startswith("fleetrules.cli.")]
    forkserver.set_forkserver_preload([worker.WARM, worker.__name__, *commands])
    # It inherits the ignoring, so an early Ctrl-C cannot make it print a traceback.
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    with contextlib.suppress(OSError):
        forkserver.ensure_running()
    signal.signal(signal.SIGINT, handler)
    try:
        yield
    finally:
        # Python removes its folder as it ends, with a traceback if that is gone already.
        with contextlib.suppress(OSError):
            Path(util.get_temp_dir()).mkdir(0o700, parents=True, exist_ok=True)


def launch(*arguments: Any) -> BaseProcess:
    """A worker that runs with these arguments. Raises OSError if none can be started."""
    if sys.platform != "win32":
        with contextlib.suppress(OSError):
            return _started(multiprocessing.get_context("forkserver").Process, arguments)
    return _started(multiprocessing.get_context("spawn").Process, arguments)


def _started(sort: type[BaseProcess], arguments: tuple[Any, ...]) -> BaseProcess:
    process = sort(target=worker.serve, args=arguments, daemon=True)
    process.start()
    return process
