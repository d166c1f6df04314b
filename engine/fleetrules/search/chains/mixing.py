"""The test of whether chains have run long enough to show no trace of their first layouts.

The chains come in groups, each of copies of one start. Of any feature's variance, the share that
lies between the groups begins at 1, and falls to 0 as the starts are forgotten. It stays high if
the moves cannot get from one start to another. The features are, for each kind, the placements
used; and its ships' number, direction and position, which change more slowly.
"""

import numpy as np

from fleetrules.compile.problem import Problem
from fleetrules.search.arrays import Array
from fleetrules.search.chains.moves import Chains

GROUPS, COPIES = 16, 16
# Chance alone takes the largest share among the features to about half of this.
NO_TRACE = 0.12
# Chance hardly moves the share for placements, and one step aside hides a ship's start from it.
_PLACEMENTS_COUNT_FOR = 4
# A variance below this is rounding.
_CONSTANT = 1e-9


class Traces:
    """Measures, for features of layouts, the share of their variance that lies between groups."""

    def __init__(self, problem: Problem) -> None:
        topology = problem.compiled.topology
        ends = np.array([(s.positions[0], s.positions[-1]) for s in problem.ships], np.intp)
        rows, columns = np.divmod(ends.reshape(-1, 2), topology.stride)
        down = (rows.mean(axis=1) + 0.5) / topology.height - 0.5
        across = (columns.mean(axis=1) + 0.5) / topology.width - 0.5
        is_level = rows[:, 0] == rows[:, 1]
        features = [np.ones(len(ends)), is_level, down, across, down**2, across**2, down * across]
        # The last row is an empty slot's.
        self._features = np.pad(np.array(features).T, ((0, 1), (0, 0)))

    def largest(self, chains: Chains) -> float:
        """The largest share. It is 1 if all chains hold one layout, as that shows nothing."""
        shares = []
        for kind in {slot.kind for slot in chains.slots}:
            chosen = chains.chosen[[slot.kind == kind for slot in chains.slots]]
            shares += self._of_sums(chosen)
            shares += [_PLACEMENTS_COUNT_FOR * share for share in self._of_placements(chosen)]
        return max(shares, default=1)

    def _of_sums(self, chosen: Array) -> list[float]:
        values = self._features.take(chosen, axis=0).sum(axis=0).reshape(GROUPS, COPIES, -1)
        within = values.var(axis=1, ddof=1).mean(axis=0)
        between = values.mean(axis=1).var(axis=0, ddof=1) - within / COPIES
        varies = between + within > _CONSTANT
        shares: list[float] = (between[varies] / (between + within)[varies]).tolist()
        return shares

    def _of_placements(self, chosen: Array) -> list[float]:
        """From how many placements a chain shares with itself, its own group and the others."""
        places = len(self._features)
        group = np.arange(GROUPS * COPIES) // COPIES
        uses = np.bincount((group * places + chosen).ravel(), minlength=GROUPS * places)
        uses = uses.reshape(GROUPS, places)[:, :-1]
        squares = (uses**2).sum()
        itself = uses.sum() / (GROUPS * COPIES)
        own = (squares - uses.sum()) / (GROUPS * COPIES * (COPIES - 1))
        others = ((uses.sum(axis=0) ** 2).sum() - squares) / (GROUPS * (GROUPS - 1) * COPIES**2)
        return [(own - others) / (itself - others)] if itself - others > _CONSTANT else []
