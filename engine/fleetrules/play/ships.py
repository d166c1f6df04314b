"""Ships in a game, with their damage. A ship never changes: a hit or a slide makes a new one."""

from collections.abc import Callable, Iterable
from operator import attrgetter

from fleetrules.compile.placements import Placement

# Whether a ship that was afloat goes down with the hit that it has just taken.
Sinks = Callable[["ShipAtSea"], bool]
# A ship as a hashable value: its placement, its damaged cells, how many hits it has taken, and
# whether it is sunk. It is a plain tuple because beliefs make very many of them.
Ship = tuple[Placement, int, int, bool]
# One player's ships, in the order that `pairs` follows.
Fleet = tuple["ShipAtSea", ...]


class ShipAtSea:
    """A ship with its damage, as expressions in `shots` see it."""

    __slots__ = (
        *("placement", "kind", "cells", "vital", "size", "horizontal", "vertical"),
        *("damage", "hits", "sunk"),
    )

    def __init__(self, ship: Placement, damage: int = 0, hits: int = 0, sunk: bool = False) -> None:
        self.placement = ship
        self.kind, self.cells, self.vital = ship.kind, ship.cells, ship.vital
        self.size, self.horizontal, self.vertical = ship.size, ship.horizontal, ship.vertical
        self.damage, self.hits, self.sunk = damage, hits, sunk

    @property
    def state(self) -> Ship:
        """The ship as a value, to use as a key or to make it again. Ships compare by identity."""
        return self.placement, self.damage, self.hits, self.sunk

    def hit(self, place: int, sinks: Sinks) -> "ShipAtSea":
        """The ship after one more hit, on the one cell of this place."""
        after = ShipAtSea(self.placement, self.damage | place, self.hits + 1, self.sunk)
        after.sunk = self.sunk or sinks(after)
        return after


def sinks_by_default(ship: ShipAtSea) -> bool:
    """The default of `sinks`: every cell of the ship is hit, or one of its vital cells is."""
    return ship.damage == ship.cells or ship.damage & ship.vital != 0


def fleet_of(ships: Iterable[ShipAtSea]) -> Fleet:
    return tuple(sorted(ships, key=attrgetter("placement.order")))


def undamaged(layout: Iterable[Placement]) -> Fleet:
    return fleet_of(map(ShipAtSea, layout))


def ship_at(fleet: Fleet, place: int) -> ShipAtSea | None:
    for ship in fleet:
        if ship.cells & place:
            return ship
    return None


def replaced(fleet: Fleet, old: ShipAtSea, new: ShipAtSea) -> Fleet:
    index = fleet.index(old)
    return (*fleet[:index], new, *fleet[index + 1 :])


def damaged(fleet: Fleet, cells: Iterable[int], sinks: Sinks) -> Fleet:
    """The fleet after a hit on each of these cells in turn. No `on` line is run."""
    for cell in cells:
        if ship := ship_at(fleet, 1 << cell):
            fleet = replaced(fleet, ship, ship.hit(1 << cell, sinks))
    return fleet
