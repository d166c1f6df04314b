"""`fleetrules suite`: writes a folder of test boards for other people's validators."""

from pathlib import Path
from typing import Annotated

from typer import Option

from fleetrules import limits
from fleetrules.cli import options as o
from fleetrules.cli.output import emit, remark, say, searching
from fleetrules.wording import plural


def suite(
    out: Annotated[
        Path, Option("--out", metavar="FOLDER", help="Where to write it. Nothing is overwritten.")
    ],
    ruleset: o.Ruleset = None,
    player: o.Player = None,
    n: Annotated[int, Option("-n", metavar="N", help="How many boards.")] = 100,
    seed: o.Seed = None,
    as_json: o.Json = False,
    timeout: o.Timeout = limits.TIMEOUT,
    verbose: o.Verbose = False,
    settings: o.Set = None,
    config: o.Config = None,
) -> None:
    """Write test files for other validators, and a sheet to print with its key."""
    rules = o.for_player(o.chosen(ruleset, settings, config), player)
    with searching("making a suite") as progress:
        made = rules.suite(n, seed, timeout=timeout, progress=progress)
    made.save(out)
    if as_json:
        for case in made.cases:
            emit(case.to_json())
    else:
        valid, faults = sum(c.valid for c in made.cases), {c.fault for c in made.cases} - {None}
        misses = f"{n - valid:,} invalid, of {plural(len(faults), 'sort')}"
        say(f"{plural(n, 'board')} under {o.title(rules)} in {out}: {valid:,} valid and {misses}")
    if made.left_out:
        remark(f"with -n {made.n_for_every_sort} it would also show: {'; '.join(made.left_out)}")
    if repeats := n - len({tuple(case.grid) for case in made.cases}):
        remark(f"too few different boards were found, so it has {plural(repeats, 'repeat')}")
