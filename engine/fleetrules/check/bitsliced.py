"""Boards of ships that keep apart, settled many at a time on planes of bits.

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
from fleetrules.check.planes import Array, popcounts, sliced, unsliced
from fleetrules.compile.compiled import Compiled
from fleetrules.compile.placements import Placement
from fleetrules.compile.problem import Problem, problem_of
from fleetrules.errors import Undecided
from fleetrules.geometry.masks import bits

# With a wider gap there is so much water to test that the table is quicker.
_WIDEST_GAP = 3
# Making the sieve takes as long for a placement as the table does for so many ships of a board.
_SHIPS_FOR_A_PLACEMENT = 20

# What a placement adds to each tally.
_Weights = tuple[int, ...]


class _Shifts(NamedTuple):
    """Placements of one stamp. Each row has a cell of every one, and no cell twice."""

    cells: Array
    # Padded with the number of a cell past the board, which is always water.
    water: Array


class _Sort(NamedTuple):
    """Placements that count alike."""

    pool: int
    size: int
    weights: _Weights


def _pools(problem: Problem) -> list[tuple[list[int], dict[tuple[int, _Weights], Placement]]]:
    """Kinds that are alike in their cells and weights, with one placement for each of those."""
    found: dict[frozenset[object], tuple[list[int], dict[tuple[int, _Weights], Placement]]] = {}
    for kind, domain in enumerate(problem.domains):
        ships = {
            (ship.cells, tuple(tally.weights.get(index, 0) for tally in problem.tallies)): ship
            for index in domain
            for ship in [problem.ships[index]]
        }
        found.setdefault(frozenset(ships), ([], ships))[0].append(kind)
    return list(found.values())


def _binary_digits(numbers: Array) -> list[Array]:
    length = int(numbers.max()).bit_length()
    return [sliced((numbers >> bit & 1).astype(np.uint8)) for bit in range(length)]


class Sieve:
    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        # For each pool, the fewest and the most ships.
        self._counts: list[tuple[int, int]] = []
        self._shifts: list[_Shifts] = []
        # The numbers of each sort's placements, counted through the shifts in order.
        self._sorts: dict[_Sort, list[int]] = defaultdict(list)
        number = 0
        for pool, (kinds, ships) in enumerate(_pools(problem)):
            fewest, most = zip(*(problem.counts[kind] for kind in kinds), strict=True)
            self._counts.append((sum(fewest), sum(most)))
            by_stamp = defaultdict(list)
            for (_, weights), ship in ships.items():
                by_stamp[ship.stamp].append((ship, weights))
            for alike in by_stamp.values():
                self._shifts.append(self._shifts_of([ship for ship, _ in alike]))
                for ship, weights in alike:
                    self._sorts[_Sort(pool, ship.size, weights)].append(number)
                    number += 1

    def _shifts_of(self, ships: Sequence[Placement]) -> _Shifts:
        topology = self._problem.compiled.topology
        rings = [bits(ship.reach ^ ship.cells) for ship in ships]
        longest, beyond = max(map(len, rings)), topology.cell(topology.height, 0)

        def numbered(cells: list[list[int]]) -> Array:
            row, column = np.divmod(np.array(cells, np.intp).T, topology.stride)
            return np.ascontiguousarray(row * topology.width + column)

        water = [ring + [beyond] * (longest - len(ring)) for ring in rings]
        return _Shifts(numbered([ship.positions for ship in ships]), numbered(water))

    def settle(self, flags: Array, marks: Array | None) -> tuple[Array, Array]:
        """Which boards are valid, and which are unsettled. Both arrays have a row for each board.

        `flags` are 1 on ship cells. `marks`, if given, are numbers that must agree along a ship.
        """
        count, ships = len(flags), sliced(flags)
        matches, covered = self._matches(ships, marks)
        is_covered = unsliced(np.bitwise_or.reduce(ships ^ covered), count) == 0
        numbers = {sort: popcounts(matches[rows], count) for sort, rows in self._sorts.items()}
        matched_cells = sum(sort.size * number for sort, number in numbers.items())
        is_one_layout = matched_cells == popcounts(ships, count)
        valid = is_covered & is_one_layout & self._adds_up(numbers, count)
        unsettled = is_covered & ~is_one_layout
        if self._problem.tested:
            return np.zeros(count, bool), valid | unsettled
        return valid, unsettled

    def _matches(self, ships: Array, marks: Array | None) -> tuple[Array, Array]:
        """A plane for each placement, and for each cell the plane of any match on it."""
        water, covered = ~np.pad(ships, ((0, 1), (0, 0))), np.zeros_like(ships)
        digits = [] if marks is None else _binary_digits(marks)
        matches = [ships[:0]]
        for (first, *others), ring in self._shifts:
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

    def _adds_up(self, numbers: dict[_Sort, Array], count: int) -> Array:
        """Which boards have the fleet's counts, and meet the tallies."""
        valid = np.ones(count, bool)
        for pool, (fewest, most) in enumerate(self._counts):
            ships = sum(number for sort, number in numbers.items() if sort.pool == pool)
            valid &= (ships >= fewest) & (ships <= most)
        for at, tally in enumerate(self._problem.tallies):
            is_large = sum(map(abs, tally.weights.values())) >> 63
            total = np.zeros(count, object if is_large else np.int64)
            for sort, number in numbers.items():
                if sort.weights[at]:
                    total += sort.weights[at] * number.astype(total.dtype)
            valid &= tally.admitted(total)
        return valid


_sieve_of = lru_cache(maxsize=8)(Sieve)


def sieve_for(compiled: Compiled, boards: int, budget: Budget) -> Sieve | None:
    """None where ships may touch, or where it would not pay for so many boards."""
    ships = boards * sum(most for _, most in compiled.counts)
    pays = ships >= compiled.placement_count * _SHIPS_FOR_A_PLACEMENT
    if pays and compiled.keeps_apart and compiled.ruleset.adjacency.gap <= _WIDEST_GAP:
        with contextlib.suppress(Undecided):
            return _sieve_of(problem_of(compiled, budget))
    return None
