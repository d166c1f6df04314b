"""The shape of a ship, apart from any board.

lattices.py turns and mirrors shapes, and stamps.py finds where they fit on a board.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

Offset = tuple[int, int]


@dataclass(frozen=True, order=True)
class Shape:
    """The cells of a shape as (row, column), in reading order, from row 0 and column 0.

    `vital` are those of the cells that are drawn as `H`. By default a hit on one sinks the ship.
    """

    cells: tuple[Offset, ...]
    vital: tuple[Offset, ...] = ()

    @classmethod
    def of(cls, cells: Iterable[Offset], vital: Iterable[Offset] = ()) -> "Shape":
        cells = list(cells)
        top, left = min(r for r, _ in cells), min(c for _, c in cells)
        return cls(
            tuple(sorted((r - top, c - left) for r, c in cells)),
            tuple(sorted((r - top, c - left) for r, c in vital)),
        )

    @property
    def height(self) -> int:
        return self.cells[-1][0] + 1

    @property
    def width(self) -> int:
        return max(c for _, c in self.cells) + 1

    def rows(self) -> list[str]:
        marks = dict.fromkeys(self.cells, "#") | dict.fromkeys(self.vital, "H")
        columns = range(self.width)
        return ["".join(marks.get((r, c), ".") for c in columns) for r in range(self.height)]


def drawn_cells(rows: Sequence[str], marks: str) -> tuple[Offset, ...]:
    """The positions in a drawing that have any of the marks."""
    return tuple((r, c) for r, row in enumerate(rows) for c, m in enumerate(row) if m in marks)
