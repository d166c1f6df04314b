"""Timing, peak memory and the rows of the table."""

import re
import resource
import statistics
import subprocess
import sys
import time
from collections import Counter
from typing import NamedTuple

import fleetrules

MILLION = 1_000_000


class Row(NamedTuple):
    """One row of a table: the work, our figure, the peer's, their ratio, and the target."""

    work: str
    ours: str
    peer: str
    result: str
    target: str
    met: bool

    def __str__(self):
        result = ": ".join(filter(None, (self.ours, self.result)))
        target = self.target if self.met else f"{self.target} (missed)"
        return f"| {self.work} | {result} | {self.peer} | {target} |"


def timed(work, repeats=1):
    """The least processor time of some runs, in seconds, and the last result."""
    best = float("inf")
    for _ in range(repeats):
        start = time.process_time()
        result = work()
        best = min(best, time.process_time() - start)
    return best, result


def by_turns(ours, peer, rounds):
    """The least time of each of two functions that time themselves. Both see the same load."""
    return map(min, zip(*((ours(), peer()) for _ in range(rounds)), strict=True))


def duration(seconds):
    units = ((60, "min"), (1, "s"), (1e-3, "ms"), (1e-6, "µs"))
    size, unit = next((u for u in units if seconds >= u[0] * (2 if u[0] > 1 else 1)), units[-1])
    return f"{seconds / size:.3g} {unit}"


def times(ratio):
    return f"{ratio:,.0f}×" if ratio >= 20 else f"{ratio:.{1 if ratio >= 2 else 2}f}×"


def as_fast(ratio):
    return f"{times(ratio)} as fast"


def of_the_time(ratio):
    return f"{times(ratio)} the time"


def across(work, figures, shown, worst, target="", is_met=None, peer="", ours=""):
    """The median and the worst of a figure for each ruleset. `worst` is `min` or `max`."""
    name = worst(figures, key=figures.get)
    median = statistics.median(figures.values())
    result = f"median {shown(median)}, worst {shown(figures[name])} (`{name}`)"
    # Words such as "as fast" are said only once.
    result = re.sub(r"×( as fast| the time) \(", "× (", result)
    return Row(work, ours, peer, result, target, not is_met or is_met(figures[name]))


def faster(work, ours, peer_name, peer, target):
    ratio = peer / ours
    return Row(
        work,
        duration(ours),
        f"{peer_name}, {duration(peer)}",
        as_fast(ratio),
        f"{target:,}×",
        ratio >= target,
    )


_CHILD = """
import resource, subprocess, sys, time
start = time.monotonic()
status = subprocess.run(sys.argv[1:], stderr=subprocess.DEVNULL).returncode
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
peak >>= 20 if sys.platform == "darwin" else 10
print(status, peak, time.monotonic() - start, file=sys.stderr)
"""


class Usage(NamedTuple):
    mib: int
    seconds: float
    printed: bytes


def usage(*arguments, statuses=(0,)):
    """What the command takes and prints. A small process starts it: a child inherits the peak."""
    command = [sys.executable, "-c", _CHILD, sys.executable, "-m", "fleetrules", *arguments]
    run = subprocess.run(command, capture_output=True, check=True)
    status, peak, seconds = run.stderr.split()
    assert int(status) in statuses, arguments
    return Usage(int(peak), float(seconds), run.stdout)


def process_seconds(*arguments, env=None):
    """The processor time of a whole run of Python."""

    def so_far():
        used = resource.getrusage(resource.RUSAGE_CHILDREN)
        return used.ru_utime + used.ru_stime

    before = so_far()
    subprocess.run([sys.executable, *arguments], capture_output=True, check=True, env=env)
    return so_far() - before


def straight(width, height, fleet):
    kinds = " ".join(f"s{n}: line {n}, count {k}" for n, k in Counter(fleet).items())
    return fleetrules.loads(
        f"ruleset bench board {{ width: {width} height: {height} }} fleet {{ {kinds} }} "
        "adjacency { touch: never }"
    )
