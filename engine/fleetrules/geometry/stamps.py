"""Finds where shapes can lie on a board, without listing the placements one by one.

A *stamp* is a pattern of cells together with its *anchors*, the distances by which it may be
shifted. On a flat board of squares each orientation is one stamp. On hexagons it is two, for
shifted and unshifted first rows. Each way in which a join can cut it is one more, whose anchors lie
along that join. So whatever the board, a few shifts find all of the placements within a place.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import product
from typing import NamedTuple

from fleetrules.geometry.masks import mask_of, union
from fleetrules.geometry.shapes import Shape
from fleetrules.geometry.topology import Topology


class Stamp(NamedTuple):
    """A pattern of cells at the top left of the board, and where it may be moved to.

    `cells << anchor` is a placement for each bit `anchor` that is set in `anchors`. `offsets` lists
    the bits of `cells`. `horizontal` and `vertical` tell whether it lies in one row or one column.
    """

    cells: int
    vital: int
    offsets: tuple[int, ...]
    anchors: int
    horizontal: bool
    vertical: bool

    def fits(self, place: int) -> int:
        """The anchors at which it lies wholly inside the place."""
        anchors = self.anchors
        for offset in self.offsets:
            anchors &= place >> offset
        return anchors


def stamps_of(shapes: Iterable[Shape], topology: Topology) -> list[Stamp]:
    """The stamps of these shapes on the board's frame. No placement is in two of them."""
    found: dict[Shape, int] = defaultdict(int)
    for shape in shapes:
        for pattern, anchors in _patterns(shape, topology):
            found[pattern] |= anchors
    return [_stamp(pattern, anchors, topology) for pattern, anchors in found.items()]


def cells_cut(shape: Shape, topology: Topology) -> int:
    """About how many cells there are in the further stamps that the joins make of a shape."""
    down = min(shape.height, topology.height) if topology.wraps_down else 1
    across = min(shape.width, topology.width) if topology.wraps_across else 1
    return (down * across - 1) * len(shape.cells)


def _stamp(pattern: Shape, anchors: int, topology: Topology) -> Stamp:
    offsets = tuple(topology.cell(*cell) for cell in pattern.cells)
    vital = topology.place(pattern.vital)
    return Stamp(mask_of(offsets), vital, offsets, anchors, pattern.height == 1, pattern.width == 1)


def _starts(length: int, room: int, wraps: bool) -> list[range]:
    """The positions along one axis where a shape may begin, in groups that share a pattern.

    The first group leaves the shape whole. Each position where a join cuts it is a group by itself.
    """
    whole = range(max(0, room - length + 1))
    cut = range(len(whole), room) if wraps else ()
    return [starts for starts in (whole, *(range(at, at + 1) for at in cut)) if starts]


def _patterns(shape: Shape, topology: Topology) -> Iterator[tuple[Shape, int]]:
    """Each pattern of cells that the shape can make on the board, with its anchors."""
    lattice, period = topology.lattice, 1 + topology.lattice.stagger
    for parity in range(period):
        drawn = Shape.of(*(lattice.moved(part, parity, 0) for part in (shape.cells, shape.vital)))
        for tops, lefts in product(
            _starts(drawn.height, topology.height, topology.wraps_down),
            _starts(drawn.width, topology.width, topology.wraps_across),
        ):
            cells, vital = (
                topology.wrapped((r + tops[0], c + lefts[0]) for r, c in part)
                for part in (drawn.cells, drawn.vital)
            )
            top, left = min(r for r, _ in cells), min(c for _, c in cells)
            first_row = topology.rectangle(top, left, top, left + len(lefts) - 1)
            rows = [n for n, row in enumerate(tops) if row % period == parity]
            if rows and len(set(cells)) == len(cells):
                yield Shape.of(cells, vital), union(first_row << n * topology.stride for n in rows)
