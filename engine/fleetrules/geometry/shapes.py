"""Shapes as they are drawn. A lattice knows how to turn them, and a topology where they fit."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

Offset = tuple[int, int]


@dataclass(frozen=True, order=True)
class Shape:
    """Cells as (row, column) in reading order, pushed against the top and the left."""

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
    return tuple((r, c) for r, row in enumerate(rows) for c, m in enumerate(row) if m in marks)
