"""Shapes, and the ways to turn and mirror them."""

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

    @classmethod
    def line(cls, length: int, down: int = 0, across: int = 1) -> "Shape":
        return cls.of((i * down, i * across) for i in range(length))

    @classmethod
    def drawn(cls, rows: Sequence[str]) -> "Shape":
        return cls.of(drawn_cells(rows, "#H"), drawn_cells(rows, "H"))

    @property
    def height(self) -> int:
        return self.cells[-1][0] + 1

    @property
    def width(self) -> int:
        return max(c for _, c in self.cells) + 1

    @property
    def is_straight(self) -> bool:
        """All in one row, or all in one column."""
        return 1 in (self.width, self.height)

    @property
    def is_line(self) -> bool:
        """Across, down or diagonal, without a gap."""
        steps = ((0, 1), (1, 0), (1, 1), (1, -1))
        return any(self.cells == Shape.line(len(self.cells), *step).cells for step in steps)

    def turned(self) -> "Shape":
        return Shape.of(((c, -r) for r, c in self.cells), ((c, -r) for r, c in self.vital))

    def mirrored(self) -> "Shape":
        return Shape.of(((r, -c) for r, c in self.cells), ((r, -c) for r, c in self.vital))

    def orientations(self, mirror: bool) -> list["Shape"]:
        found = [self]
        for _ in range(3):
            found.append(found[-1].turned())
        return found + [shape.mirrored() for shape in found if mirror]

    def rows(self) -> list[str]:
        marks = dict.fromkeys(self.cells, "#") | dict.fromkeys(self.vital, "H")
        columns = range(self.width)
        return ["".join(marks.get((r, c), ".") for c in columns) for r in range(self.height)]


def drawn_cells(rows: Sequence[str], marks: str) -> tuple[Offset, ...]:
    return tuple((r, c) for r, row in enumerate(rows) for c, m in enumerate(row) if m in marks)
