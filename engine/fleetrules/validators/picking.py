"""Chooses the boards of a suite. The most telling come first, so that a small suite is good too.

Each valid board is chosen for the cells, edges and orientations that the boards before it lack.

Near misses come in rounds, with one of each sort in a round: first those that break house rules,
and then those that break the built-in rules. In one round, the sorts of one rule have their faults
at different edges of the board. Each round moves every fault on to the next edge, and in every
fifth round it may be anywhere.
"""

import random
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from fleetrules.budget import Budget
from fleetrules.check.layout import Layout
from fleetrules.compile.compiled import Compiled
from fleetrules.layouts.near_misses import Maker, NearMiss
from fleetrules.model.words import BUILT_IN_RULES
from fleetrules.validators import boards

# Attempts to make a near miss that is new and has its fault at the edge that is wanted.
_TRIES = 8
# A sort is dropped once it has given nothing new at all four edges and anywhere.
_IDLE_ROUNDS = 5

Grid = tuple[str, ...]


class _Coverage(NamedTuple):
    """What one valid board tests, as `boards.features` and `boards.goals_of` give it."""

    features: frozenset[str]
    goals: set[object]


def _plain(grid: list[str]) -> Grid:
    return tuple(boards.one_mark(grid, "#", "."))


def valid_boards(compiled: Compiled, wanted: int, rng: random.Random, budget: Budget) -> list[Grid]:
    """Different valid boards, best first. There may be more than wanted, or fewer if few exist."""
    shown = {
        _plain(Layout(compiled, ships).grid): _Coverage(
            boards.features(compiled, ships),
            {goal for ship in ships for goal in boards.goals_of(ship)},
        )
        for ships in boards.valid_layouts(compiled, max(wanted, boards.RANDOM_LAYOUTS), rng, budget)
    }
    first: list[Grid] = []
    features, goals = set[str](), set[object]()

    def gain(grid: Grid) -> tuple[int, int]:
        return len(shown[grid].features - features), len(shown[grid].goals - goals)

    while shown and len(first) < wanted and any(gain(best := max(shown, key=gain))):
        budget.check()
        first.append(best)
        its_features, its_goals = shown.pop(best)
        features, goals = features | its_features, goals | its_goals
    return [*first, *shown]


class _Sort(NamedTuple):
    """A sort of near miss, with its maker and a first example."""

    make: Maker
    first: NearMiss
    # Its place among the sorts of its rule.
    rank: int


class Misses:
    """The near misses for a suite, in the order in which to take them. `faults` names the sorts.

    A suite's boards have one mark for all ships, so a near miss is left out if it looks valid then.
    """

    def __init__(self, compiled: Compiled, rng: random.Random, budget: Budget) -> None:
        self._labels, self._anywhere = compiled.labels, compiled.topology.full
        self._edges = list(boards.edges(compiled).values())
        self._seen: set[Grid] = set()
        sorts: list[_Sort] = []
        for make, first in boards.sorts_of_miss(compiled, rng, budget):
            if miss := first.miss if first.plainly else self._new(make, self._anywhere):
                rank = sum(sort.first.breaks == miss.breaks for sort in sorts)
                sorts.append(_Sort(make, miss, rank))
        spans = compiled.ruleset.spans

        def order(sort: _Sort) -> tuple[bool, bool, int]:
            rule = sort.first.breaks
            is_built_in = rule in BUILT_IN_RULES
            is_inherited = is_built_in or spans[rule].source is not spans["ruleset"].source
            return is_built_in, is_inherited, sort.rank

        self._sorts = sorted(sorts, key=order)
        self.faults = [sort.first.fault for sort in self._sorts]

    def __iter__(self) -> Iterator[tuple[Grid, str]]:
        """Boards with their faults. Past the first round, they all differ."""
        idle = [0] * len(self._sorts)
        for turn in count():
            if min(idle, default=_IDLE_ROUNDS) >= _IDLE_ROUNDS:
                return
            for number, (make, first, rank) in enumerate(self._sorts):
                if idle[number] >= _IDLE_ROUNDS:
                    continue
                miss = self._new(make, self._place(rank, turn)) or (None if turn else first)
                idle[number] = 0 if miss else idle[number] + 1
                if miss:
                    self._seen.add(grid := _plain(miss.grid))
                    yield grid, miss.fault

    def _place(self, rank: int, turn: int) -> int:
        """The cells in which the fault is wanted, for the sort of this rank in this round."""
        turn %= len(self._edges) + 1
        is_at_edge = turn < len(self._edges)
        return self._edges[(rank + turn) % len(self._edges)] if is_at_edge else self._anywhere

    def _new(self, make: Maker, place: int) -> NearMiss | None:
        """A near miss that has not been given yet, if possible with its fault in the place."""
        names, new = set(self._labels.names(place)), None
        for _ in range(_TRIES):
            if not (graded := make(place)):
                break
            if graded.plainly and _plain(graded.miss.grid) not in self._seen:
                new = graded.miss
                at_fault = {cell for violation in new.violations for cell in violation.cells}
                if at_fault & names or not at_fault:
                    break
        return new
