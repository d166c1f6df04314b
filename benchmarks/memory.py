"""Peak memory, and keeping to the budgets."""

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
from benchmarks.rulesets import HARD, SHIPPED


def memory():
    distinct = {}
    for name, source in (SHIPPED | HARD).items():
        rules = fleetrules.load(source)
        # Rulesets that accept the same boards do the same work.
        if (rules.width, rules.height) == (10, 10) and all(
            fleetrules.diff(rules, other).relation != "equivalent" for other in distinct.values()
        ):
            distinct[name] = rules
    for command in (["count"], ["heatmap"], ["sample", "-n", "200000", "--format", "npy"]):
        peaks = {
            name: usage(*command, "-r", (SHIPPED | HARD)[name], statuses=(0, 3))[0]
            for name in distinct
        }
        work = f"Memory on 10×10, hard rulesets too: `{' '.join(command[:3])}`"
        yield across(work, peaks, "{:.0f} MiB".format, max, "under 1 GiB", lambda mib: mib < 1024)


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
            return map(max, zip(*runs, strict=True))

        start_mib, start_seconds = worst(straight(1, 1, [1]))
        _, seconds = worst(largest, "--timeout", "1")
        peaks = {mib: next(worst(largest, "--memory", str(mib))) for mib in (100, *steps)}
    work, spent = (
        "200 ships on 100×100, worst of `count`, `heatmap` and `sample`",
        seconds - start_seconds,
    )
    start = f"start-up: {duration(start_seconds)}"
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
            f"The same, `--memory {mib}`",
            f"{peak} MiB",
            f"start-up: {start_mib} MiB",
            f"{taken} MiB more",
            f"{mib} MiB",
            taken <= mib,
        )
