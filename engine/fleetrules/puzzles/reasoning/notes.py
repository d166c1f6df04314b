"""The state of a puzzle that is being solved: the settled cells, and the sites that are left.

Invariant: in every solution the `ships` are ship cells and the `water` is water, a ship lies on
each site that is `found`, and every other ship lies on a site that is `free`.
"""

import copy
from enum import Enum, auto
from typing import NamedTuple

from fleetrules.compile.given_conditions import Hints
from fleetrules.compile.problem import Problem
from fleetrules.formats.given import Given
from fleetrules.geometry.masks import bits
from fleetrules.puzzles.reasoning.house_rules import HouseRules
from fleetrules.puzzles.reasoning.sites import Sites
from fleetrules.search.bitsets import bitset, members

# Trials ask again and again which sites fit a line. The cache of that is emptied at 32 MiB.
_KEPT_BITS = 1 << 28


class Why(Enum):
    """The sorts of step, and what the subject of each is."""

    TOTAL = auto()  # The number of a line, with the rows before the columns.
    NEIGHBOURS = auto()  # A ship cell.
    WHOLE_SHIP = auto()  # A site.
    THROUGH = auto()  # A ship cell.
    QUOTA = auto()  # The number of a quota.
    UNCOVERED = auto()
    FLEET_CELLS = auto()
    FINISHED = auto()
    TRIAL = auto()  # The cell that was tried.
    SEARCH = auto()


class Deduction(NamedTuple):
    """What one step shows: newly settled cells and found sites, or that there is no solution."""

    why: Why
    subject: int = 0
    ships: int = 0
    water: int = 0
    found: int = 0
    fails: bool = False
    # The sites that it rests on, and how many of them have a ship.
    sites: int = 0
    needed: int = 1


class Line(NamedTuple):
    """A row or a column whose total is given."""

    number: int
    cells: int
    total: int


class Notes:
    """What is known of one puzzle so far. `take` adds a step to it, and a trial uses a `copy`."""

    def __init__(self, problem: Problem, sites: Sites, rules: HouseRules, given: Given) -> None:
        self.compiled = compiled = problem.compiled
        self.sites, self._rules = sites, rules
        hints, topology = Hints(given, compiled), compiled.topology
        totals = zip((*topology.rows, *topology.columns), given.rows + given.columns, strict=True)
        self.lines = [Line(n, cells, k) for n, (cells, k) in enumerate(totals) if k is not None]
        self.marks = hints.marks
        # For each marked cell, the sites on it that agree with its mark.
        self.suiting = {
            cell: bitset(
                site
                for site in members(sites.over[cell])
                if any(hints.suit(problem.ships[i], cell) for i in sites.placements[site])
            )
            for cell in hints.marks
        }
        self.ships = self.water = self.found = self.found_cells = 0
        self.unknown = topology.frame.full
        # The sites that agree with the marks and lie on no water.
        self.clear = sites.everything
        # Those that have no ship cell in their ring.
        self.uncrowded = sites.everything
        # Those that overlap no ship that is found, in a group that may have more ships.
        self._vacant = sites.everything
        # Those that the house rules on single ships and on pairs allow.
        self._permitted = sites.permitted
        for cell, suiting in self.suiting.items():
            self.clear &= suiting | ~sites.over[cell]
        # The sites that fitted the totals at the last look, and the cells settled since then.
        self._roomy, self._fresh = sites.everything, self.unknown
        self._free: int | None = None
        # Two caches, which all copies share.
        self._within_room: dict[tuple[int, int], int] = {}
        self.neighbourhoods: dict[tuple[int, int, int], Deduction | None] = {}
        self._settle(hints.ships, (hints.water | compiled.barred) & ~hints.ships)

    def copy(self) -> "Notes":
        return copy.copy(self)

    def take(self, deduction: Deduction) -> None:
        self._settle(deduction.ships, deduction.water)
        for site in bits(deduction.found):
            self.found |= 1 << site
            self.found_cells |= self.sites.cells[site]
            self._permitted &= self._rules.allowed_beside(site)
            for cell in bits(self.sites.cells[site]):
                self._vacant &= ~self.sites.over[cell]
            for group in self.sites.groups:
                if (group.sites & self.found).bit_count() >= group.most:
                    self._vacant &= ~group.sites

    def _settle(self, ships: int, water: int) -> None:
        self.ships |= ships
        self.water |= water
        self.unknown &= ~(ships | water)
        self._fresh |= ships | water
        for cell in bits(water):
            self.clear &= ~self.sites.over[cell]
        for cell in bits(ships):
            self.uncrowded &= ~self.sites.beside[cell]
        self._free = None

    @property
    def free(self) -> int:
        """The sites where a ship that is not yet found can still lie."""
        if self._free is None:
            self._free = self._rules.within_sums(self.found, self.with_room() & self._permitted)
        return self._free

    def with_room(self) -> int:
        """The sites that would be free without the house rules."""
        sites, fresh = self._roomy, self._fresh
        for _, cells, total in self.lines:
            if cells & fresh and (unknown := cells & self.unknown):
                key = total - (cells & self.ships).bit_count(), unknown
                sites &= self._within_room.get(key) or self._keeping_to(*key)
        self._roomy, self._fresh = sites, 0
        return sites & self.clear & self.uncrowded & self._vacant

    def _keeping_to(self, room: int, cells: int) -> int:
        """The sites that have at most so many of these cells."""
        if room >= self.compiled.largest_ship:
            return self.sites.everything
        # The sites with at least 0, 1, 2… of the cells so far.
        having = [self.sites.everything] + [0] * (room + 1)
        for cell in bits(cells):
            for count in range(len(having) - 1, 0, -1):
                having[count] |= having[count - 1] & self.sites.over[cell]
        if len(self._within_room) * len(self.sites.cells) > _KEPT_BITS:
            self._within_room.clear()
        return self._within_room.setdefault((room, cells), self.sites.everything ^ having[-1])
