"""One fleet under fire. A sea and its ships never change: a shot or a slide makes new ones."""

from collections.abc import Callable, Iterable, Mapping
from operator import attrgetter
from typing import NamedTuple

from fleetrules.compile.placements import Placement
from fleetrules.geometry.masks import union
from fleetrules.play.replies import quick_tuple

# Whether a ship that was afloat goes down with the hit that it has just taken.
Sinks = Callable[["ShipAtSea"], bool]
# A ship as a value: its placement, its damage, how many hits it has taken, and whether it is sunk.
Ship = tuple[Placement, int, int, bool]


class ShipAtSea:
    """A ship with its damage, as expressions in `shots` see it."""

    __slots__ = (
        *("placement", "kind", "cells", "vital", "size", "horizontal", "vertical"),
        *("damage", "hits", "sunk"),
    )

    def __init__(self, ship: Placement, damage: int = 0, hits: int = 0, sunk: bool = False) -> None:
        self.placement = ship
        self.kind, self.cells, self.vital, self.size = ship.kind, ship.cells, ship.vital, ship.size
        self.horizontal, self.vertical = ship.horizontal, ship.vertical
        self.damage, self.hits, self.sunk = damage, hits, sunk

    @property
    def state(self) -> Ship:
        """A key, and the arguments that make the ship again. Ships are only equal to themselves."""
        return self.placement, self.damage, self.hits, self.sunk

    def hit(self, place: int, sinks: Sinks) -> "ShipAtSea":
        after = ShipAtSea(self.placement, self.damage | place, self.hits + 1, self.sunk)
        after.sunk = self.sunk or sinks(after)
        return after


def is_holed(ship: ShipAtSea) -> bool:
    """What `sinks` is unless it is given."""
    return ship.damage == ship.cells or ship.damage & ship.vital != 0


class Sea(NamedTuple):
    """`ships` are in the fleet's order, and `at` has the number of the ship on each cell."""

    ships: tuple[ShipAtSea, ...]
    shot: int
    occupied: int
    at: Mapping[int, int]

    @classmethod
    def of(cls, fleet: Iterable[ShipAtSea], shot: int = 0) -> "Sea":
        ships = tuple(sorted(fleet, key=attrgetter("placement.order")))
        at = {cell: n for n, ship in enumerate(ships) for cell in ship.placement.positions}
        return cls(ships, shot, union(ship.cells for ship in ships), at)

    @property
    def placements(self) -> tuple[Placement, ...]:
        return tuple([ship.placement for ship in self.ships])

    def ship_at(self, cell: int) -> ShipAtSea | None:
        return self.ships[self.at[cell]] if cell in self.at else None

    def struck(self, cell: int, sinks: Sinks) -> "Sea":
        ships, shot, occupied, at = self
        if (n := at.get(cell)) is not None:
            ships = (*ships[:n], ships[n].hit(1 << cell, sinks), *ships[n + 1 :])
        return quick_tuple(Sea, (ships, shot | 1 << cell, occupied, at))

    def with_moved(self, cell: int, moved: ShipAtSea) -> "Sea":
        """The sea with this ship in the place of the one on the cell."""
        others = (ship for n, ship in enumerate(self.ships) if n != self.at[cell])
        return Sea.of([*others, moved], self.shot)


NO_SHIPS = Sea.of(())
