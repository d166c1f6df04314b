"""How likely each placement is in the hidden fleet, worked out in the time of a bot's move."""

import random
from collections.abc import Iterable, Iterator

import numpy as np

from fleetrules.compile.conditions import Tally
from fleetrules.compile.placements import Placement
from fleetrules.compile.problem import Problem
from fleetrules.search.arrays import Array, Tables
from fleetrules.search.beam.fitting import fitted_shares
from fleetrules.search.beam.needs import Needs, Rest
from fleetrules.search.beam.runs import Beam
from fleetrules.search.conflicts import Conflicts
from fleetrules.search.engine import ROUND

# The layouts that the beam weighs, which put a cell's chance within about 0.01; and those that it
# weighs again if none of these is valid.
_WIDTHS = (600, 4_000)
# A first try that is enough to choose a few layouts from.
_NARROW = 32
# The most steps for one run. On 10×10 the wider one takes a fifth of this.
_STEPS = 300_000


class Weigher:
    """Weighs the layouts of one problem that agree with what a player knows.

    It is prepared once for a ruleset, and may be shared. Each question gives the set of placements
    that are still `possible`, the cells `required` to hold a ship, and more `tallies`. The answer
    depends on these and the seed alone.
    """

    def __init__(self, problem: Problem, conflicts: Conflicts) -> None:
        self._problem, self._tables = problem, Tables(problem)
        self._needs, self._beam = Needs(self._tables, conflicts), Beam(self._tables, conflicts)

    def shares(
        self, possible: int, required: int, tallies: Iterable[Tally], seed: int
    ) -> Iterator[tuple[Array, bool]]:
        """The share of layouts that have each placement, by one method after another.

        The best comes first. A caller asks for the next only if that is of no use. With the
        shares comes whether they are exact, which they are if every layout was weighed.
        """
        rest, rng = self._needs.rest(possible, required, tallies), random.Random(seed)
        for batch, weights, is_exact in self._runs(rest, rng, _WIDTHS):
            yield self._tables.uses(batch, weights), is_exact
        yield fitted_shares(rest, len(self._problem.ships)), False

    def layouts(
        self, possible: int, required: int, tallies: Iterable[Tally], seed: int, count: int
    ) -> list[tuple[Placement, ...]]:
        """So many valid layouts, drawn roughly by their weights. One may come several times.

        There are none if the board is too large to weigh layouts, or valid ones are too rare.
        """
        rest, rng = self._needs.rest(possible, required, tallies), random.Random(seed)
        for batch, weights, _ in self._runs(rest, rng, (_NARROW, *_WIDTHS)):
            ends = weights.cumsum()
            rows = ends.searchsorted((np.arange(count) + rng.random()) * (ends[-1] / count))
            return [self._problem.layout(row) for row in batch.take(rows, 0, mode="clip").tolist()]
        return []

    def _runs(
        self, rest: Rest, rng: random.Random, widths: Iterable[int]
    ) -> Iterator[tuple[Array, Array, bool]]:
        """Layouts, their shares, and whether they are all: from each run that finds any in time."""
        for width in widths:
            if rest.slots * (ROUND + width * self._beam.price(rest)) <= _STEPS:
                (batch, log_weights, _), is_exact = self._beam.run(rest, rng, width)
                if len(batch):
                    weights = np.exp(log_weights - log_weights.max())
                    yield batch, weights / weights.sum(), is_exact
