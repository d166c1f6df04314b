"""Lets the sweep enforce rules on pairs of ships, by tracking which later placements are barred.

Only ships of the kinds that those rules name matter. At each point of the sweep, an *outlook*
records how many of each such kind are placed, and which of their placements are still allowed.
There are far fewer outlooks than states, so the outlooks of each cell are numbered, a state holds
only the number, and a table gives the next one for each move.
"""

from collections.abc import Callable, Iterable, Sequence

import numpy as np

from fleetrules.budget import Budget, Exhausted
from fleetrules.compile.problem import Problem
from fleetrules.geometry.masks import union
from fleetrules.search.arrays import Array
from fleetrules.search.bitsets import bitset
from fleetrules.search.conflicts import Conflicts

BARRED = -1
# The most outlooks at one cell, and the most bytes for their sets. More would take minutes.
_OUTLOOKS, _OUTLOOK_BYTES = 1 << 18, 64 << 20
# Steps for an entry of a table.
_ENTRY = 0.45
# So many entries are worth making before the sweep starts, to learn how high the numbers go.
_ENTRIES_AHEAD = 400_000


class Outlooks:
    """Numbers the outlooks of one cell after another, and makes the tables between them."""

    def __init__(self, problem: Problem, budget: Budget, spend: Callable[[float], None]) -> None:
        self._problem, self._budget, self._spend = problem, budget, spend
        self._conflicts = Conflicts(problem, budget)
        self._kinds = sorted(frozenset[int]().union(*(pair.kinds for pair in problem.pairs)))
        involved = union(self._conflicts.of_kind[kind] for kind in self._kinds)
        self._coming = involved
        self._outlooks: list[tuple[int, tuple[int, ...]]] = [(involved, (0,) * len(self._kinds))]
        self._tables: list[Array] = []
        self._most = min(_OUTLOOKS, _OUTLOOK_BYTES // (len(problem.ships) // 8 + 1))

    def highest_number(self, cells: Iterable[Sequence[int]]) -> int:
        """The highest number that an outlook may get. A low one can save a state a word."""
        entries = 0
        for t, placements in enumerate(cells):
            entries += self.table(t, placements).size
            if entries > _ENTRIES_AHEAD:
                return self._most
        return max(int(table.max()) for table in self._tables)

    @property
    def latest_steps(self) -> float:
        """What a table now costs."""
        return self._tables[-1].size * _ENTRY if self._tables else 0

    def table(self, t: int, placements: Sequence[int]) -> Array:
        """For each outlook, the next after a skip and after each placement. Cells come in order."""
        if t == len(self._tables):
            self._tables.append(self._next_table(placements))
            self._spend(self.latest_steps + self._conflicts.unbilled())
        return self._tables[t]

    def _next_table(self, placements: Sequence[int]) -> Array:
        coming = self._coming & ~bitset(placements)
        numbers: dict[tuple[int, tuple[int, ...]], int] = {}
        number = numbers.setdefault
        skip = [number((open_ & coming, counts), len(numbers)) for open_, counts in self._outlooks]
        columns = [skip]
        for index in placements:
            self._budget.check()
            kind = self._problem.ships[index].kind
            if kind not in self._kinds:
                columns.append(skip)
                continue
            at, most = self._kinds.index(kind), self._problem.counts[kind][1]
            beside = coming & self._conflicts.compatible(index)
            beside_last = beside & ~self._conflicts.of_kind[kind]
            bit, column = 1 << index, []
            for open_, counts in self._outlooks:
                if open_ & bit:
                    count = counts[at] + 1
                    after = open_ & (beside_last if count == most else beside)
                    column.append(
                        number((after, (*counts[:at], count, *counts[at + 1 :])), len(numbers))
                    )
                else:
                    column.append(BARRED)
            columns.append(column)
            if len(numbers) > self._most:
                raise Exhausted("the rules on pairs leave it too many states")
        self._coming, self._outlooks = coming, list(numbers)
        return np.array(columns, np.int32).T.copy()
