"""Which spots the house rules still allow, beside the ships that have been found.

Rules on single ships are in `Spots.lawful`, and these are the rules on pairs and on sums. A rule of
any other form is only put to a finished board.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from fleetrules.budget import Budget
from fleetrules.compile.conditions import Tally
from fleetrules.compile.problem import Problem
from fleetrules.geometry.masks import union
from fleetrules.puzzles.reasoning.spots import Spots
from fleetrules.search.bitsets import bitset, members
from fleetrules.search.conflicts import Conflicts


class _Weight(NamedTuple):
    """What a ship on any of these spots adds to a sum, at least and at most."""

    least: int
    most: int
    spots: int


def _bounds(weights: list[_Weight], fewest: int, most: int) -> tuple[int, int]:
    """Of the sum of from `fewest` to `most` ships with such weights."""
    if not weights:
        return 0, 0
    light, heavy = min(w.least for w in weights), max(w.most for w in weights)
    fewest = max(fewest, 0)
    return min(light * fewest, light * most), max(heavy * fewest, heavy * most)


class HouseRules:
    def __init__(self, problem: Problem, spots: Spots, budget: Budget) -> None:
        self._spots = spots
        self._conflicts = Conflicts(problem, budget) if problem.pairs else None
        self._sums = [(t, list(self._weights(t))) for t in budget.watching(problem.tallies)]
        self.allowed_beside = cache(self._allowed_beside)

    def _allowed_beside(self, spot: int) -> int:
        if not self._conflicts:
            return self._spots.everything
        indexes = self._spots.lawful_placements(spot)
        return self._spots.of(members(union(map(self._conflicts.allowed_beside, indexes))))

    def _weights(self, tally: Tally) -> Iterator[list[_Weight]]:
        """For each sort, its spots by their weights."""
        for sort in self._spots.sorts:
            found = defaultdict(list)
            for spot in members(sort.spots & self._spots.lawful):
                indexes = self._spots.lawful_placements(spot)
                weights = [tally.weights.get(index, 0) for index in indexes]
                found[min(weights), max(weights)].append(spot)
            yield [_Weight(*bounds, bitset(spots)) for bounds, spots in found.items()]

    def within_sums(self, found: int, free: int) -> int:
        """Of the free spots, those with which each sum can still be met."""
        for tally, weights in self._sums:
            free &= ~self._spoiling(tally, weights, found, free)
        return free

    def _spoiling(self, tally: Tally, weights: list[list[_Weight]], found: int, free: int) -> int:
        least = most = spoiling = 0
        rests = []
        for sort, of_sort in zip(self._spots.sorts, weights, strict=True):
            for weight in of_sort:
                taken = (weight.spots & found).bit_count()
                least, most = least + taken * weight.least, most + taken * weight.most
            taken, left = (sort.spots & found).bit_count(), [w for w in of_sort if w.spots & free]
            low, high = _bounds(left, sort.fewest - taken, sort.most - taken)
            less_low, less_high = _bounds(left, sort.fewest - taken - 1, sort.most - taken - 1)
            least, most = least + low, most + high
            rests.append((left, less_low - low, less_high - high))
        for left, to_least, to_most in rests:
            for weight in left:
                is_over = tally.high is not None and least + to_least + weight.least > tally.high
                is_under = tally.low is not None and most + to_most + weight.most < tally.low
                spoiling |= weight.spots if is_over or is_under else 0
        return spoiling
