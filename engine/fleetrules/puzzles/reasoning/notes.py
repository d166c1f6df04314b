"""A puzzle that is being solved: the cells that are settled, and the spots that are left.

Invariant: in every solution the `ships` are ship cells and the `water` is water, a ship lies on
each spot that is `found`, and every other ship lies on a spot that is `free`.
"""

import copy
from enum import Enum, auto
from typing import NamedTuple

from fleetrules.compile.given_conditions import Hints
from fleetrules.compile.problem import Problem
from fleetrules.formats.given import Given
from fleetrules.geometry.masks import bits
from fleetrules.puzzles.reasoning.house_rules import HouseRules
from fleetrules.puzzles.reasoning.spots import Spots
from fleetrules.search.bitsets import bitset, members

# Of sets of spots that are kept for the lines, which trials come to again and again.
_KEPT_BITS = 1 << 28


class Why(Enum):
    """The sorts of step, and what the subject of each is."""

    TOTAL = auto()  # The number of a line, with the rows before the columns.
    NEIGHBOURS = auto()  # A ship cell.
    WHOLE_SHIP = auto()  # A spot.
    THROUGH = auto()  # A ship cell.
    QUOTA = auto()  # The number of a quota.
    UNCOVERED = auto()
    FLEET_CELLS = auto()
    FINISHED = auto()
    TRIAL = auto()  # The cell that was tried.
    SEARCH = auto()


class Deduction(NamedTuple):
    """Cells that are newly settled and spots that are found; or that there is no solution."""

    why: Why
    subject: int = 0
    ships: int = 0
    water: int = 0
    found: int = 0
    fails: bool = False
    # The spots that it rests on, and how many of them have a ship.
    spots: int = 0
    needed: int = 1


class Line(NamedTuple):
    number: int
    cells: int
    total: int


class Notes:
    def __init__(self, problem: Problem, spots: Spots, rules: HouseRules, given: Given) -> None:
        self.compiled = compiled = problem.compiled
        self.spots, self._rules = spots, rules
        hints, topology = Hints(given, compiled), compiled.topology
        totals = zip((*topology.rows, *topology.columns), given.rows + given.columns, strict=True)
        self.lines = [Line(n, cells, k) for n, (cells, k) in enumerate(totals) if k is not None]
        self.marks = hints.marks
        # For each marked cell, the spots on it that agree with its mark.
        self.suiting = {
            cell: bitset(
                spot
                for spot in members(spots.over[cell])
                if any(hints.suit(problem.ships[i], cell) for i in spots.placements[spot])
            )
            for cell in hints.marks
        }
        self.ships = self.water = self.found = self.found_cells = 0
        self.unknown = topology.frame.full
        # The spots that agree with the marks and lie on no water; that have no ship cell in their
        # ring; and that the fleet, and the house rules, allow beside the ships that are found.
        self.clear = self.uncrowded = self._vacant = spots.everything
        self._lawful = spots.lawful
        for cell, suiting in self.suiting.items():
            self.clear &= suiting | ~spots.over[cell]
        # The spots that kept within the totals, as they were before the cells that are fresh.
        self._roomy, self._fresh = spots.everything, self.unknown
        self._free: int | None = None
        # Both are shared with all copies.
        self._within_room: dict[tuple[int, int], int] = {}
        self.neighbourhoods: dict[tuple[int, int, int], Deduction | None] = {}
        self._settle(hints.ships, (hints.water | compiled.barred) & ~hints.ships)

    def copy(self) -> "Notes":
        return copy.copy(self)

    def take(self, deduction: Deduction) -> None:
        self._settle(deduction.ships, deduction.water)
        for spot in bits(deduction.found):
            self.found |= 1 << spot
            self.found_cells |= self.spots.cells[spot]
            self._lawful &= self._rules.allowed_beside(spot)
            for cell in bits(self.spots.cells[spot]):
                self._vacant &= ~self.spots.over[cell]
            for sort in self.spots.sorts:
                if (sort.spots & self.found).bit_count() >= sort.most:
                    self._vacant &= ~sort.spots

    def _settle(self, ships: int, water: int) -> None:
        self.ships |= ships
        self.water |= water
        self.unknown &= ~(ships | water)
        self._fresh |= ships | water
        for cell in bits(water):
            self.clear &= ~self.spots.over[cell]
        for cell in bits(ships):
            self.uncrowded &= ~self.spots.beside[cell]
        self._free = None

    @property
    def free(self) -> int:
        """The spots where a ship that is not yet found can still lie."""
        if self._free is None:
            self._free = self._rules.within_sums(self.found, self.with_room() & self._lawful)
        return self._free

    def with_room(self) -> int:
        """The spots that would be free without the house rules."""
        spots, fresh = self._roomy, self._fresh
        for _, cells, total in self.lines:
            if cells & fresh and (unknown := cells & self.unknown):
                key = total - (cells & self.ships).bit_count(), unknown
                spots &= self._within_room.get(key) or self._keeping_to(*key)
        self._roomy, self._fresh = spots, 0
        return spots & self.clear & self.uncrowded & self._vacant

    def _keeping_to(self, room: int, cells: int) -> int:
        """The spots that have at most so many of these cells."""
        if room >= self.compiled.largest_ship:
            return self.spots.everything
        # The spots with at least 0, 1, 2… of the cells so far.
        having = [self.spots.everything] + [0] * (room + 1)
        for cell in bits(cells):
            for count in range(len(having) - 1, 0, -1):
                having[count] |= having[count - 1] & self.spots.over[cell]
        if len(self._within_room) * len(self.spots.cells) > _KEPT_BITS:
            self._within_room.clear()
        return self._within_room.setdefault((room, cells), self.spots.everything ^ having[-1])
