"""Checks arrays of boards whose ships keep apart, 64 boards with each AND (see bit_planes.py).

There each ship is a placement with water in the rest of its reach, so a few ANDs find it on every
board. A board on which such *matches* leave a ship cell uncovered is invalid. One on which they
cover each just once can be no other layout, and its counts and tallies are sums over the matches.
Rules on single ships are out of the placements already. Boards with two matches on a cell, and
those that must still meet a rule of another class, are left unsettled.
"""

import contextlib
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from fleetrules.budget import Budget
from fleetrules.check.bit_planes import popcounts, sliced, unsliced
from fleetrules.compile.compiled import Compiled
from fleetrules.compile.placements import Placement
from fleetrules.compile.problem import Problem, problem_of
from fleetrules.compile.twins import merged, twins_of
from fleetrules.errors import Undecided
from fleetrules.formats.arrays import Array
from fleetrules.geometry.masks import bits

# With a wider gap there is so much water to test that the table is quicker.
_WIDEST_GAP = 3
# Making this checker takes as long for a placement as the table does for so many ships of a board.
_SHIPS_FOR_A_PLACEMENT = 20

# What a placement adds to each tally.
_Weights = tuple[int, ...]


class _Matcher(NamedTuple):
    """The cells that placements of one stamp need to be ships, and those that they need as water.

    Each placement has a column. A row of `cells` has no cell twice.
    """

    cells: Array
    # Padded with the number of a cell past the board, which is always water.
    water: Array


class _Group(NamedTuple):
    """Placements that count alike."""

    kind: int
    size: int
    weights: _Weights


def _binary_digits(numbers: Array) -> list[Array]:
    """For each binary digit of the numbers, a plane for each cell."""
    length = int(numbers.max()).bit_length()
    return [sliced((numbers >> bit & 1).astype(np.uint8)) for bit in range(length)]


class BitslicedChecker:
    """The placements of one problem, laid out so that all of one stamp are matched at once."""

    def __init__(self, problem: Problem) -> None:
        self._is_tested = bool(problem.tested)
        self._problem = problem = merged(problem, twins_of(problem, only_fixed=False))
        self._matchers: list[_Matcher] = []
        # The numbers of each group's placements, counted through the matchers in order.
        self._groups: dict[_Group, list[int]] = defaultdict(list)
        number = 0
        for kind, domain in enumerate(problem.domains):
            # Placements that differ only in their vital cells look the same on a board.
            ships = {
                (problem.ships[i].cells, tuple(t.weights.get(i, 0) for t in problem.tallies)): i
                for i in domain
            }
            by_stamp = defaultdict(list)
            for (_, weights), index in ships.items():
                ship = problem.ships[index]
                by_stamp[ship.stamp].append((ship, weights))
            for alike in by_stamp.values():
                self._matchers.append(self._matcher([ship for ship, _ in alike]))
                for ship, weights in alike:
                    self._groups[_Group(kind, ship.size, weights)].append(number)
                    number += 1

    def _matcher(self, ships: Sequence[Placement]) -> _Matcher:
        topology = self._problem.compiled.topology
        rings = [bits(ship.reach ^ ship.cells) for ship in ships]
        longest, beyond = max(map(len, rings)), topology.cell(topology.height, 0)

        def numbered(cells: list[list[int]]) -> Array:
            row, column = np.divmod(np.array(cells, np.intp).T, topology.stride)
            return np.ascontiguousarray(row * topology.width + column)

        water = [ring + [beyond] * (longest - len(ring)) for ring in rings]
        return _Matcher(numbered([ship.positions for ship in ships]), numbered(water))

    def settle(self, flags: Array, marks: Array | None) -> tuple[Array, Array]:
        """Which boards are valid, and which are unsettled. Both arrays have a row for each board.

        `flags` are 1 on ship cells. `marks`, if given, are numbers that must agree along a ship.
        """
        count, ships = len(flags), sliced(flags)
        matches, covered = self._matches(ships, marks)
        is_covered = unsliced(np.bitwise_or.reduce(ships ^ covered), count) == 0
        numbers = {group: popcounts(matches[rows], count) for group, rows in self._groups.items()}
        matched_cells = sum(group.size * number for group, number in numbers.items())
        is_one_layout = matched_cells == popcounts(ships, count)
        valid = is_covered & is_one_layout & self._adds_up(numbers, count)
        unsettled = is_covered & ~is_one_layout
        if self._is_tested:
            return np.zeros(count, bool), valid | unsettled
        return valid, unsettled

    def _matches(self, ships: Array, marks: Array | None) -> tuple[Array, Array]:
        """A plane for each placement, and for each cell the plane of any match on it."""
        water, covered = ~np.pad(ships, ((0, 1), (0, 0))), np.zeros_like(ships)
        digits = [] if marks is None else _binary_digits(marks)
        matches = [ships[:0]]
        for (first, *others), ring in self._matchers:
            match = ships.take(first, axis=0)
            for cells in others:
                match &= ships.take(cells, axis=0)
                for digit in digits:
                    match &= ~(digit.take(cells, axis=0) ^ digit.take(first, axis=0))
            for cells in ring:
                match &= water.take(cells, axis=0)
            for cells in (first, *others):
                covered[cells] |= match
            matches.append(match)
        return np.concatenate(matches), covered

    def _adds_up(self, numbers: dict[_Group, Array], count: int) -> Array:
        """Which boards have the fleet's counts, and meet the tallies."""
        valid = np.ones(count, bool)
        for kind, (fewest, most) in enumerate(self._problem.counts):
            ships = sum(number for group, number in numbers.items() if group.kind == kind)
            valid &= (ships >= fewest) & (ships <= most)
        for at, tally in enumerate(self._problem.tallies):
            is_large = sum(map(abs, tally.weights.values())) >> 63
            total = np.zeros(count, object if is_large else np.int64)
            for group, number in numbers.items():
                if group.weights[at]:
                    total += group.weights[at] * number.astype(total.dtype)
            valid &= tally.admitted(total)
        return valid


_checker_of = lru_cache(maxsize=8)(BitslicedChecker)


def bitsliced_checker(compiled: Compiled, boards: int, budget: Budget) -> BitslicedChecker | None:
    """The checker for this ruleset. None where ships may touch, or for too few boards."""
    ships = boards * sum(most for _, most in compiled.counts)
    pays = ships >= compiled.placement_count * _SHIPS_FOR_A_PLACEMENT
    if pays and compiled.keeps_apart and compiled.ruleset.adjacency.gap <= _WIDEST_GAP:
        with contextlib.suppress(Undecided):
            return _checker_of(problem_of(compiled, budget))
    return None
