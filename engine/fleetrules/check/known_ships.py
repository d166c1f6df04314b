"""Why a fleet is invalid, where the cells of each ship are known.

A layout, a list of ships and some grids say which cells make each ship. Their reasons speak of
just those ships: none is cut up or joined to another, and only the kinds are left to choose.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from fleetrules.check.cover import Cover
from fleetrules.check.interchangeable_kinds import pool_for_each_kind
from fleetrules.check.repair_search import Reading
from fleetrules.check.report import Violation
from fleetrules.check.violations import violations_of
from fleetrules.compile.compiled import Compiled
from fleetrules.compile.placements import Placement, in_order
from fleetrules.formats.board import Marked
from fleetrules.geometry.masks import union


@dataclass
class KnownShip:
    """A ship's cells, and each placement that it may be, the likeliest first."""

    cells: int
    placements: Sequence[Placement]

    @classmethod
    def on(cls, compiled: Compiled, cells: int, kinds: Sequence[int] = ()) -> "KnownShip":
        """The ship on just these cells. It may be of these kinds, or by default of any."""
        size, kinds = cells.bit_count(), kinds or range(len(compiled.kinds))
        fitting = (kind for kind in kinds if size in compiled.sizes[kind])
        within = (ship for kind in fitting for ship in compiled.ships_within(kind, cells))
        return cls(cells, [ship for ship in within if ship.cells == cells])

    @property
    def kinds(self) -> list[int]:
        return list(dict.fromkeys(ship.kind for ship in self.placements))

    def as_kind(self, kind: int | None) -> Placement:
        """Its placement of that kind. None stands for the likeliest."""
        return next(ship for ship in self.placements if kind in (None, ship.kind))


def lettered(ships: Sequence[Placement | KnownShip]) -> Marked:
    """The board that these ships print as, with a mark of its own for each."""
    groups = tuple((str(number), ship.cells) for number, ship in enumerate(ships))
    return Marked(union(ship.cells for ship in ships), groups)


def cover_of(compiled: Compiled, ships: Sequence[KnownShip]) -> Cover:
    """The search for the ways in which these ships make the right fleet."""
    placements = in_order(p for s in ships for p in s.placements if compiled.counts[p.kind][1])
    # With a mark for each, kinds are handed out in the ships' order.
    board = lettered(ships)
    return Cover(compiled, pool_for_each_kind(compiled), board, placements)


def match_kinds(counts: Sequence[tuple[int, int]], options: Sequence[list[int]]) -> dict[int, int]:
    """A kind for as many ships as the fleet has room for, so that as few as can be are missing.

    `options` has the kinds that each ship may be, and the result is keyed by its position there.
    This is a maximum matching by augmenting paths: first up to each kind's fewest, then its most.
    """
    holders: list[list[int]] = [[] for _ in counts]

    def place(ship: int, room: Sequence[int], tried: set[int]) -> bool:
        for kind in options[ship]:
            if len(holders[kind]) < room[kind]:
                holders[kind].append(ship)
                return True
        for kind in options[ship]:
            if kind not in tried:
                tried.add(kind)
                for seat, other in enumerate(holders[kind]):
                    if place(other, room, tried):
                        holders[kind][seat] = ship
                        return True
        return False

    waiting = list(range(len(options)))
    for room in zip(*counts, strict=True):
        waiting = [ship for ship in waiting if not place(ship, room, set())]
    return {ship: kind for kind, ships in enumerate(holders) for ship in ships}


def violations_of_ships(compiled: Compiled, ships: Sequence[KnownShip]) -> list[Violation]:
    """The reasons against ships that share no cell, with the kinds that give the fewest."""
    strays = tuple(ship.cells for ship in ships if not ship.placements)
    ships = [ship for ship in ships if ship.placements]
    kinds = match_kinds(compiled.counts, [ship.kinds for ship in ships])
    likeliest = in_order(ship.as_kind(kinds.get(number)) for number, ship in enumerate(ships))
    fleets = [likeliest, *cover_of(compiled, ships).some_layouts(())]
    readings = (Reading(fleet, strays, is_certain=True) for fleet in fleets)
    return min((violations_of(compiled, reading, by_pools=True) for reading in readings), key=len)
