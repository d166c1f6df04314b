"""Works out which sites the house rules still allow, given the ships that have been found.

This file has the rules on pairs and on sums. Rules on single ships are in `Sites.permitted`, and a
rule of any other form is only tested on a finished board.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from fleetrules.budget import Budget
from fleetrules.compile.conditions import Tally
from fleetrules.compile.problem import Problem
from fleetrules.geometry.masks import union
from fleetrules.puzzles.reasoning.sites import Sites
from fleetrules.search.bitsets import bitset, members
from fleetrules.search.conflicts import Conflicts


class _Weight(NamedTuple):
    """What a ship on any of these sites adds to a sum, at least and at most."""

    least: int
    most: int
    sites: int


def _bounds(weights: list[_Weight], fewest: int, most: int) -> tuple[int, int]:
    """The least and the most that from `fewest` to `most` ships with such weights add up to."""
    if not weights:
        return 0, 0
    light, heavy = min(w.least for w in weights), max(w.most for w in weights)
    fewest = max(fewest, 0)
    return min(light * fewest, light * most), max(heavy * fewest, heavy * most)


class HouseRules:
    """The rules on pairs and on sums of one ruleset, as filters on sets of sites."""

    def __init__(self, problem: Problem, sites: Sites, budget: Budget) -> None:
        self._sites = sites
        self._conflicts = Conflicts(problem, budget) if problem.pairs else None
        self._sums = [(t, list(self._weights(t))) for t in budget.watching(problem.tallies)]
        self.allowed_beside = cache(self._allowed_beside)

    def _allowed_beside(self, site: int) -> int:
        """The sites that the rules on pairs allow, once a ship lies on this one."""
        if not self._conflicts:
            return self._sites.everything
        indexes = self._sites.permitted_placements(site)
        return self._sites.of(members(union(map(self._conflicts.allowed_beside, indexes))))

    def _weights(self, tally: Tally) -> Iterator[list[_Weight]]:
        """For each group, its sites by their weights."""
        for group in self._sites.groups:
            found = defaultdict(list)
            for site in members(group.sites & self._sites.permitted):
                indexes = self._sites.permitted_placements(site)
                weights = [tally.weights.get(index, 0) for index in indexes]
                found[min(weights), max(weights)].append(site)
            yield [_Weight(*bounds, bitset(sites)) for bounds, sites in found.items()]

    def within_sums(self, found: int, free: int) -> int:
        """Of the free sites, those with which each sum can still be met."""
        for tally, weights in self._sums:
            free &= ~self._breaking(tally, weights, found, free)
        return free

    def _breaking(self, tally: Tally, weights: list[list[_Weight]], found: int, free: int) -> int:
        """The free sites on which a ship would put this sum out of its bounds for good."""
        least = most = breaking = 0
        rests = []
        for group, of_group in zip(self._sites.groups, weights, strict=True):
            for weight in of_group:
                taken = (weight.sites & found).bit_count()
                least, most = least + taken * weight.least, most + taken * weight.most
            taken, left = (group.sites & found).bit_count(), [w for w in of_group if w.sites & free]
            low, high = _bounds(left, group.fewest - taken, group.most - taken)
            less_low, less_high = _bounds(left, group.fewest - taken - 1, group.most - taken - 1)
            least, most = least + low, most + high
            rests.append((left, less_low - low, less_high - high))
        for left, to_least, to_most in rests:
            for weight in left:
                is_over = tally.high is not None and least + to_least + weight.least > tally.high
                is_under = tally.low is not None and most + to_most + weight.most < tally.low
                breaking |= weight.sites if is_over or is_under else 0
        return breaking
