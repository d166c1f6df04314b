"""Works out where a ship gets to when it slides, and which slides keep its layout valid."""

from collections.abc import Iterator
from functools import lru_cache

from fleetrules.compile.compiled import Compiled
from fleetrules.compile.placements import Placement, in_order
from fleetrules.geometry.masks import lowest
from fleetrules.play.log import Move
from fleetrules.play.ships import ShipAtSea
from fleetrules.play.shot_rules import ShotRules, shot_rules_of

Ships = tuple[Placement, ...]

# The size of each cache of `SlideCache`, which is enough for many games at once.
_CACHE_SIZE = 4096


def shifted(rules: ShotRules, place: int, direction: str, steps: int) -> int:
    """The place moved in a direction. Cells that would leave the frame or cross a join are lost."""
    for _ in range(steps):
        place = rules.unjoined.step(place, direction)
    return place


def end_of(rules: ShotRules, move: Move) -> int:
    """The cell that a slide takes the cell of its move to."""
    return lowest(shifted(rules, 1 << move.cell, move.direction, move.steps))


def ways_from(rules: ShotRules, cell: int, furthest: int) -> Iterator[tuple[str, int, int]]:
    """Each direction and number of steps that stays in the frame, and the cell that it leads to."""
    for direction in rules.topology.lattice.sides:
        place = 1 << cell
        for steps in range(1, furthest + 1):
            if not (place := rules.unjoined.step(place, direction)):
                break
            yield direction, steps, lowest(place)


def slid(rules: ShotRules, ship: ShipAtSea, direction: str, steps: int) -> ShipAtSea | None:
    """The ship with its damage after the slide, or None if a part of it would leave the frame."""
    if (
        placement := rules.compiled.derived(SlideCache).end(ship.placement, direction, steps)
    ) is None:
        return None
    damage = shifted(rules, ship.damage, direction, steps)
    return ShipAtSea(placement, damage, ship.hits, ship.sunk, ship.repeats)


class SlideCache:
    """Finds where ships can slide, whatever their damage. All games under one ruleset share it.

    Bots and masks of legal moves ask about every slide at every move, so the answers are cached.
    """

    def __init__(self, compiled: Compiled) -> None:
        self._rules = shot_rules_of(compiled)
        self.end = lru_cache(_CACHE_SIZE)(self._end)
        self.ways = lru_cache(_CACHE_SIZE)(self._ways)

    def _end(self, ship: Placement, direction: str, steps: int) -> Placement | None:
        """The placement after the slide, or None if a part of the ship would leave the frame."""
        rules = self._rules
        cells, vital = (shifted(rules, part, direction, steps) for part in (ship.cells, ship.vital))
        if cells.bit_count() < ship.size:
            return None
        for number, stamp in enumerate(rules.compiled.stamps[ship.kind]):
            anchor = lowest(cells) - lowest(stamp.cells)
            is_allowed = anchor >= 0 and stamp.anchors >> anchor & 1
            if is_allowed and (stamp.cells << anchor, stamp.vital << anchor) == (cells, vital):
                return rules.compiled.ship(ship.kind, number, anchor)
        raise AssertionError("a ship that slides within the frame has no placement there")

    def after(self, layout: Ships, ship: Placement, direction: str, steps: int) -> Ships | None:
        """The layout after a slide, valid or not, or None if the ship would leave the frame."""
        if (end := self.end(ship, direction, steps)) is None:
            return None
        return in_order([end if each is ship else each for each in layout])

    def _ways(self, layout: Ships, ship: Placement, furthest: int) -> list[tuple[str, int]]:
        """Each direction and number of steps after which the layout is still valid."""
        found = []
        for direction in self._rules.topology.lattice.sides:
            for steps in range(1, furthest + 1):
                if (after := self.after(layout, ship, direction, steps)) is None:
                    break
                if self._rules.checker.allows(after):
                    found.append((direction, steps))
        return found
