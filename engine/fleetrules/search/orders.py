"""A caller's request for some random layouts, which several engines may fill between them."""

from collections.abc import Iterator

import numpy as np

from fleetrules.compile.problem import Problem
from fleetrules.search.arrays import Array
from fleetrules.search.engine import no_layout, too_few

# Layouts in one batch: enough to hide the cost of calling numpy, and few enough for the cache.
BATCH = 1 << 17


class Order:
    """A request for `count` layouts, of which `wanted` are still to come."""

    def __init__(self, count: int, seed: int | None, unique: bool) -> None:
        self.count = self.wanted = count
        self.unique = unique
        self.rng = np.random.default_rng(seed)
        self._seen: set[bytes] = set()

    @property
    def found(self) -> int:
        return self.count - self.wanted

    def take(self, batch: Array) -> Array:
        """Count the batch towards the order, and give those of its layouts that were wanted."""
        if self.unique:
            rows: list[int] = []
            for row, choice in enumerate(np.sort(batch, axis=1)):
                if len(rows) < self.wanted and (key := choice.tobytes()) not in self._seen:
                    self._seen.add(key)
                    rows.append(row)
            batch = batch[rows]
        batch = batch[: self.wanted]
        self.wanted -= len(batch)
        return batch

    def draws_from(self, layouts: Array, problem: Problem) -> Iterator[Array]:
        """Draws without end from a batch of all the layouts that the problem has."""
        if not len(layouts):
            raise no_layout(problem)
        if self.unique:
            yield self.rng.permutation(layouts)
            raise too_few(len(layouts), self.count)
        while True:
            yield layouts[self.rng.integers(len(layouts), size=min(self.wanted, BATCH))]
