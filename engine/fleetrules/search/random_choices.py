"""Random choices in numpy that are exactly fair, since they never round a chance to a float."""

import numpy as np

from fleetrules.search.arrays import Array

# Weights are scaled down to a total of about so many bits, which numpy can draw below.
_BITS = 62


def below(rng: np.random.Generator, bound: int, count: int) -> Array:
    """Uniform integers under a bound of any size."""
    if bound < 1 << 64:
        return rng.integers(bound, size=count, dtype=np.uint64)
    length, found = bound.bit_length(), list[int]()
    size = length // 8 + 1
    while len(found) < count:
        data = rng.bytes(size * count)
        draws = (
            int.from_bytes(data[i : i + size]) >> 8 * size - length
            for i in range(0, len(data), size)
        )
        found += (draw for draw in draws if draw < bound)
    return np.array(found[:count], dtype=object)


class Weights:
    """Draws the indexes of some whole numbers, each in proportion to its number.

    Python's integers are slow, so large numbers are counted in larger units, and rounded up. A draw
    that falls in a number's last unit, which it only partly fills, is then settled exactly.
    """

    def __init__(self, weights: Array) -> None:
        self.total = int(weights.sum())
        self._unit = 1 << max(0, self.total.bit_length() - _BITS)
        self._weights = weights if self._unit > 1 else None
        self._ends = ((weights + (self._unit - 1)) // self._unit).astype(np.uint64).cumsum()

    def draw(self, rng: np.random.Generator, count: int) -> Array:
        ranks = below(rng, int(self._ends[-1]), count)
        indexes = np.searchsorted(self._ends, ranks, "right")
        if self._weights is not None:
            for at in np.flatnonzero(ranks + 1 == self._ends[indexes]):
                unfilled = -int(self._weights[indexes[at]]) % self._unit
                if below(rng, self._unit, 1)[0] < unfilled:
                    (indexes[at],) = self.draw(rng, 1)
        return indexes
