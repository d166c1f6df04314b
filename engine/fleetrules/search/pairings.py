"""Finds the placements that a rule on pairs of ships forbids beside a given one, in bulk.

Most such rules read only *traits* of each ship, such as its size, and *meetings*: whether a place
made from one ship overlaps a place made from the other (compile/pair_features.py). The placements
that meet a ship are a union of sets, one for each cell. So a few operations on sets split all
placements into groups that the rule cannot tell apart, and the rule is run on one pair from each
group. A rule that reads more than traits and meetings is run on every pair.
"""

from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property

from fleetrules.budget import Budget
from fleetrules.compile.conditions import PerPair
from fleetrules.compile.pair_features import OfShip, cells_of_ship
from fleetrules.compile.problem import Problem
from fleetrules.geometry.masks import bits, lowest, union
from fleetrules.search.bitsets import bitset, members, sets_over

# A run of the rule takes as long as so many operations on short sets, or on so many bits of one.
_OPERATIONS_A_TEST, _BITS_AN_OPERATION = 12, 8_000
# Verdicts that are remembered. Only a rule with very many traits has more.
_VERDICTS = 200_000


class Pairing:
    """One rule on pairs, put to whole sets of placements.

    `over` has the set of the placements on each cell. `tests` counts the work, in runs of the rule.
    """

    def __init__(
        self, problem: Problem, rule: PerPair, over: Mapping[int, int], budget: Budget
    ) -> None:
        self._ships, self._rule, self._budget = problem.ships, rule, budget
        self._involved = [index for kind in sorted(rule.kinds) for index in problem.domains[kind]]
        self.involved = bitset(self._involved)
        self._features = rule.features
        self._overs: dict[OfShip, Mapping[int, int]] = {cells_of_ship: over}
        self._verdicts: dict[tuple[object, ...], bool] = {}
        self._operation = (1 + len(self._ships) / _BITS_AN_OPERATION) / _OPERATIONS_A_TEST
        self.tests = 0.0

    def refused_beside(self, index: int, among: int) -> int:
        """The placements of the set `among` that the rule refuses. None may overlap this one."""
        others = among & self.involved
        if not self._features.is_whole:
            return bitset(other for other in members(others) if not self._holds(index, other))
        sort_of, sorts = self._sorts
        parts: list[tuple[tuple[object, ...], int]] = [((sort_of[index],), others)]
        # A pair comes to the rule in the fleet's order, so that may tell it apart too.
        for side in ((1 << index) - 1, *self._meeting(index)):
            halves = (((*key, n), half) for key, part in parts for n, half in _halves(part, side))
            parts = [(key, half) for key, half in halves if half]
        self.tests += len(parts) * (2 + len(sorts)) * self._operation
        refused = 0
        for key, part in parts:
            for number, sort in enumerate(sorts):
                if (alike := part & sort) and not self._verdict((*key, number), index, alike):
                    refused |= alike
        return refused

    def _holds(self, index: int, other: int) -> bool:
        self.tests += 1
        return self._rule.holds((self._ships[min(index, other)], self._ships[max(index, other)]))

    def _verdict(self, key: tuple[object, ...], index: int, alike: int) -> bool:
        if (verdict := self._verdicts.get(key)) is None:
            verdict = self._holds(index, lowest(alike))
            if len(self._verdicts) < _VERDICTS:
                self._verdicts[key] = verdict
        return verdict

    @cached_property
    def _sorts(self) -> tuple[dict[int, int], list[int]]:
        """The number of each placement's sort, and the set of each: one kind, with equal traits."""
        found = defaultdict(list)
        for index in self._budget.watching(self._involved):
            ship = self._ships[index]
            found[ship.kind, *(trait(ship) for trait in self._features.traits)].append(index)
        self.tests += len(self._involved)
        sort_of = {index: number for number, sort in enumerate(found.values()) for index in sort}
        return sort_of, list(map(bitset, found.values()))

    def _meeting(self, index: int) -> list[int]:
        """For each meeting, the placements that have it with this one."""
        found = []
        for mine, theirs in self._features.meetings:
            if theirs not in self._overs:
                places = ((i, bits(theirs(self._ships[i]))) for i in self._involved)
                self._overs[theirs] = sets_over(places, self._budget)
                self.tests += len(self._involved)
            cells = bits(mine(self._ships[index]))
            self.tests += 1 + len(cells) * self._operation
            found.append(union(map(self._overs[theirs].__getitem__, cells)))
        return found


def _halves(part: int, side: int) -> enumerate[int]:
    within = part & side
    return enumerate((part ^ within, within))
