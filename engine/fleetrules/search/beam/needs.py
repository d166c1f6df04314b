"""Restates a problem as bounded sums, the form that runs.py and fitting.py work from.

Placements that every layout must have are set aside first. Each remaining requirement becomes a
*need*, a sum over the placements used that must lie between two bounds. There is one for each cell
that a ship must cover, for each tally (such as a row's total), and for the count of each kind.
"""

from collections.abc import Iterable
from typing import NamedTuple

from fleetrules.compile.conditions import Tally
from fleetrules.geometry.masks import bits, union
from fleetrules.search.arrays import Array, Tables, flags_of, set_of
from fleetrules.search.bitsets import bitset
from fleetrules.search.conflicts import Conflicts

UNBOUNDED = 1 << 40
# No fleet of ships that weigh less than this comes near to that bound.
_HEAVIEST = UNBOUNDED >> 10
# The tallies of recent games are kept as arrays, up to so many entries in all.
_CACHED_ENTRIES = 1 << 21


class Need(NamedTuple):
    """A requirement that the `gains` of the placements used add up to between `low` and `high`.

    No gain is negative.
    """

    # The set of the placements that gain anything.
    members: int
    gains: Array
    low: int
    high: int


class Rest(NamedTuple):
    """What is left of a problem, given the placements that are `known` to be in every layout."""

    known: list[int]
    # The set of placements that the other ships may take.
    possible: int
    cells: list[Need]
    tallies: list[Need]
    kinds: list[Need]
    # Tallies that are no needs, with their weights. They can only be tested on whole layouts.
    tested: list[tuple[Tally, Array]]

    @property
    def slots(self) -> int:
        """The most ships that are still to be placed."""
        return sum(kind.high for kind in self.kinds)


class Needs:
    """Works out what is left of a problem (a `Rest`), under extra conditions given at each call."""

    def __init__(self, tables: Tables, conflicts: Conflicts) -> None:
        self._tables, self._conflicts = tables, conflicts
        problem = tables.problem
        self._length = len(problem.ships) + 1
        self._domains = [bitset(domain) for domain in problem.domains]
        self._of_kind = [flags_of(domain, self._length) for domain in self._domains]
        self._order = list(dict.fromkeys(slot.kind for slot in problem.slots))
        self._cache: dict[int, tuple[Tally, Array, int | None]] = {}

    def rest(self, possible: int = -1, required: int = 0, tallies: Iterable[Tally] = ()) -> Rest:
        """With only the `possible` placements, ships on the `required` cells, and more tallies."""
        problem, over = self._tables.problem, self._conflicts.over
        required |= problem.required
        left = [most for _, most in problem.counts]
        possible &= union(domain for domain, most in zip(self._domains, left, strict=True) if most)
        known: list[int] = []
        while (index := self._only_ship(possible, required)) is not None:
            ship = problem.ships[index]
            known.append(index)
            required &= ~ship.cells
            possible &= self._conflicts.compatible(index)
            left[ship.kind] -= 1
            if not left[ship.kind]:
                possible &= ~self._domains[ship.kind]

        sums, tested = [], []
        for tally in (*problem.tallies, *tallies):
            _, gains, members = self._prepared(tally)
            taken = sum(tally.weights.get(index, 0) for index in known)
            low = (tally.low or 0) - taken
            high = UNBOUNDED if tally.high is None else tally.high - taken
            if members is None or high < 0:
                tested.append((tally, gains))
            elif low > 0 or (high < UNBOUNDED and members & possible):
                possible &= ~set_of(gains > high)
                sums.append(Need(members, gains, low, high))
        sums = [need for need in sums if need.low > 0 or need.members & possible]
        cells = [Need(over[c], flags_of(over[c], self._length), 1, 1) for c in bits(required)]
        kinds = []
        for kind in self._order:
            fewest, most = problem.counts[kind]
            if high := left[kind]:
                low = max(0, fewest - most + high)
                kinds.append(Need(self._domains[kind], self._of_kind[kind], low, high))
        return Rest(known, possible, cells, sums, kinds, tested)

    def _only_ship(self, possible: int, required: int) -> int | None:
        """A placement that is the only one over some required cell."""
        over = self._conflicts.over
        while required:
            cell = required.bit_length() - 1
            if (here := possible & over[cell]).bit_count() == 1:
                return here.bit_length() - 1
            required ^= 1 << cell
        return None

    def _prepared(self, tally: Tally) -> tuple[Tally, Array, int | None]:
        """A tally with its weights, and with its members if it can be a need."""
        # A tally has no hash. The entry keeps it alive, so that no other gets its id.
        if (found := self._cache.get(id(tally))) is None:
            if len(self._cache) * self._length > _CACHED_ENTRIES:
                self._cache.clear()
            gains = self._tables.weights(tally.weights)
            is_need = gains.min() >= 0 and gains.max() < _HEAVIEST
            found = self._cache[id(tally)] = tally, gains, set_of(gains > 0) if is_need else None
        return found
