"""The sites where ships can lie: placements, as far as a person can tell them apart.

Kinds that can lie on just the same cells, such as a cruiser and a submarine of three, are one
*group*. A *site* is a group on certain cells, and stands for each placement of its kinds there.
Sets of sites are integers, with a bit for each.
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
    """A limit on the ships of some kinds: from `fewest` to `most` of these sites have a ship."""

    kinds: tuple[int, ...]
    sites: int
    fewest: int
    most: int


class Sites:
    """All sites of one ruleset, with tables from sites to cells and from cells to sites."""

    def __init__(self, problem: Problem, budget: Budget) -> None:
        ships, counts = problem.ships, problem.counts
        alike = defaultdict(list)
        for kind, indexes in enumerate(problem.circuit.of_kind):
            if counts[kind][1]:
                alike[frozenset(ships[index].cells for index in indexes)].append(kind)
        # For each site, the indexes of its placements; and the quota of each group.
        self.placements: list[list[int]] = []
        self.groups: list[Quota] = []
        for kinds in alike.values():
            on_cells = defaultdict(list)
            for index in (index for kind in kinds for index in problem.circuit.of_kind[kind]):
                on_cells[ships[index].cells].append(index)
            sites = ((1 << len(on_cells)) - 1) << len(self.placements)
            fewest, most = map(sum, zip(*(counts[kind] for kind in kinds), strict=True))
            self.groups.append(Quota(tuple(kinds), sites, fewest, most))
            self.placements += on_cells.values()
        self._site_of = {i: site for site, indexes in enumerate(self.placements) for i in indexes}
        firsts = [ships[indexes[0]] for indexes in self.placements]
        self.cells = [ship.cells for ship in firsts]
        # The cells round each site that must be water if a ship lies there: its *ring*.
        sea = problem.compiled.topology.full
        self.rings = [ship.reach & sea ^ ship.cells for ship in budget.watching(firsts)]
        # For each cell, the sites that lie on it, and those that have it in their ring.
        self.over = sets_over(enumerate(ship.positions for ship in firsts), budget)
        self.beside = sets_over(enumerate(map(bits, self.rings)), budget)
        self.everything = (1 << len(firsts)) - 1
        # The sites that no house rule forbids by themselves.
        self._permitted_placements = {index for domain in problem.domains for index in domain}
        self.permitted = self.of(self._permitted_placements)
        # A kind that house rules keep off some sites of its group gets a quota of its own.
        self.quotas = self.groups + [
            Quota((kind,), sites, counts[kind][0], group.most)
            for group in self.groups
            for kind in group.kinds
            if (sites := self.of(problem.domains[kind])) != group.sites & self.permitted
        ]

    def permitted_placements(self, site: int) -> set[int]:
        return self._permitted_placements.intersection(self.placements[site])

    def of(self, placements: Iterable[int]) -> int:
        """The set of the sites of these placements."""
        return bitset(map(self._site_of.__getitem__, placements))


_kept: "WeakKeyDictionary[Problem, Sites]" = WeakKeyDictionary()


def sites_of(problem: Problem, budget: Budget) -> Sites:
    """The problem's sites. They are kept for as long as it is, since a file has many puzzles."""
    return _kept.get(problem) or _kept.setdefault(problem, Sites(problem, budget))
