"""Counting and sampling."""

from itertools import islice

import fleetrules
from benchmarks import peers
from benchmarks.measure import (
    MILLION,
    Row,
    across,
    duration,
    faster,
    straight,
    timed,
    times,
    usage,
)
from benchmarks.peers import CLASSIC, RUSSIAN
from benchmarks.rulesets import HARD, SHIPPED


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
        short, long = (timed(straight(8, length, fleet).count, 3)[0] for length in (50, 100))
        work, peer, growth = f"Count {name}, 8×100", f"8×50: {duration(short)}", long / short
        yield Row(work, duration(long), peer, f"{growth:.1f}× the time", "about 2×", growth < 4)

    found = {name: timed(fleetrules.load(source).count) for name, source in SHIPPED.items()}
    exact = sum(count.exact for _, count in found.values())
    seconds = {name: taken for name, (taken, _) in found.items()}
    yield across("`count`", seconds, duration, max, ours=f"{exact} of {len(found)} exact")
    ours, peer = seconds["open_water"], seconds["russian"]
    assert found["open_water"][1] == fleetrules.Count(count=50_960_263_337_568, exact=True)
    work, result = "Count `open_water` exactly", f"{ours / peer:.1f}× the time"
    yield Row(work, duration(ours), f"`russian`: {duration(peer)}", result, "10×", ours < 10 * peer)


def sample():
    ours, _ = timed(lambda: fleetrules.load("russian").sample_array(MILLION, seed=1), 2)
    work = "A million uniform `russian` boards to an array"
    placer, _ = timed(lambda: peers.plain_placer(20_000))
    yield faster(work, ours, "biased placer, projected", placer * 50, 15)
    rejection, kept = timed(lambda: peers.vectorised_rejection(10_000))
    yield faster(
        "The same", ours, "vectorised rejection, projected", rejection * MILLION / kept, 40
    )


def _seconds_a_board(source, count, uniform):
    stream = fleetrules.load(source).sample_arrays(count, 1, uniform=uniform, timeout=0)
    seconds, found = timed(lambda: sum(map(len, stream)))
    assert (found, stream.fairness) == (count, "uniform" if uniform else "close to uniform"), source
    return seconds / count


def chains():
    peer, name = _seconds_a_board("brazilian", 200, True), "`--exact` on `brazilian`"
    ours = {
        name: min(_seconds_a_board(source, 10_000, False) for _ in range(2))
        for name, source in (SHIPPED | {"crowded": HARD["crowded"]}).items()
    }
    work = "A board of 10,000 that are close to uniform"
    for ruleset in ("brazilian", "crowded"):
        yield faster(f"{work}, `{ruleset}`", ours[ruleset], name, peer, 100)
    yield across(
        work, {ruleset: peer / ours[ruleset] for ruleset in SHIPPED}, times, min, peer=name
    )

    def seconds(source):
        return usage("sample", "-n", "100", "--seed", "1", "-r", source)[1]

    work = "`fleetrules sample -n 100`, whole process"
    yield across(work, {name: seconds(source) for name, source in SHIPPED.items()}, duration, max)
    hard = {name: min(seconds(source), seconds(source)) for name, source in HARD.items()}
    largest = hard.pop("largest")
    yield across("The same, hard rulesets", hard, duration, max, "5 s", lambda taken: taken <= 5)
    yield Row("The same, `largest`", duration(largest), "", "", "15 s", largest <= 15)
