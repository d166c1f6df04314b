"""The endless grids of squares and of hexagons: their directions, and how shapes turn on them.

Hexagons are drawn in rows, with every other row half a cell to the right. So the offset of a step
down depends on the row that it starts from. *Slanted* coordinates avoid that: their columns lean to
the right, each direction is the same step everywhere, and a turn is a linear map. For squares the
two sorts of coordinates are the same.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from math import gcd, sqrt

from fleetrules.geometry.shapes import Offset, Shape, drawn_cells

Point = tuple[float, float]


@dataclass(frozen=True, eq=False)
class Lattice:
    """An endless grid of one shape of cell. The only two are `SQUARE` and `HEX`.

    Its methods take and give positions as (row, column), as they are drawn.
    """

    name: str
    # The number of half cells by which the 2nd, 4th… rows are shifted: 0 or 1.
    stagger: int
    # Each direction's step, in slanted coordinates.
    steps: Mapping[str, Offset]
    # The directions that cross a side of a cell. A full turn has as many steps as there are sides.
    sides: tuple[str, ...]
    # Rotates slanted coordinates by one such step.
    turn: Callable[[int, int], Offset]
    # A cell's corners round its centre, and the height from row to row, in cell widths.
    polygon: tuple[Point, ...]
    row_pitch: float

    def __reduce__(self) -> str:
        # Pickle stores the name of the module's constant, so a loaded lattice is the same object.
        return self.name.upper()

    @property
    def is_hex(self) -> bool:
        return self.stagger > 0

    @property
    def directions(self) -> tuple[str, ...]:
        return tuple(self.steps)

    def _slanted(self, cell: Offset) -> Offset:
        return cell[0], cell[1] - cell[0] // 2 * self.stagger

    def _drawn(self, row: int, column: int) -> Offset:
        return row, column + row // 2 * self.stagger

    def moved(self, cells: Iterable[Offset], top: int, left: int) -> list[Offset]:
        """The cells of a drawing with its top left at (top, left), keeping its shape on any row."""
        is_shifted = self.stagger & top
        return [(top + r, left + c + (is_shifted & r)) for r, c in cells]

    def shape(self, cells: Sequence[Offset], vital: Sequence[Offset] = ()) -> Shape:
        """The cells moved up to an unshifted first row, where equal shapes are drawn alike."""
        top = min(row for row, _ in cells)
        return Shape.of(self.moved(cells, -top, 0), self.moved(vital, -top, 0))

    def drawing(self, rows: Sequence[str]) -> Shape:
        """The shape that these rows draw, where `#` is a cell and `H` a vital cell."""
        return self.shape(drawn_cells(rows, "#H"), drawn_cells(rows, "H"))

    def run(self, start: Offset, direction: str, length: int) -> list[Offset]:
        return self._run(start, self.steps[direction], length)

    def _run(self, start: Offset, step: Offset, length: int) -> list[Offset]:
        row, column = self._slanted(start)
        return [self._drawn(row + n * step[0], column + n * step[1]) for n in range(length)]

    def between(self, first: Offset, last: Offset) -> list[Offset]:
        """The two ends, and the cells that lie exactly on the line between them."""
        down, across = (b - a for a, b in zip(*map(self._slanted, (first, last)), strict=True))
        if not (steps := gcd(down, across)):
            return [first]
        return self._run(first, (down // steps, across // steps), steps + 1)

    def line(self, length: int, direction: str = "right") -> Shape:
        return self.shape(self.run((0, 0), direction, length))

    def is_line(self, shape: Shape, directions: Iterable[str]) -> bool:
        """Whether it runs without a gap in one of the directions."""
        return any(shape.cells == self.line(len(shape.cells), way).cells for way in directions)

    def _mapped(self, shape: Shape, move: Callable[[int, int], Offset]) -> Shape:
        cells, vital = (
            [self._drawn(*move(*self._slanted(cell))) for cell in part]
            for part in (shape.cells, shape.vital)
        )
        return self.shape(cells, vital)

    def orientations(self, shape: Shape, mirror: bool) -> list[Shape]:
        """Each rotation of the shape, and if `mirror` their reflections. Some may be equal."""
        found = [shape]
        while len(found) < len(self.sides):
            found.append(self._mapped(found[-1], self.turn))
        return found + [self._mapped(turned, self._mirror) for turned in found if mirror]

    def _mirror(self, row: int, column: int) -> Offset:
        return row, -column - row * self.stagger

    def colour(self, cell: Offset) -> int:
        """The cell's colour, from 0, as on a chessboard. Hexagons need three colours."""
        row, column = self._slanted(cell)
        return (column - row) % (2 + self.stagger)

    def text(self, rows: Sequence[str]) -> str:
        """Rows of marks as people read them: hexagons are spaced, so that rows can be shifted."""
        if self.stagger:
            rows = [" " * (number % 2) + " ".join(row) for number, row in enumerate(rows)]
        return "\n".join(rows)


SQUARE = Lattice(
    name="square",
    stagger=0,
    steps={
        "left": (0, -1),
        "right": (0, 1),
        "up": (-1, 0),
        "down": (1, 0),
        "up_left": (-1, -1),
        "up_right": (-1, 1),
        "down_left": (1, -1),
        "down_right": (1, 1),
    },
    sides=("left", "right", "up", "down"),
    turn=lambda row, column: (column, -row),
    polygon=((-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)),
    row_pitch=1,
)

# From a hexagon's centre to a corner.
_RADIUS = 1 / sqrt(3)
HEX = Lattice(
    name="hex",
    stagger=1,
    steps={
        "left": (0, -1),
        "right": (0, 1),
        "up_left": (-1, 0),
        "up_right": (-1, 1),
        "down_left": (1, -1),
        "down_right": (1, 0),
    },
    sides=("left", "right", "up_left", "up_right", "down_left", "down_right"),
    turn=lambda row, column: (row + column, -row),
    polygon=(
        (0, -_RADIUS),
        (0.5, -_RADIUS / 2),
        (0.5, _RADIUS / 2),
        (0, _RADIUS),
        (-0.5, _RADIUS / 2),
        (-0.5, -_RADIUS / 2),
    ),
    row_pitch=1.5 * _RADIUS,
)

LATTICES = {lattice.name: lattice for lattice in (SQUARE, HEX)}
