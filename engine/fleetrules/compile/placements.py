"""Placements: a kind, in one orientation, at one spot."""

from collections.abc import Callable, Iterable
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple

from fleetrules.geometry.masks import lowest, mask_of
from fleetrules.geometry.shapes import Shape
from fleetrules.geometry.topology import Topology


class Stamp(NamedTuple):
    """An orientation at the top left of the board. Shifting it by an anchor places it."""

    cells: int
    vital: int
    offsets: tuple[int, ...]
    anchors: int
    horizontal: bool
    vertical: bool

    @classmethod
    def of(cls, shape: Shape, topology: Topology) -> "Stamp":
        offsets = tuple(topology.cell(*cell) for cell in shape.cells)
        vital = mask_of(topology.cell(*cell) for cell in shape.vital)
        anchors = topology.rectangle(
            0, 0, topology.height - shape.height, topology.width - shape.width
        )
        return cls(mask_of(offsets), vital, offsets, anchors, shape.height == 1, shape.width == 1)

    def fits(self, place: int) -> int:
        """The anchors at which it lies wholly inside the place."""
        anchors = self.anchors
        for offset in self.offsets:
            anchors &= place >> offset
        return anchors


class Placement:
    """A placement. Expressions read `kind`, `cells`, `size`, `horizontal` and `vertical`."""

    def __init__(self, kind: int, stamp: Stamp, anchor: int, spread: Callable[[int], int]) -> None:
        self.kind = kind
        self.stamp = stamp
        self.anchor = anchor
        self.cells = stamp.cells << anchor
        self.vital = stamp.vital << anchor
        self.size = len(stamp.offsets)
        self.horizontal = stamp.horizontal
        self.vertical = stamp.vertical
        # The fleet's order: by kind, then from the top left.
        self.order = (kind, anchor + lowest(stamp.cells), stamp.offsets, stamp.vital)
        self._spread = spread

    @cached_property
    def reach(self) -> int:
        """Its cells, and those that the adjacency rule forbids to other ships."""
        return self._spread(self.cells)

    @cached_property
    def positions(self) -> list[int]:
        return [self.anchor + offset for offset in self.stamp.offsets]

    def as_kind(self, kind: int) -> "Placement":
        return self if kind == self.kind else Placement(kind, self.stamp, self.anchor, self._spread)


def in_order(ships: Iterable[Placement]) -> tuple[Placement, ...]:
    return tuple(sorted(ships, key=attrgetter("order")))
