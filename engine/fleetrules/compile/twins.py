"""Merges interchangeable kinds of ship into one kind, so that a search has less to do.

Two kinds are *twins* if they have the same placements and every tally (a bounded sum over the
ships) weighs them alike, such as a cruiser and a submarine of three cells each. With twins merged,
an exact count (search/sweep/) has far fewer states, and the check of an array of boards finds each
ship only once. Each layout of the merged problem stands for every way to assign its ships to the
original kinds.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from fleetrules.compile.circuit import TRUE, Circuit
from fleetrules.compile.conditions import PerShip, Tally
from fleetrules.compile.grounding import Grounder
from fleetrules.compile.problem import Problem


def twins_of(problem: Problem, only_fixed: bool) -> list[list[int]]:
    """The groups of twins. With `only_fixed`, a kind whose count may vary is in none."""
    groups = defaultdict(list)
    for kind, (fewest, most) in enumerate(problem.counts):
        if most and (fewest == most or not only_fixed):
            places = tuple(problem.ships[index].cells for index in problem.domains[kind])
            weights = (t.weights.get(i, 0) for t in problem.tallies for i in problem.domains[kind])
            groups[places, tuple(weights)].append(kind)
    return [kinds for kinds in groups.values() if len(kinds) > 1]


def merged(problem: Problem, twins: list[list[int]]) -> Problem:
    """The problem in which the first kind of each group has all of the group's ships.

    It leaves out the conditions that are tests, which might tell twins apart.
    """
    counts, kept = list(problem.counts), {i for domain in problem.domains for i in domain}
    for first, *others in twins:
        for kind in others:
            counts[first] = counts[first][0] + counts[kind][0], counts[first][1] + counts[kind][1]
            counts[kind] = 0, 0
            kept.difference_update(problem.domains[kind])
    banned = PerShip(frozenset(range(len(problem.ships))) - kept)
    tallies = (Tally(t.weights, t.low, t.high, TRUE) for t in problem.tallies)
    grounder = Grounder(Circuit(problem.ships, counts), problem.compiled.topology)
    return replace(problem, grounder=grounder, conditions=(banned, *tallies), pinned=(), rules={})


def dealt_out(
    total: int, uses: Sequence[int], problem: Problem, twins: list[list[int]]
) -> tuple[int, list[int]]:
    """The problem's layouts, and those with each placement, from the merged problem's."""
    groups = [{kind: problem.counts[kind][1] for kind in kinds} for kinds in twins]
    deals = math.prod(
        math.factorial(sum(group.values())) // math.prod(map(math.factorial, group.values()))
        for group in groups
    )
    uses = [count * deals for count in uses]
    for group in groups if uses else ():
        together = [uses[index] for index in problem.domains[min(group)]]
        for kind, ships in group.items():
            for index, count in zip(problem.domains[kind], together, strict=True):
                uses[index] = count * ships // sum(group.values())
    return total * deals, uses
