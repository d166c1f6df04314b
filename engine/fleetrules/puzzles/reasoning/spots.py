"""Where ships can lie, as a person at a desk tells them apart.

Kinds that can lie on just the same cells, such as a cruiser and a submarine of three, are one
*sort*. A *spot* is a sort on certain cells, and stands for each placement of its kinds there. Sets
of spots are integers, with a bit for each.
"""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple
from weakref import WeakKeyDictionary

from fleetrules.budget import Budget
from fleetrules.compile.problem import Problem
from fleetrules.geometry.masks import bits
from fleetrules.search.bitsets import bitset, sets_over


class Quota(NamedTuple):
    """Every layout has from `fewest` to `most` of these spots."""

    kinds: tuple[int, ...]
    spots: int
    fewest: int
    most: int


class Spots:
    def __init__(self, problem: Problem, budget: Budget) -> None:
        ships, counts = problem.ships, problem.counts
        alike = defaultdict(list)
        for kind, indexes in enumerate(problem.circuit.of_kind):
            if counts[kind][1]:
                alike[frozenset(ships[index].cells for index in indexes)].append(kind)
        # For each spot, the indexes of its placements; and the spots of each sort.
        self.placements: list[list[int]] = []
        self.sorts: list[Quota] = []
        for kinds in alike.values():
            on_cells = defaultdict(list)
            for index in (index for kind in kinds for index in problem.circuit.of_kind[kind]):
                on_cells[ships[index].cells].append(index)
            spots = ((1 << len(on_cells)) - 1) << len(self.placements)
            fewest, most = map(sum, zip(*(counts[kind] for kind in kinds), strict=True))
            self.sorts.append(Quota(tuple(kinds), spots, fewest, most))
            self.placements += on_cells.values()
        self._spot_of = {i: spot for spot, indexes in enumerate(self.placements) for i in indexes}
        firsts = [ships[indexes[0]] for indexes in self.placements]
        self.cells = [ship.cells for ship in firsts]
        # The cells round each spot that its ship makes water.
        sea = problem.compiled.topology.full
        self.rings = [ship.reach & sea ^ ship.cells for ship in budget.watching(firsts)]
        # For each cell, the spots that lie on it, and those that have it in their ring.
        self.over = sets_over(enumerate(ship.positions for ship in firsts), budget)
        self.beside = sets_over(enumerate(map(bits, self.rings)), budget)
        self.everything = (1 << len(firsts)) - 1
        # Those that no house rule forbids by themselves.
        self._lawful_placements = {index for domain in problem.domains for index in domain}
        self.lawful = self.of(self._lawful_placements)
        self.quotas = self.sorts + [
            Quota((kind,), spots, counts[kind][0], sort.most)
            for sort in self.sorts
            for kind in sort.kinds
            if (spots := self.of(problem.domains[kind])) != sort.spots & self.lawful
        ]

    def lawful_placements(self, spot: int) -> set[int]:
        return self._lawful_placements.intersection(self.placements[spot])

    def of(self, placements: Iterable[int]) -> int:
        return bitset(map(self._spot_of.__getitem__, placements))


_kept: "WeakKeyDictionary[Problem, Spots]" = WeakKeyDictionary()


def spots_of(problem: Problem, budget: Budget) -> Spots:
    """They are kept for as long as the problem is, since a file has many puzzles."""
    return _kept.get(problem) or _kept.setdefault(problem, Spots(problem, budget))
