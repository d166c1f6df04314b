"""Timing, peak memory and the rows of the table."""

import subprocess
import sys
import time
from collections import Counter
from typing import NamedTuple

import fleetrules


class Row(NamedTuple):
    work: str
    ours: str
    peer: str
    result: str
    target: str
    met: bool

    def __str__(self):
        return f"| {' | '.join(self[:5])}{'' if self.met else ' (missed)'} |"


def timed(work, repeats=1):
    """The least processor time of some runs, in seconds, and the last result."""
    best = float("inf")
    for _ in range(repeats):
        start = time.process_time()
        result = work()
        best = min(best, time.process_time() - start)
    return best, result


def duration(seconds):
    units = ((60, "min"), (1, "s"), (1e-3, "ms"), (1e-6, "µs"))
    size, unit = next((u for u in units if seconds >= u[0] * (2 if u[0] > 1 else 1)), units[-1])
    return f"{seconds / size:.3g} {unit}"


def faster(work, ours, peer_name, peer, target):
    ratio = peer / ours
    shown = f"{ratio:,.0f}×" if ratio >= 20 else f"{ratio:.1f}×"
    return Row(
        work,
        duration(ours),
        f"{peer_name}: {duration(peer)}",
        shown,
        f"{target:,}×",
        ratio >= target,
    )


_CHILD = """
import resource, subprocess, sys, time
start = time.monotonic()
run = subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
print(run.returncode, peak >> (20 if sys.platform == "darwin" else 10), time.monotonic() - start)
"""


def usage(*arguments, statuses=(0,)):
    """Peak MiB and seconds of the command. A small process starts it: a child inherits the peak."""
    command = [sys.executable, "-c", _CHILD, sys.executable, "-m", "fleetrules", *arguments]
    status, peak, seconds = subprocess.check_output(command).split()
    assert int(status) in statuses, arguments
    return int(peak), float(seconds)


def peak_mib(*arguments):
    return usage(*arguments)[0]


def straight(width, height, fleet):
    kinds = " ".join(f"s{n}: line {n}, count {k}" for n, k in Counter(fleet).items())
    return fleetrules.loads(
        f"ruleset bench board {{ width: {width} height: {height} }} fleet {{ {kinds} }} "
        "adjacency { touch: never }"
    )
