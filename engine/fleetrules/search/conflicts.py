"""Which placements can be in one layout together, as sets of placements (bitsets.py)."""

from functools import lru_cache

from fleetrules.budget import UNLIMITED, Budget
from fleetrules.compile.problem import Problem
from fleetrules.geometry.masks import bits, union
from fleetrules.search.bitsets import bitset, sets_over
from fleetrules.search.pairings import Pairing

# The most bits for the cached sets of compatible placements: 32 MiB.
_CACHED_BITS = 1 << 28
# Steps to put two placements to a rule on pairs.
_PAIR = 3


class Conflicts:
    """Finds which placements are allowed beside a given one, as a set of placements.

    It also keeps the set of the placements of each kind, and of those `over` each cell.
    """

    def __init__(self, problem: Problem, budget: Budget = UNLIMITED) -> None:
        self._problem, ships = problem, problem.ships
        self.of_kind = [bitset(domain) for domain in problem.domains]
        self.everything = union(self.of_kind)
        places = ((index, ships[index].positions) for domain in problem.domains for index in domain)
        self.over = sets_over(places, budget)
        self._pairings = [(p.kinds, Pairing(problem, p, self.over, budget)) for p in problem.pairs]
        self._billed = 0.0
        self.compatible = lru_cache(_CACHED_BITS // (len(ships) + 1))(self.allowed_beside)

    def unbilled(self) -> float:
        """The steps that rules on pairs have taken since this was last asked."""
        before, self._billed = self._billed, sum(pairing.tests for _, pairing in self._pairings)
        return (self._billed - before) * _PAIR

    def covering(self, place: int) -> int:
        """The placements that have a cell in the place."""
        return union(map(self.over.__getitem__, bits(place)))

    def allowed_beside(self, index: int, among: int = -1) -> int:
        """The placements that overlap, adjacency and rules on pairs allow beside this one."""
        free = self.everything & among & ~self.covering(self._problem.reach(index))
        for kinds, pairing in self._pairings:
            if self._problem.ships[index].kind in kinds:
                free ^= pairing.refused_beside(index, free)
        return free
