"""Roughly how likely each placement is, on a board too large to weigh whole layouts.

Every placement starts with the same weight. Then each *need* in turn scales the weights of its own
placements until they add up as it demands: a kind's to its count, a required cell's to one ship, a
tally's to its bounds. This is iterative proportional fitting. It knows that ships keep apart only
as far as the domains show it, so it suits a roomy board, and it is no estimate with an interval.
"""

from typing import NamedTuple

import numpy as np

from fleetrules.compile.problem import Problem
from fleetrules.geometry.masks import bits
from fleetrules.search.arrays import Array
from fleetrules.search.conflicts import Conflicts

# By then the likeliest cell has stopped changing.
_ROUNDS = 8


class _Need(NamedTuple):
    placements: Array
    gains: Array | int
    low: float
    high: float


def _needs(problem: Problem, conflicts: Conflicts) -> list[_Need]:
    """Those that matter most come last, and so are met best."""
    needs = [
        _Need(np.array(domain, np.intp), 1, *counts)
        for domain, counts in zip(problem.domains, problem.counts, strict=True)
    ]
    for tally in problem.tallies:
        if all(0 < weight < 1 << 53 for weight in tally.weights.values()):
            gains = np.array(list(tally.weights.values()), float)
            high = np.inf if tally.high is None else tally.high
            needs.append(_Need(np.array(list(tally.weights), np.intp), gains, tally.low or 0, high))
    for cell in bits(problem.required):
        needs.append(_Need(np.array(bits(conflicts.over[cell]), np.intp), 1, 1, 1))
    return needs


def fitted_shares(problem: Problem, conflicts: Conflicts) -> Array:
    """`conflicts` may be those of a looser problem on the same placements."""
    shares = np.zeros(len(problem.ships))
    for domain in problem.domains:
        shares[domain] = 1
    for placements, gains, low, high in _needs(problem, conflicts) * _ROUNDS:
        if total := (shares[placements] * gains).sum():
            shares[placements] *= min(max(total, low), high) / total
    return shares
