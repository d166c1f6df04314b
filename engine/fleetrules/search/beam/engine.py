"""The engine that estimates the number of layouts by beam search (runs.py).

It often does better than the Markov chains where a puzzle's row and column totals must be met.
"""

import contextlib
import random

from fleetrules.budget import Budget
from fleetrules.compile.problem import Problem
from fleetrules.errors import Undecided
from fleetrules.search.beam.needs import Needs
from fleetrules.search.beam.runs import Beam
from fleetrules.search.conflicts import Conflicts
from fleetrules.search.engine import Census, Engine, LazyTables
from fleetrules.search.estimates import Weighted, mean_of

# An estimate is the mean of so many runs of this width, which on 10×10 take a second.
_RUNS, _WIDTH = 40, 1_000


class BeamEstimator(Engine):
    """Estimates a count as the mean of independent runs, if they agree well enough to bound it."""

    name = "beam"

    def __init__(self, problem: Problem, budget: Budget, tables: LazyTables) -> None:
        super().__init__(problem, budget, tables)
        conflicts = Conflicts(problem, budget)
        self._beam = Beam(self.tables, conflicts, self.spend)
        self._rest = Needs(self.tables, conflicts).rest()
        self._rng = random.Random(0)
        self._runs: list[Weighted] = []

    def count(self, with_uses: bool) -> Census:
        with contextlib.suppress(Undecided):
            while len(self._runs) < _RUNS:
                found, _ = self._beam.run(self._rest, self._rng, _WIDTH, self.budget)
                self._runs.append(found)
        return mean_of(self._runs, self.tables if with_uses else None)
