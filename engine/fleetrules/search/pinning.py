"""Reduces a problem in which some ships are already placed to one for the rest of the fleet.

The cells of those ships must be covered, and only by placements that match them. Where just one
such placement covers a cell, it is *pinned*: it is subtracted from its kind's count and from the
tallies, and the placements that conflict with it are banned. So no engine has to find it again.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from operator import attrgetter

from fleetrules.budget import Budget
from fleetrules.compile.conditions import NEVER, PerShip, Tally
from fleetrules.compile.placements import Drawn
from fleetrules.compile.problem import Problem
from fleetrules.geometry.masks import union
from fleetrules.search.bitsets import members
from fleetrules.search.conflicts import Conflicts


def holding(problem: Problem, drawn: Drawn | None, budget: Budget) -> Problem:
    """The layouts that have these very ships. There are none if `drawn` is None."""
    problem, ships = replace(problem, is_given=True), problem.ships
    if drawn is None or drawn.cells & problem.compiled.barred:
        return problem.adding([NEVER])
    in_fleet = (ship for ship in drawn.ships if problem.counts[ship.kind][1])
    meant = {bisect_left(ships, ship.order, key=attrgetter("order")) for ship in in_fleet}
    others = (i for i, ship in enumerate(ships) if ship.cells & drawn.cells and i not in meant)
    problem = problem.adding([PerShip(frozenset(others))])
    problem = replace(problem, required=problem.required | drawn.cells)
    possible = sorted(meant.intersection(i for domain in problem.domains for i in domain))
    over = Counter(cell for index in possible for cell in ships[index].positions)
    if len(over) < drawn.cells.bit_count():
        return problem.adding([NEVER])
    sure = [i for i in possible if any(over[cell] == 1 for cell in ships[i].positions)]
    return pinning(problem, sure, Conflicts(problem, budget) if problem.pairs else None)


def pinning(problem: Problem, indexes: Sequence[int], conflicts: Conflicts | None) -> Problem:
    """The layouts with these placements of its domains. Only rules on pairs need `conflicts`."""
    ships, reach = problem.ships, 0
    used = Counter(ships[index].kind for index in indexes)
    free = conflicts.everything if conflicts else -1
    for index in indexes:
        kind = ships[index].kind
        is_barred = ships[index].cells & reach or not free >> index & 1
        if is_barred or used[kind] > problem.counts[kind][1]:
            return problem.adding([NEVER])
        reach |= problem.reach(index)
        free &= conflicts.compatible(index) if conflicts else -1
    banned = set(members(conflicts.everything ^ free) if conflicts else ())
    for kind, of_kind in enumerate(problem.circuit.of_kind):
        is_full = used[kind] == problem.counts[kind][1]
        banned.update(of_kind if is_full else (i for i in of_kind if ships[i].cells & reach))
    conditions = [_less(c, indexes) if isinstance(c, Tally) else c for c in problem.conditions]
    return replace(
        problem,
        conditions=(*conditions, PerShip(frozenset(banned))),
        required=problem.required & ~union(ships[index].cells for index in indexes),
        pinned=(*problem.pinned, *indexes),
        rules={},
    )


def _less(tally: Tally, indexes: Sequence[int]) -> Tally:
    weights = dict(tally.weights)
    taken = sum(weights.pop(index, 0) for index in indexes)
    low, high = (None if bound is None else bound - taken for bound in (tally.low, tally.high))
    return Tally(weights, low, high, tally.literal)
