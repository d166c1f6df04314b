"""Ships in a game, with their damage. A ship never changes: each change makes a new one."""

from collections.abc import Callable, Iterable, Mapping
from operator import attrgetter

from fleetrules.compile.placements import Placement
from fleetrules.geometry.masks import bits

# Whether a ship that was afloat goes down with the hit that it has just taken.
Sinks = Callable[["ShipAtSea"], bool]
# A ship as a hashable value: its placement, its damaged cells, how many hits it has taken, and
# whether it is sunk. It is a plain tuple because beliefs make very many of them.
Ship = tuple[Placement, int, int, bool]
# One player's ships, in the order that `pairs` follows.
Fleet = tuple["ShipAtSea", ...]

_NO_REPEATS: Mapping[int, int] = {}


class ShipAtSea:
    """A ship with its damage, as expressions in `shots` see it.

    `repeats` counts the hits after the first on each cell, which a repair must take back. It knows
    a cell by its rank among the ship's cells, since a slide leaves that as it is.
    """

    __slots__ = (
        *("placement", "kind", "cells", "vital", "size", "horizontal", "vertical"),
        *("damage", "hits", "sunk", "repeats"),
    )

    def __init__(
        self,
        ship: Placement,
        damage: int = 0,
        hits: int = 0,
        sunk: bool = False,
        repeats: Mapping[int, int] = _NO_REPEATS,
    ) -> None:
        self.placement = ship
        self.kind, self.cells, self.vital = ship.kind, ship.cells, ship.vital
        self.size, self.horizontal, self.vertical = ship.size, ship.horizontal, ship.vertical
        self.damage, self.hits, self.sunk, self.repeats = damage, hits, sunk, repeats

    @property
    def state(self) -> Ship:
        """The ship as a value, to use as a key or to make it again. Ships compare by identity."""
        return self.placement, self.damage, self.hits, self.sunk

    def hit(self, place: int, sinks: Sinks) -> "ShipAtSea":
        """The ship after one more hit, on the one cell of this place."""
        repeats = self.repeats
        if self.damage & place:
            rank = self._rank(place)
            repeats = {**repeats, rank: repeats.get(rank, 0) + 1}
        after = ShipAtSea(self.placement, self.damage | place, self.hits + 1, self.sunk, repeats)
        after.sunk = self.sunk or sinks(after)
        return after

    def repaired(self, place: int) -> "ShipAtSea":
        """The ship without its damage in this place. A wreck stays as it is."""
        if self.sunk or not (place := place & self.damage):
            return self
        repeats = dict(self.repeats)
        hits = self.hits - sum(1 + repeats.pop(self._rank(1 << cell), 0) for cell in bits(place))
        return ShipAtSea(self.placement, self.damage ^ place, hits, False, repeats)

    def _rank(self, place: int) -> int:
        """How many of the ship's cells come before the one cell of this place."""
        return (self.cells & (place - 1)).bit_count()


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
