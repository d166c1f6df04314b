"""Writes sets of cells, and numbers, into the arrays of an observation or an action mask."""

from typing import Any

from numpy.typing import NDArray

from fleetrules.geometry.topology import Topology
from fleetrules.search.arrays import flags_of

# Up to so many changed cells are written one by one. That takes as long as a whole layer in numpy.
_FEW_CELLS = 12


class Layer:
    """A part of an array, with a number for each position of the board in reading order.

    It starts as zeros, and is given either places or numbers. It remembers the last, and writes
    only what differs, since most moves change one cell or none.
    """

    __slots__ = ("_array", "_height", "_items", "_number", "_place", "_stride")

    def __init__(self, topology: Topology, array: NDArray[Any]) -> None:
        # One item is set three times as fast through a memory view as through numpy.
        self._array, self._items = array, array.data
        self._height, self._stride = topology.height, topology.stride
        self._place, self._number = 0, 0.0

    def mark(self, place: int) -> None:
        """Show 1 on the cells of the place, and 0 elsewhere."""
        changed = place ^ self._place
        if not changed:
            return
        self._place = place
        if changed.bit_count() > _FEW_CELLS:
            self._mark_all()
            return
        while changed:
            cell = changed.bit_length() - 1
            changed ^= 1 << cell
            # A place has one spare bit at the end of each row.
            self._items[cell - cell // self._stride] = place >> cell & 1

    def _mark_all(self) -> None:
        height, stride = self._height, self._stride
        flags = flags_of(self._place, height * stride)
        self._array[:] = flags.reshape(height, stride)[:, :-1].ravel()

    def fill(self, number: float) -> None:
        """Show one number everywhere."""
        if number != self._number:
            self._number = number
            self._array.fill(number)
