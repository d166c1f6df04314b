"""The benchmarks. Each yields rows of the table, and checks its answers against its peer's."""

import json
import os
import random
import statistics
import tempfile
import time
from functools import partial
from itertools import combinations, islice
from pathlib import Path

import fleetrules
from benchmarks import peers
from benchmarks.measure import Row, duration, faster, peak_mib, straight, timed, usage
from benchmarks.peers import CLASSIC, RUSSIAN

MILLION = 1_000_000


def check():
    rules = fleetrules.load("russian")
    array = rules.sample_array(MILLION, seed=1)
    numbers = array[:5_000].tolist()
    strings = [["".join(".#"[cell] for cell in row) for row in rows] for rows in numbers]
    peer, valid = timed(lambda: all(map(peers.dfs_check, numbers)), 5)
    assert valid
    for form, boards in (("strings", strings), ("0 and 1", numbers)):
        ours, valid = timed(lambda boards=boards: all(rules.check(b).valid for b in boards), 5)
        assert valid
        yield faster(
            f"Check a `russian` board, rows of {form}", ours / 5_000, "DFS", peer / 5_000, 3
        )
    ours, verdicts = timed(lambda: rules.check_many(array), 3)
    assert verdicts.all()
    yield faster("Check a million from an array", ours, "DFS, projected", peer * 200, 100)

    with tempfile.TemporaryDirectory() as folder:
        peaks = []
        for copies in (2, 20):
            path = Path(folder, "boards.txt")
            path.write_text("".join("\n".join(rows) + "\n\n" for rows in strings) * copies)
            peaks.append(peak_mib("check", "-r", "russian", str(path)))
    few, many = peaks
    work = "Memory, a file of 100,000 boards"
    yield Row(
        work,
        f"{many} MiB",
        f"10,000 boards: {few} MiB",
        f"{many / few:.2f}×",
        "no more",
        many <= few + 1,
    )


def search():
    def drain(layouts):
        return sum(1 for _ in islice(layouts, 500_000))

    for size in (7, 10):
        ours, count = timed(lambda size=size: drain(straight(size, size, CLASSIC).enumerate()), 3)
        peer, theirs = timed(lambda size=size: drain(peers.constraint_layouts(size, CLASSIC)), 3)
        assert count == theirs
        yield faster(
            f"Enumerate {count:,} layouts of 5-4-3-3-2, {size}×{size}",
            ours,
            "python-constraint",
            peer,
            0.8,
        )

    def slowest(work, questions):
        seconds = max(timed(question)[0] for question in questions)
        return Row(work, duration(seconds), "", "decided", "under 3 s", seconds < 3)

    def decided(a, b):
        assert fleetrules.diff(a, b).relation != "unknown"

    def linted(rules):
        assert not rules.lint()

    def proved(bound, verdict):
        assert (
            fleetrules.load("russian").prove(f"cells(ships & row(1)) <= {bound}").verdict == verdict
        )

    everything = [fleetrules.load(name) for name in fleetrules.catalogue()]
    yield slowest(
        "`diff`, slowest pair of built-ins",
        [partial(decided, *p) for p in combinations(everything, 2)],
    )
    yield slowest("`lint`, slowest built-in", [partial(linted, rules) for rules in everything])
    yield slowest(
        "`prove` a row's bounds under `russian`",
        [partial(proved, 8, "holds"), partial(proved, 7, "fails")],
    )


def count():
    ours, found = timed(lambda: straight(7, 7, CLASSIC).count(), 10)
    by_constraint = timed(lambda: sum(1 for _ in peers.constraint_layouts(7, CLASSIC)), 2)
    by_clingo = timed(lambda: peers.clingo_count(7, CLASSIC), 2)
    assert found.count == by_constraint[1] == by_clingo[1]
    peer, name = min((by_constraint[0], "python-constraint"), (by_clingo[0], "clingo"))
    yield faster("Count 5-4-3-3-2, never touching, 7×7", ours, name, peer, 50)

    ours, found = timed(lambda: straight(10, 10, CLASSIC).count(), 3)
    peer, listed = timed(
        lambda: sum(1 for _ in islice(peers.constraint_layouts(10, CLASSIC), MILLION))
    )
    yield faster(
        "The same on 10×10",
        ours,
        "python-constraint, projected",
        peer * found.count / listed,
        5_000,
    )

    for name, fleet in (("5-4-3-3-2", CLASSIC), ("the Russian fleet", RUSSIAN)):
        times = {length: timed(straight(8, length, fleet).count, 3)[0] for length in (10, 50, 100)}
        for length, factor in ((10, 10), (50, 2)):
            growth = times[100] / times[length]
            yield Row(
                f"Count {name}, 8×100",
                duration(times[100]),
                f"8×{length}: {duration(times[length])}",
                f"{growth:.1f}× the time",
                f"about {factor}×",
                growth < 2 * factor,
            )


