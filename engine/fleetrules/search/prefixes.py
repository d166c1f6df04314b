"""A table of all the ways to place a fleet's first few ships, for rejection on crowded boards.

A *prefix* is one such way. Plain rejection wastes most of its draws on ships that clash with the
first ones. With the table, the other ships are drawn only among the placements that the prefix
leaves free. A prefix is drawn in proportion to the number of ways to do that, so every layout is
still exactly as likely as every other. Under `german`, a thousand times as many draws are kept.

A set of placements is a row of 64-bit words here.
"""

import math
from collections import Counter
from fractions import Fraction
from typing import Self

import numpy as np

from fleetrules.compile.problem import Problem
from fleetrules.search.arrays import Array, Sets, rows_of
from fleetrules.search.conflicts import Conflicts
from fleetrules.search.random_choices import Weights

# The most for the prefixes' sets of free placements, while the table is made. That takes about a
# twentieth of a second, and a fifth as much memory is kept.
TABLE_BYTES = 32 << 20


class Prefixes:
    """The table of all ways to place the first ships, for as many ships as fit in TABLE_BYTES."""

    @classmethod
    def of(cls, problem: Problem) -> Self | None:
        """None if the fleet's counts vary, or it has too many placements for a table of pairs."""
        is_fixed = all(fewest == most for fewest, most in problem.counts)
        return cls(problem) if is_fixed and len(problem.ships) ** 2 <= TABLE_BYTES // 8 else None

    def __init__(self, problem: Problem) -> None:
        conflicts, count = Conflicts(problem), len(problem.ships)
        self._of_kind = rows_of(conflicts.of_kind, count)

        def allowed_after(index: int) -> int:
            # A prefix has the lowest placements of each kind, so that a layout has only one.
            lower = conflicts.of_kind[problem.ships[index].kind] & (1 << index) - 1
            return conflicts.everything & ~conflicts.covering(problem.reach(index)) & ~lower

        self._allowed_after = rows_of(map(allowed_after, range(count)), count)
        # A row for each of the first ships, and a column for each prefix.
        self._ships, free = np.zeros((0, 1), np.int16), rows_of([conflicts.everything], count)
        for kind, *_ in problem.slots:
            if int(self._sizes(free, kind).sum()) * free.itemsize * free.shape[1] > TABLE_BYTES:
                break
            parents, ships = Sets(free & self._of_kind[kind]).members()
            self._ships = np.vstack([self._ships.take(parents, axis=1), ships.astype(np.int16)])
            free = free.take(parents, axis=0)
            free &= self._allowed_after.take(ships, axis=0)

        rest = Counter(slot.kind for slot in problem.slots[len(self._ships) :])
        sizes = {kind: self._sizes(free, kind) for kind in rest}

        def ways(dtype: type) -> Array:
            powers: list[Array] = [sizes[kind].astype(dtype) ** n for kind, n in rest.items()]
            return math.prod(powers, start=np.ones(len(free), dtype))

        self._weights = Weights(ways(np.uint64 if ways(float).sum() < 2.0**63 else object))
        # The number of layouts, were every draw kept.
        orders = math.prod(map(math.factorial, rest.values()))
        self.candidates = Fraction(self._weights.total, orders)

    def _sizes(self, free: Array, kind: int) -> Array:
        """How many placements of the kind each set has. A word at a time takes little memory."""
        sizes, mask = np.zeros(len(free), np.uint16), self._of_kind[kind]
        for word in mask.nonzero()[0]:
            sizes += np.bitwise_count(free[:, word] & mask[word])
        return sizes

    def draw(self, rng: np.random.Generator, count: int) -> tuple[Array, Array]:
        """Prefixes, in a column each; and for each, the set of placements that it leaves free."""
        ships = self._ships.take(self._weights.draw(rng, count), axis=1).astype(np.intp)
        return ships, np.bitwise_and.reduce(self._allowed_after.take(ships, axis=0))

    def draw_ship(self, rng: np.random.Generator, kind: int, free: Array) -> Array:
        """A placement of the kind from each of these sets."""
        options = Sets(free & self._of_kind[kind])
        return options.pick(np.arange(len(free)), rng.integers(options.sizes))
