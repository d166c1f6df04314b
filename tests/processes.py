"""Watching the processes that a test starts."""

import contextlib
import sys
import time
from pathlib import Path

import pytest

COMMAND = [sys.executable, "-m", "fleetrules"]

with_proc = pytest.mark.skipif(sys.platform != "linux", reason="processes are looked up in /proc")


def eventually(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)


def family(leader):
    """The niceness of each live process in the session that this process leads."""
    found = {}
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with contextlib.suppress(OSError):
            fields = stat.read_text().rpartition(")")[2].split()
            if int(fields[3]) == leader.pid and fields[0] != "Z":
                found[int(stat.parent.name)] = int(fields[16])
    return found
