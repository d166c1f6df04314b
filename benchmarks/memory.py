"""Peak memory, and keeping to the budgets."""

import json
import tempfile
from pathlib import Path

import fleetrules
from benchmarks.measure import (
    Row,
    across,
    duration,
    straight,
    usage,
)
from benchmarks.rulesets import FLEETS, HARD, HARD_FLEETS, distinct


def _is_ten_by_ten(fleet):
    rules = fleet.load()
    return (rules.width, rules.height) == (10, 10)


def memory():
    # Rulesets that accept the same boards do the same work.
    fleets = dict(distinct({n: f for n, f in (FLEETS | HARD_FLEETS).items() if _is_ten_by_ten(f)}))
    estimates = {}
    for command in ("count", "heatmap"):
        exact = {}
        for name, fleet in fleets.items():
            peak, _, printed = usage(command, "--json", *fleet.options)
            peaks = exact if json.loads(printed)["exact"] else estimates
            peaks[name] = max(peak, peaks.get(name, 0))
        yield _under(f"Peak memory of an exact `{command}`", exact, 512)
    yield _under("Peak memory of a count or heat map that ends as an estimate", estimates, 1024)
    command = ["sample", "-n", "200000", "--format", "npy"]
    peaks = {name: usage(*command, *f.options, statuses=(0, 3)).mib for name, f in fleets.items()}
    yield _under("Peak memory of `sample -n 200000`", peaks, 1024)


def _under(work, peaks, most):
    shown, work = "{:,.0f} MiB".format, f"{work} on 10×10, hard rulesets too"
    return across(work, peaks, shown, max, f"under {shown(most)}", lambda mib: mib < most)


def budgets():
    """On the largest board and fleet, less what the command takes on a board of one cell."""
    largest = fleetrules.load(HARD["largest"])
    steps = [(needed >> 20) + 1 for needed in largest._compiled.footprint]
    with tempfile.TemporaryDirectory() as folder:

        def worst(rules, *options):
            path = Path(folder, "board.rules")
            path.write_text(rules.source)
            commands = ("count", "heatmap", "sample")
            runs = [usage(command, "-r", path, *options, statuses=(0, 3)) for command in commands]
            return max(run.mib for run in runs), max(run.seconds for run in runs)

        start_mib, start_seconds = worst(straight(1, 1, [1]))
        _, seconds = worst(largest, "--timeout", "1")
        peaks = {mib: worst(largest, "--memory", str(mib))[0] for mib in (100, *steps)}
    work, spent = (
        "`count`, `heatmap` or `sample` under `largest`",
        seconds - start_seconds,
    )
    start = f"start-up, {duration(start_seconds)}"
    yield Row(
        f"{work}, `--timeout 1`",
        duration(seconds),
        start,
        f"{duration(spent)} more",
        "about 1 s",
        spent < 1.5,
    )
    for mib, peak in peaks.items():
        taken = max(0, peak - start_mib)
        yield Row(
            f"{work}, `--memory {mib}`",
            f"{peak} MiB",
            f"start-up, {start_mib} MiB",
            f"{taken} MiB more",
            f"{mib} MiB",
            taken <= mib,
        )
