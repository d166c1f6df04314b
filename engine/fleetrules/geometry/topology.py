"""One board's geometry: which cells exist, which are neighbours, and how far apart they are.

A place is an integer with a bit for each cell, whose number is `row * stride + column` on every
sort of board. The stride is one more than the width, so that a place shifted by one column never
spills into the next row. All else is built on `step`, which moves a whole place at once.

The *frame* is the board's rectangle, with its joins but without its outline. Steps and distances
are taken on the frame, so they pass over holes.
"""

from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from itertools import product

from fleetrules.geometry.lattices import SQUARE, Lattice, Point
from fleetrules.geometry.masks import bits, lowest, mask_of, union
from fleetrules.geometry.shapes import Offset

WRAPS = ("none", "across", "down", "both")
# `distance` can compare each pair of cells, or grow one place until it meets the other. One step of
# growing takes about as long as one comparison for every this many cells of the board.
_CELLS_FOR_A_PAIR = 50


class Topology:
    """The cells of one board, with the operations on places that depend on its geometry.

    Rows and columns count from 0 at the top left. `outline` is the place of the cells that exist,
    by default all. `full` is every cell of the board, and `holes` are the other cells of the frame.
    A board of hexagons may wrap down only if its height is even.
    """

    def __init__(
        self,
        width: int,
        height: int,
        lattice: Lattice = SQUARE,
        wrap: str = "none",
        outline: int = -1,
    ) -> None:
        self.width, self.height, self.lattice, self.wrap = width, height, lattice, wrap
        self.stride = width + 1
        self.wraps_across, self.wraps_down = wrap in ("across", "both"), wrap in ("down", "both")
        # Whether it has square cells and no joins, as in most games. It may still have an outline.
        self.is_flat_square = not lattice.is_hex and wrap == "none"
        first_column = mask_of(range(0, height * self.stride, self.stride))
        self._columns = [first_column << column for column in range(width)]
        self._rows = [self.rectangle(row, 0, row, width - 1) for row in range(height)]
        self._frame = union(self._rows)
        # The rows that lie half a cell to the right.
        self._shifted = union(self._rows[1::2]) if lattice.is_hex else 0
        self.full = self._frame & outline
        self.holes = self._frame ^ self.full
        self.rows = tuple(row & outline for row in self._rows)
        self.columns = tuple(column & outline for column in self._columns)
        self.cells = tuple(bits(self.full))
        # No two cells are further apart.
        self.diameter = max(height - 1, width - 1 + height // 2 * lattice.stagger)

    def with_outline(self, place: int) -> "Topology":
        return Topology(self.width, self.height, self.lattice, self.wrap, place)

    @cached_property
    def frame(self) -> "Topology":
        return self.with_outline(self._frame) if self.holes else self

    def has_frame_of(self, other: "Topology") -> bool:
        ours, theirs = ((t.width, t.height, t.lattice, t.wrap) for t in (self, other))
        return ours == theirs

    # Cells and places.

    def cell(self, row: int, column: int) -> int:
        return row * self.stride + column

    def position(self, cell: int) -> Offset:
        return divmod(cell, self.stride)

    def wrapped(self, positions: Iterable[Offset]) -> list[Offset]:
        """The positions, with those past a join wrapped round. Those past an edge stay outside."""
        return [
            (r % self.height if self.wraps_down else r, c % self.width if self.wraps_across else c)
            for r, c in positions
        ]

    def images(self, position: Offset) -> list[Offset]:
        """A position, and then where it lies as seen across each join."""
        rows = (0, -self.height, self.height) if self.wraps_down else (0,)
        columns = (0, -self.width, self.width) if self.wraps_across else (0,)
        return [(position[0] + r, position[1] + c) for r, c in product(rows, columns)]

    def place(self, positions: Iterable[Offset]) -> int:
        """The place made of these positions, without those outside the frame."""
        height, width, stride = self.height, self.width, self.stride
        return mask_of([r * stride + c for r, c in positions if 0 <= r < height and 0 <= c < width])

    def laid(self, drawing: Sequence[Offset], cell: int) -> int:
        """The cells that a drawing covers with its top left on this one."""
        positions = self.lattice.moved(drawing, *self.position(cell))
        return self.place(positions if self.wrap == "none" else self.wrapped(positions)) & self.full

    def rectangle(self, top: int, left: int, bottom: int, right: int) -> int:
        if right < left:
            return 0
        run = (1 << right + 1) - (1 << left)
        return union(run << row * self.stride for row in range(top, bottom + 1))

    @cached_property
    def edge(self) -> int:
        """The cells that have a side with no cell beyond it."""
        return union(self.full & ~self.step(self.full, side) for side in self.lattice.sides)

    @cached_property
    def corners(self) -> int:
        corners = (self.rows[0] | self.rows[-1]) & (self.columns[0] | self.columns[-1])
        return corners if self.wrap == "none" else 0

    def rows_of(self, place: int) -> int:
        return union(row for row in self.rows if row & place)

    def columns_of(self, place: int) -> int:
        return union(column for column in self.columns if column & place)

    def bounds(self, place: int) -> tuple[int, int, int, int]:
        """The place's top, bottom, left and right, counted from 1, or zeros if it is empty."""
        if not place:
            return 0, 0, 0, 0
        columns = [number for number, column in enumerate(self._columns, 1) if column & place]
        top, bottom = lowest(place) // self.stride, (place.bit_length() - 1) // self.stride
        return top + 1, bottom + 1, columns[0], columns[-1]

    # Neighbours.

    def _sideways(self, place: int, by: int) -> int:
        last, far = self._columns[-1], self.width - 1
        if by > 0:
            return (place << 1 | ((place & last) >> far if self.wraps_across else 0)) & self._frame
        return (place >> 1 | (place << far & last if self.wraps_across else 0)) & self._frame

    def _vertically(self, place: int, by: int) -> int:
        stride, far = self.stride, (self.height - 1) * self.stride
        if by > 0:
            return (place << stride | (place >> far if self.wraps_down else 0)) & self._frame
        return (place >> stride | (place << far if self.wraps_down else 0)) & self._frame

    def step(self, place: int, direction: str) -> int:
        """The place moved by one cell on the frame."""
        down, across = self.lattice.steps[direction]
        if not down:
            return self._sideways(place, across)
        if not self.lattice.is_hex:
            return self._vertically(self._sideways(place, across) if across else place, down)
        # Of a hexagon's two neighbours in the next row, one is in its own column.
        shifted, plain = place & self._shifted, place & ~self._shifted
        if direction.endswith("right"):
            return self._vertically(plain | self._sideways(shifted, 1), down)
        return self._vertically(shifted | self._sideways(plain, -1), down)

    def _near(self, place: int) -> int:
        """The place and its neighbours on the frame, diagonal ones too."""
        if self.is_flat_square:
            wide = place | place << 1 | place >> 1
            return (wide | wide << self.stride | wide >> self.stride) & self._frame
        left, right = self._sideways(place, -1), self._sideways(place, 1)
        spread = wide = place | left | right
        if self.lattice.is_hex:
            spread = place | right & self._shifted | left & ~self._shifted
        return wide | self._vertically(spread, -1) | self._vertically(spread, 1)

    def _beside(self, place: int) -> int:
        """The place and the cells of the frame that share a side with it."""
        if self.is_flat_square:
            stride = self.stride
            wide = place | place << 1 | place >> 1
            return (wide | place << stride | place >> stride) & self._frame
        return place | union(self.step(place, side) for side in self.lattice.sides)

    def grow(self, place: int, steps: int = 1) -> int:
        """The place, and the cells within this many steps of it, diagonal steps included."""
        if steps == 1:
            return self._near(place) & self.full
        for _ in range(min(steps, self.diameter)):
            place = self._near(place)
        return place & self.full

    def around(self, place: int) -> int:
        return self._near(place) & self.full & ~place

    def sides(self, place: int) -> int:
        return self._beside(place) & self.full & ~place

    def distance(self, first: int, second: int) -> int:
        """Steps between the nearest cells; width + height if a place is empty."""
        if not first or not second:
            return self.width + self.height
        if first.bit_count() * second.bit_count() * _CELLS_FOR_A_PAIR <= len(self.cells):
            if self.is_flat_square:
                return _kings_distance(first, second, self.stride)
            return min(self._apart(a, b) for a, b in product(bits(first), bits(second)))
        steps = 0
        while not first & second:
            first = self._near(first)
            steps += 1
        return steps

    def _apart(self, first: int, second: int) -> int:
        """The number of steps between two cells."""
        (r1, c1), (r2, c2) = self.position(first), self.position(second)
        stagger = self.lattice.stagger
        rows, halves = abs(r1 - r2), abs(2 * (c1 - c2) + (r1 & stagger) - (r2 & stagger))
        if self.wraps_down:
            rows = min(rows, self.height - rows)
        if self.wraps_across:
            halves = min(halves, 2 * self.width - halves)
        # On the way down, a square can go a whole cell sideways, and a hexagon half of one.
        return max(rows, (halves + rows * stagger) // 2)

    def ray(self, place: int, direction: str, stop: int = 0) -> int:
        """The place and the cells beyond it. A line ends before a hole, and on a cell of `stop`."""
        front = place
        while front := self.step(front & ~stop, direction) & self.full & ~place:
            place |= front
        return place

    def is_line(self, place: int, directions: Iterable[str]) -> bool:
        """Whether the place runs without a gap in one of the directions, maybe all way round."""

        def runs(direction: str) -> bool:
            starts = place & ~self.step(place, direction) or place
            return not place & ~self.frame.ray(starts & -starts, direction, ~place)

        return any(map(runs, directions))

    def diagonals(self, place: int) -> tuple[int, int]:
        """The 2×2 blocks in which the place is just the falling diagonal, and just the rising one.

        A block is known by its top left cell.
        """
        return _diagonals(place, self)

    def crosses(self, first: int, second: int) -> bool:
        """Whether a 2×2 block of squares has each place on just one of its diagonals."""
        falls, rises = _diagonals(first, self)
        if not (falls or rises):
            return False
        other_falls, other_rises = _diagonals(second, self)
        return bool(falls & other_rises or rises & other_falls)

    @cached_property
    def blocks(self) -> list[tuple[int, ...]]:
        """The cells of each 2×2 block of squares in reading order, holes among them."""
        ways = ("right", "down", "down_right")
        found = ((c, *(lowest(self.step(1 << c, way)) for way in ways)) for c in self.frame.cells)
        return [block for block in found if min(block) >= 0]

    def colour(self, cell: int) -> int:
        return self.lattice.colour(self.position(cell))

    def component(self, start: int, within: int, diagonally: bool = False) -> int:
        """The cells of `within` that are joined to `start`."""
        grow = self._near if diagonally else self._beside
        while (grown := grow(start) & within) != start:
            start = grown
        return start

    @property
    def narrow_sweep(self) -> str | None:
        """Whether a pass by `rows` or by `columns` keeps neighbours closer in order. None is a tie.

        A join between the first line and the last would put neighbours a whole board apart.
        """
        if self.wraps_across != self.wraps_down:
            return "columns" if self.wraps_down else "rows"
        if self.width != self.height:
            return "columns" if self.width > self.height else "rows"
        return None

    # Drawing.

    def centre(self, cell: int) -> Point:
        """The cell's centre as (x, y), in cell widths from the top left of the picture."""
        row, column = self.position(cell)
        half_height = max(y for _, y in self.lattice.polygon)
        shift = (row & self.lattice.stagger) / 2
        return column + 0.5 + shift, half_height + row * self.lattice.row_pitch

    def polygon(self, cell: int) -> list[Point]:
        x, y = self.centre(cell)
        return [(x + across, y + down) for across, down in self.lattice.polygon]

    @property
    def extent(self) -> Point:
        """The width and height of a picture of the board, in cell widths."""
        bottom = max(y for _, y in self.polygon(self.cell(self.height - 1, 0)))
        return self.width + (0.5 if self._shifted else 0.0), bottom

    def draw(self, water: str, marked: Iterable[tuple[int, str]]) -> list[list[str]]:
        """Rows of marks, with each place drawn in its mark over the water and earlier places."""
        flat = [water] * (self.stride * self.height)
        for place, mark in marked:
            for cell in bits(place):
                flat[cell] = mark
        return [flat[at : at + self.width] for at in range(0, len(flat), self.stride)]


def _kings_distance(first: int, second: int, stride: int) -> int:
    """The distance between two places on a flat board of squares, in a chess king's moves.

    It is written out for speed, since a rule on all pairs of a large fleet spends its time here.
    """
    others = _positions(second, stride)
    return min(
        max(abs(row - r), abs(column - c))
        for row, column in _positions(first, stride)
        for r, c in others
    )


@lru_cache(maxsize=1024)
def _positions(place: int, stride: int) -> list[Offset]:
    return [divmod(cell, stride) for cell in bits(place)]


@lru_cache(maxsize=2048)
def _diagonals(place: int, topology: Topology) -> tuple[int, int]:
    """`Topology.diagonals`, cached because a rule on pairs asks often about the same places."""
    top_left, top_right = place, topology.step(place, "left")
    low_left, low_right = topology.step(top_left, "up"), topology.step(top_right, "up")
    return (
        top_left & low_right & ~top_right & ~low_left,
        top_right & low_left & ~top_left & ~low_right,
    )
