"""Counting and sampling."""

import statistics
import warnings
from functools import partial
from itertools import islice

import fleetrules
from benchmarks import peers
from benchmarks.measure import (
    MILLION,
    Row,
    across,
    as_fast,
    by_turns,
    duration,
    faster,
    process_seconds,
    straight,
    timed,
)
from benchmarks.peers import CLASSIC, RUSSIAN
from benchmarks.releases import has_release, release
from benchmarks.rulesets import BUILT_INS, FLEETS, HARD_FLEETS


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
        "Count 5-4-3-3-2, never touching, 10×10",
        ours,
        "python-constraint, projected",
        peer * found.count / listed,
        5_000,
    )

    for name, fleet in (("5-4-3-3-2", CLASSIC), ("the Russian fleet", RUSSIAN)):
        short, long = (timed(straight(8, length, fleet).count, 3)[0] for length in (50, 100))
        work, peer, growth = f"Count {name}, 8×100", f"8×50, {duration(short)}", long / short
        yield Row(work, duration(long), peer, f"{growth:.1f}× the time", "about 2×", growth < 4)

    (ours, found), (peer, _) = (timed(fleetrules.load(n).count) for n in ("open_water", "russian"))
    assert found == fleetrules.Count(count=50_960_263_337_568, exact=True)
    work, result = "Count `open_water`, which has a rule on pairs", f"{ours / peer:.1f}× the time"
    yield Row(work, duration(ours), f"`russian`, {duration(peer)}", result, "10×", ours < 10 * peer)


def counts():
    found = {name: timed(fleet.load().count) for name, fleet in FLEETS.items()}
    estimated = ", ".join(f"`{name}`" for name, (_, count) in found.items() if not count.exact)
    seconds = {name: taken for name, (taken, _) in found.items()}
    yield across(f"`count`, which is exact but for {estimated}", seconds, duration, max)


def _sample_seconds(fleet, env=None):
    command = ["-m", "fleetrules", "sample", "-n", "100", "--seed", "1", *fleet.options]
    return process_seconds(*command, env=env)


def samples():
    work = "`fleetrules sample -n 100`, whole process"
    seconds = {name: _sample_seconds(fleet) for name, fleet in FLEETS.items()}
    yield across(work, seconds, duration, max)
    if has_release():
        with release() as (_, env):
            german = partial(_sample_seconds, FLEETS["german"])
            ours, peer = by_turns(german, partial(german, env), 2)
        yield faster(f"{work}, exactly uniform under `german`", ours, "the last release", peer, 2)


def dealing():
    """One fleet after another from the same rules, as a server deals them."""
    seconds = {}
    for name in BUILT_INS:
        rules = fleetrules.load(name)
        first = rules.samples(1, 0)
        with warnings.catch_warnings(action="ignore", category=fleetrules.NotUniformWarning):
            next(first)
        if (rules.width, rules.height, first.fairness) == (10, 10, "uniform"):
            draws = (timed(partial(rules.sample, 1, seed)) for seed in range(300))
            seconds[name] = statistics.mean(taken for taken, _ in draws)
    work = "A later `sample(1)`, on average, under the 10×10 built-ins where it is exact"
    yield across(work, seconds, duration, max, "10 ms", lambda taken: taken <= 0.01)


def million():
    ours, _ = timed(lambda: fleetrules.load("russian").sample_array(MILLION, seed=1), 2)
    work = "A million uniform `russian` boards to an array"
    placer, _ = timed(lambda: peers.plain_placer(20_000))
    yield faster(work, ours, "biased placer, projected", placer * 50, 15)
    rejection, kept = timed(lambda: peers.vectorised_rejection(10_000))
    yield faster(work, ours, "vectorised rejection, projected", rejection * MILLION / kept, 40)


def _seconds_a_board(fleet, count, uniform):
    stream = fleet.load().sample_arrays(count, 1, uniform=uniform, timeout=0)
    seconds, found = timed(lambda: sum(map(len, stream)))
    assert (found, stream.fairness) == (count, "uniform" if uniform else "close to uniform"), fleet
    return seconds / count


def chains():
    peer, name = _seconds_a_board(FLEETS["brazilian"], 200, True), "`--exact` on `brazilian`"
    ours = {
        name: min(_seconds_a_board(fleet, 10_000, False) for _ in range(2))
        for name, fleet in (FLEETS | {"crowded": HARD_FLEETS["crowded"]}).items()
    }
    work = "A board of 10,000 that are close to uniform"
    for ruleset in ("brazilian", "crowded"):
        yield faster(f"{work}, `{ruleset}`", ours[ruleset], name, peer, 100)
    ratios = {ruleset: peer / ours[ruleset] for ruleset in FLEETS}
    yield across(work, ratios, as_fast, min, peer=name)

    hard = {name: min(map(_sample_seconds, [fleet] * 2)) for name, fleet in HARD_FLEETS.items()}
    work, largest = "`fleetrules sample -n 100` under", hard.pop("largest")
    yield across(
        f"{work} the hard rulesets but `largest`", hard, duration, max, "5 s", lambda s: s <= 5
    )
    yield Row(f"{work} `largest`", duration(largest), "", "", "15 s", largest <= 15)
