"""Timing, peak memory and the rows of the table."""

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


def by_turns(ours, peer, rounds):
    """The least time of each of two functions that time themselves. Both see the same load."""
    return map(min, zip(*((ours(), peer()) for _ in range(rounds)), strict=True))


def duration(seconds):
    units = ((60, "min"), (1, "s"), (1e-3, "ms"), (1e-6, "µs"))
    size, unit = next((u for u in units if seconds >= u[0] * (2 if u[0] > 1 else 1)), units[-1])
    return f"{seconds / size:.3g} {unit}"


def times(ratio):
    return f"{ratio:,.0f}×" if ratio >= 20 else f"{ratio:.{1 if ratio >= 2 else 2}f}×"


def across(work, figures, shown, worst, target="", is_met=None, peer="", ours=""):
    """The median and the worst of a figure for each ruleset. `worst` is `min` or `max`."""
    name = worst(figures, key=figures.get)
    median = statistics.median(figures.values())
    result = f"median {shown(median)}, worst {shown(figures[name])} (`{name}`)"
    return Row(work, ours, peer, result, target, not is_met or is_met(figures[name]))


def faster(work, ours, peer_name, peer, target):
    ratio = peer / ours
    return Row(
        work,
        duration(ours),
        f"{peer_name}: {duration(peer)}",
        times(ratio),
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


def process_seconds(*arguments):
    """The processor time of a whole run of Python."""

    def so_far():
        used = resource.getrusage(resource.RUSAGE_CHILDREN)
        return used.ru_utime + used.ru_stime

    before = so_far()
    subprocess.run([sys.executable, *arguments], stdout=subprocess.DEVNULL, check=True)
    return so_far() - before


def peak_mib(*arguments):
    return usage(*arguments)[0]


def straight(width, height, fleet):
    kinds = " ".join(f"s{n}: line {n}, count {k}" for n, k in Counter(fleet).items())
    return fleetrules.loads(
        f"ruleset bench board {{ width: {width} height: {height} }} fleet {{ {kinds} }} "
        "adjacency { touch: never }"
    )
