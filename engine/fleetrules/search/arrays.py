"""Layouts, places and sets of placements as numpy arrays, for the engines that work on many.

A *batch* is an array with a row for each layout, which holds the indexes of its placements.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fleetrules.budget import UNLIMITED, Budget
from fleetrules.compile.conditions import Test
from fleetrules.compile.problem import ABSENT, Choice, Problem

Array = NDArray[Any]


def words(masks: Iterable[int], bits: int) -> Array:
    """Places as `rows_of` gives them, but short rows have 1, 2, 4 or 8 words, for `are_clear`."""
    size = bits // 64 + 1
    return rows_of(masks, bits if size > 8 else (64 << (size - 1).bit_length()) - 1)


def flags_of(chosen: int, count: int) -> Array:
    """A set of indexes below `count`, as a flag for each index."""
    data = np.frombuffer(chosen.to_bytes(count // 8 + 1, "little"), np.uint8)
    return np.unpackbits(data, count=count, bitorder="little").view(bool)


def set_of(flags: Array) -> int:
    """The set of the indexes that are flagged."""
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")


def rows_of(sets: Iterable[int], count: int) -> Array:
    """Sets of indexes below `count`, as rows of 64-bit words with the lowest word first."""
    size, data = count // 64 + 1, bytearray()
    for chosen in sets:
        data += chosen.to_bytes(8 * size, "little")
    return np.frombuffer(data, "<u8").reshape(-1, size)


class Sets:
    """Finds the members of many sets at once. Each set is a row of 64-bit words."""

    def __init__(self, rows: Array) -> None:
        self._rows, self._width = rows, rows.shape[1]
        # The members in each word, and in all words up to it.
        self._counts = np.bitwise_count(rows).ravel().astype(np.intp)
        self._running = self._counts.cumsum()
        self._ends = self._running[self._width - 1 :: self._width]
        self.total = int(self._ends[-1]) if len(rows) else 0

    @property
    def sizes(self) -> Array:
        sizes: Array = self._ends - self._running[:: self._width] + self._counts[:: self._width]
        return sizes

    def _set_bits(self, words: Array) -> Array:
        """The positions of the set bits, were these words laid end to end."""
        bits = np.unpackbits(self._rows.take(words).view(np.uint8), bitorder="little")
        return bits.view(bool).nonzero()[0]

    def members(self) -> tuple[Array, Array]:
        """Every member of every set: its set's row, and its index."""
        words = self._counts.nonzero()[0]
        found = self._set_bits(words)
        rows, word = np.divmod(words[found >> 6], self._width)
        return rows, word * 64 + (found & 63)

    def pick(self, rows: Array, offsets: Array) -> Array:
        """For each of the rows, the member that comes so many before its last one."""
        # A member is known by its rank among all, which gives first its word and then its bit.
        rank = self._ends[rows] - offsets
        words = self._running.searchsorted(rank)
        at = self._counts[words].cumsum() + rank - self._running[words] - 1
        picked: Array = (words - rows * self._width) * 64 + (self._set_bits(words)[at] & 63)
        return picked


def are_clear(cells: Array, blocked: Array) -> Array:
    """Which rows of words have no blocked cell. It overwrites `cells`."""
    cells &= blocked
    if (width := cells.shape[-1]) in (1, 2, 4, 8):
        # Reading a row's flags as one number is far quicker than `any` along a short axis.
        clashes: Array = (cells != 0).view(f"u{width}")[..., 0]
    else:
        clashes = np.bitwise_or.reduce(cells, axis=-1)
    clear: Array = clashes == 0
    return clear