def sample():
    ours, _ = timed(lambda: fleetrules.load("russian").sample_array(MILLION, seed=1), 2)
    work = "A million uniform `russian` boards to an array"
    placer, _ = timed(lambda: peers.plain_placer(20_000))
    yield faster(work, ours, "biased placer, projected", placer * 50, 15)
    rejection, kept = timed(lambda: peers.vectorised_rejection(10_000))
    yield faster(
        "The same", ours, "vectorised rejection, projected", rejection * MILLION / kept, 40
    )


def memory():
    names = [name for name in fleetrules.catalogue() if fleetrules.load(name).width == 10]
    # Rulesets that accept the same boards do the same work.
    distinct = []
    for name in names:
        rules = fleetrules.load(name)
        if all(fleetrules.diff(rules, other).relation != "equivalent" for other in distinct):
            distinct.append(rules)
    for command in (["count"], ["sample", "-n", "200000", "--format", "npy", "--timeout", "0"]):
        peak, name = max((peak_mib(*command, "-r", rules.name), rules.name) for rules in distinct)
        work = f"Memory, `{' '.join(command[:3])}`, worst 10×10 built-in"
        yield Row(work, f"{peak} MiB", "", f"`{name}`", "under 1 GiB", peak < 1024)


def budgets():
    """On the largest board and fleet, less what the command takes on a board of one cell."""
    largest = straight(100, 100, [5] * 20 + [4] * 40 + [3] * 60 + [2] * 80)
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


def solitaire():
    rules = fleetrules.load("russian")
    if "FLEETRULES_CASES" not in os.environ:
        print("solitaire: skipped, as FLEETRULES_CASES does not name the folder of public data")
        return
    for path in sorted(Path(os.environ["FLEETRULES_CASES"], "solitaire").glob("*.jsonl")):
        puzzles = [json.loads(line) for line in path.read_text().splitlines()]
        ours, found = timed(lambda puzzles=puzzles: [rules.solve(p) for p in puzzles])
        peer, theirs = timed(lambda puzzles=puzzles: [peers.cp_sat_solve(p, 30) for p in puzzles])
        counts = [0 if not s.solution else {True: 1, False: 2}[s.unique] for s in found]
        assert all(n in (None, count) for n, count in zip(theirs, counts, strict=True))
        name = "CP-SAT" + f", {theirs.count(None)} unfinished at 30 s" * (None in theirs)
        yield faster(
            f"Solve {len(puzzles)} {path.stem} puzzles, with uniqueness", ours, name, peer, 3
        )


def games():
    rules = fleetrules.load("openspiel")
    ours, _ = timed(lambda: fleetrules.simulate(rules, 2_000, 1, bots=("random", "random")), 2)
    peer, _ = timed(lambda: peers.open_spiel_games(500), 2)
    yield faster("A random game of `openspiel`", ours / 2_000, "OpenSpiel", peer / 500, 2)


def odds():
    # The second player shoots only at water, so the first always sinks the whole fleet.
    rules = fleetrules.load("classic")
    bot, rng, shots, waits = fleetrules.bot("odds"), random.Random(1), [], []
    fleets = rules.sample(1_000, seed=1)
    for first, second in zip(fleets[::2], fleets[1::2], strict=True):
        game = fleetrules.Game(rules, first, second)
        water = [cell for cell in game.legal_moves if all(cell not in s.cells for s in first.ships)]
        while not game.over:
            start = time.process_time()
            move = bot(game.view(0), rng)
            waits.append(time.process_time() - start)
            game.fire(move)
            if not game.over:
                game.fire(water.pop())
        shots.append(len(game.view(0).fired))
    median = statistics.median(shots)
    wait = f"a move takes {duration(statistics.mean(waits))}, at most {duration(max(waits))}"
    yield Row(
        "`odds` sinks `classic`, 500 games",
        f"median {median:g} shots",
        "",
        wait,
        "at most 46",
        median <= 46,
    )


SUITES = {
    f.__name__: f for f in (check, search, count, sample, memory, budgets, solitaire, games, odds)
}
