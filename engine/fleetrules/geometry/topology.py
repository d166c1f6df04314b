"""Places as integers, one bit a cell.

A cell's number is `row * stride + column`. The stride is one more than the width, so that a
place shifted by one column never wraps into the next row.
"""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from fleetrules.geometry.masks import bits, union


class Topology:
    """The geometry of a board of one size. Rows and columns count from 0 at the top left."""

    def __init__(self, width: int, height: int) -> None:
        self.width = width
        self.height = height
        self.stride = width + 1
        self.full = self.rectangle(0, 0, height - 1, width - 1)
        self.rows = tuple(self.rectangle(r, 0, r, width - 1) for r in range(height))
        self.columns = tuple(self.rectangle(0, c, height - 1, c) for c in range(width))
        top_and_bottom = self.rows[0] | self.rows[-1]
        sides = self.columns[0] | self.columns[-1]
        self.edge = top_and_bottom | sides
        self.corners = top_and_bottom & sides
        self.cells = tuple(self.cell(r, c) for r in range(height) for c in range(width))

    def cell(self, row: int, column: int) -> int:
        return row * self.stride + column

    def position(self, cell: int) -> tuple[int, int]:
        return divmod(cell, self.stride)

    def rectangle(self, top: int, left: int, bottom: int, right: int) -> int:
        if right < left:
            return 0
        run = (1 << right + 1) - (1 << left)
        return union(run << row * self.stride for row in range(top, bottom + 1))

    def grow(self, place: int) -> int:
        """The place and every cell next to it, diagonally too."""
        wide = place | place << 1 | place >> 1
        return (wide | wide << self.stride | wide >> self.stride) & self.full

    def grow_sides(self, place: int) -> int:
        stride = self.stride
        return (place | place << 1 | place >> 1 | place << stride | place >> stride) & self.full

    def around(self, place: int) -> int:
        return self.grow(place) & ~place

    def distance(self, first: int, second: int) -> int:
        """King's moves between the nearest cells; width + height if a place is empty."""
        if not first or not second:
            return self.width + self.height
        # Growing costs a step for each move, so small places on a large board compare cells.
        if first.bit_count() * second.bit_count() <= len(self.cells) // 50:
            others = _positions(second, self.stride)
            return min(
                max(abs(row - r), abs(column - c))
                for row, column in _positions(first, self.stride)
                for r, c in others
            )
        moves = 0
        while not first & second:
            first = self.grow(first)
            moves += 1
        return moves

    def component(self, start: int, within: int, diagonally: bool = False) -> int:
        """The cells of `within` that are joined to `start`."""
        grow = self.grow if diagonally else self.grow_sides
        while (grown := grow(start) & within) != start:
            start = grown
        return start

    def components(self, place: int, diagonally: bool = False) -> Iterator[int]:
        while place:
            part = self.component(place & -place, place, diagonally)
            yield part
            place ^= part

    def draw(self, water: str, marked: Iterable[tuple[int, str]]) -> list[list[str]]:
        """Rows of marks. A later place is drawn over an earlier one."""
        flat = [water] * (self.stride * self.height)
        for place, mark in marked:
            for cell in bits(place):
                flat[cell] = mark
        return [flat[at : at + self.width] for at in range(0, len(flat), self.stride)]


@lru_cache(maxsize=1024)
def _positions(place: int, stride: int) -> list[tuple[int, int]]:
    return [divmod(cell, stride) for cell in bits(place)]