class Tables:
    """A problem's placements as arrays, and what can be read from a batch with them.

    Every table has one more row at its end, of zeros, which is where ABSENT points.
    """

    def __init__(self, problem: Problem, budget: Budget = UNLIMITED) -> None:
        self.problem, self._budget = problem, budget
        self.topology = problem.compiled.topology
        self.slots = sum(most for _, most in problem.counts)
        self.bits = self.topology.stride * self.topology.height

    @cached_property
    def cells(self) -> Array:
        return self._table(ship.cells for ship in self.problem.ships)

    @cached_property
    def reach(self) -> Array:
        return self._table(map(self.problem.reach, range(len(self.problem.ships))))

    def _table(self, masks: Iterable[int]) -> Array:
        return words(chain(self._budget.watching(masks), [0]), self.bits)

    def weights(self, weights: Mapping[int, int]) -> Array:
        large = max(map(abs, weights.values()), default=0) * self.slots >= 1 << 62
        table = np.zeros(len(self.problem.ships) + 1, object if large else np.int64)
        table[list(weights)] = list(weights.values())
        return table

    def batch(self, choices: Sequence[Choice]) -> Array:
        rows = [[*choice, *[ABSENT] * self.slots][: self.slots] for choice in choices]
        return np.array(rows, np.int32).reshape(len(rows), self.slots)

    def occupied(self, batch: Array) -> Array:
        found = np.zeros((len(batch), self.cells.shape[1]), "<u8")
        for column in batch.T:
            found |= self.cells.take(column, axis=0)
        return found

    def paint(self, batch: Array, labels: str | None = None) -> Array:
        """Boards as an array of shape (layouts, height, width), in which water is 0.

        A ship's cells hold 1, or with `labels` the number of its `kind` or of the `ship` itself.
        """
        if pinned := self.problem.pinned:
            batch = np.hstack([batch, np.tile(pinned, (len(batch), 1))])
        if labels is None:
            return self._covered(batch)
        if labels == "kind":
            numbers = self._kind_numbers[batch]
        else:
            # Placements are indexed in the fleet's order. As an unsigned number, ABSENT sorts last.
            batch = np.sort(batch.astype(np.uint32), axis=1).view(np.int32)
            numbers = np.arange(1, batch.shape[1] + 1)
        boards = self._covered(batch[:, :0])
        # Ships never overlap, so each bit of the numbers can be painted for all ships at once.
        for bit in range(int(numbers.max(initial=0)).bit_length()):
            boards |= self._covered(np.where(numbers >> bit & 1, batch, ABSENT)) << bit
        return boards

    @cached_property
    def _kind_numbers(self) -> Array:
        return np.array([*(ship.kind + 1 for ship in self.problem.ships), 0])

    def _covered(self, batch: Array) -> Array:
        """Boards with 1 in the cells of each row's placements, and 0 elsewhere."""
        topology, occupied = self.topology, self.occupied(batch)
        flat = np.unpackbits(occupied.view(np.uint8), 1, self.bits, "little")
        return flat.reshape(len(batch), topology.height, topology.stride)[:, :, : topology.width]

    def uses(self, batch: Array, weights: Array | None = None) -> Array:
        """How often each placement is used."""
        # The last bit of `exp` varies with the processor, and would break the ties of a bot.
        each = None if weights is None else np.repeat(weights.astype(np.float32), self.slots)
        return np.bincount(batch.ravel() + 1, each, len(self.problem.ships) + 1)[1:]

    def heat(self, uses: Sequence[Any]) -> list[list[Any]]:
        """From the uses of each placement to the uses of each cell."""
        topology = self.topology
        flat = [0] * self.bits
        for ship, count in zip(self.problem.ships, uses, strict=True):
            if count:
                for cell in ship.positions:
                    flat[cell] += count
        return [flat[at : at + topology.width] for at in range(0, self.bits, topology.stride)]

    @cached_property
    def _tallies(self) -> list[Array]:
        return [self.weights(tally.weights) for tally in self.problem.tallies]

    def tallied(self, batch: Array) -> Array:
        """Which rows meet the tallies."""
        keep = np.ones(len(batch), bool)
        for tally, table in zip(self.problem.tallies, self._tallies, strict=True):
            keep &= tally.admitted(table.take(batch).sum(axis=1))
        return keep

    def tested(self, batch: Array, tests: Sequence[Test], budget: Budget) -> Array:
        """Which rows pass tests that need each layout by itself."""
        keep = np.ones(len(batch), bool)
        for row, choice in enumerate(budget.watching(batch.tolist()) if tests else ()):
            ships = self.problem.layout(choice)
            keep[row] = all(test(ships) for test in tests)
        return keep
