"""A fleet being placed, as a person would drag ships about."""

import random
import statistics
import time

import fleetrules
from benchmarks.measure import Row, duration
from benchmarks.rulesets import BUILT_INS

FLEETS = 6
MEDIAN_SECONDS, WORST_SECONDS = 0.05, 2


def _hasty_fleet(rules, kinds, rng):
    """Each ship goes where it breaks no rule so far, with no thought of the rest, until none fits.

    That leads to the tight corners in which room is hard to find or to rule out.
    """
    anywhere = {kind: rules.spots(kind) for kind in set(kinds)}
    ships = []
    for kind in kinds:
        for spot in rng.sample(anywhere[kind], len(anywhere[kind])):
            codes = {violation.code for violation in rules.check([*ships, spot]).violations}
            if codes.isdisjoint({"touch", "overlap"}):
                ships.append(spot)
                break
    return ships


def _fleets(rules):
    """Valid fleets and hasty ones, each with the largest ships first, last, or in any order."""
    rng = random.Random(1)
    for number, layout in enumerate(rules.sample(FLEETS, 1, uniform=False)):
        ships = rng.sample(layout.ships, len(layout.ships))
        if order := [1, -1, 0][number % 3]:
            ships.sort(key=lambda ship: order * len(ship.cells))
        yield ships
        yield _hasty_fleet(rules, [ship.kind for ship in ships], rng)


def _seconds(work):
    """By the clock, since the solver works in a thread of its own."""
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


def _times(name):
    """For each ship of each fleet: the spots for it, and then the check with its violations."""
    fleets, rules = list(_fleets(fleetrules.load(name))), fleetrules.load(name)
    for ships in fleets:
        for number, ship in enumerate(ships):
            before, after = ships[:number], ships[: number + 1]
            listing, spots = _seconds(lambda s=ship, b=before: rules.spots(s.kind, given=b))
            checking, report = _seconds(lambda a=after: rules.check(a, partial=True).to_json())
            assert report["valid"] == any(spot.cells == ship.cells for spot in spots), name
            yield listing, checking


def placing():
    sizes = {name: fleetrules.load(name) for name in BUILT_INS}
    names = [name for name, rules in sizes.items() if (rules.width, rules.height) == (10, 10)]
    taken = {name: list(zip(*_times(name), strict=True)) for name in names}
    for column, work in enumerate(("`spots`", "A partial check, with its violations")):
        each = {name: times[column] for name, times in taken.items()}
        median = statistics.median(seconds for times in each.values() for seconds in times)
        worst = max(names, key=lambda name: max(each[name]))
        yield Row(
            f"{work}, {sum(map(len, each.values())):,} times over the 10×10 built-ins",
            "",
            "",
            f"median {duration(median)}, worst {duration(max(each[worst]))} (`{worst}`)",
            f"median {duration(MEDIAN_SECONDS)}, worst {duration(WORST_SECONDS)}",
            median <= MEDIAN_SECONDS and max(each[worst]) <= WORST_SECONDS,
        )
