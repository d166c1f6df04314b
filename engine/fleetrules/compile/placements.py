"""The class `Placement`: a ship of one kind, in one orientation, on certain cells."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple

from fleetrules.geometry.masks import lowest
from fleetrules.geometry.stamps import Stamp


class Placement:
    """One way for a ship to lie on the board: a stamp of its kind, shifted by `anchor`.

    Rules read its `kind`, `cells`, `size`, `horizontal` and `vertical`.
    """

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

    def __reduce__(self) -> tuple[object, ...]:
        """The cached properties are left out. In a view, they would show what others have asked."""
        return Placement, (self.kind, self.stamp, self.anchor, self._spread)

    @cached_property
    def reach(self) -> int:
        """Its cells, and those that the adjacency rule forbids to other ships."""
        return self._spread(self.cells)

    @cached_property
    def positions(self) -> list[int]:
        """The numbers of its cells."""
        return [self.anchor + offset for offset in self.stamp.offsets]

    def as_kind(self, kind: int) -> "Placement":
        return self if kind == self.kind else Placement(kind, self.stamp, self.anchor, self._spread)


class Drawn(NamedTuple):
    """Ships that have been put down: their cells, and each placement that one of them may be."""

    cells: int
    ships: Sequence[Placement]


def in_order(ships: Iterable[Placement]) -> tuple[Placement, ...]:
    return tuple(sorted(ships, key=attrgetter("order")))
