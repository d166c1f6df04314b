"""Which boards go into a suite: those that tell most come first, so that a small one is good too.

Valid boards are picked for the cells, edges and orientations that those before them lack. Near
misses come in rounds of one of each sort: first the house rules, and then the sorts of the built-in
rules, which take turns. One rule's sorts have their faults at different edges of the board, and
each round moves them on, with a round anywhere after the four edges.
"""

import random
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from fleetrules.budget import Budget
from fleetrules.check.checker import Checker
from fleetrules.check.layout import Layout
from fleetrules.layouts.near_misses import Maker, NearMiss
from fleetrules.model.words import BUILT_IN_RULES
from fleetrules.validators import trials

# For a near miss that is new, and has its very fault at the edge that is wanted.
_TRIES = 8
# A sort has run out once it has given nothing new for so many rounds: a turn of all places.
_IDLE_ROUNDS = 5

Grid = tuple[str, ...]


def _plain(grid: list[str]) -> Grid:
    return tuple(trials.one_mark(grid, "#", "."))


def valid_boards(checker: Checker, wanted: int, rng: random.Random, budget: Budget) -> list[Grid]:
    """All differ. There may be more than are wanted, and under small rules fewer."""
    compiled = checker.compiled
    shown = {
        _plain(Layout(compiled, ships).grid): (
            trials.features(compiled, ships),
            {goal for ship in ships for goal in trials.goals_of(ship)},
        )
        for ships in trials.valid_layouts(checker, max(wanted, trials.VALID), rng, budget)
    }
    first: list[Grid] = []
    features, goals = set[str](), set[object]()

    def news(grid: Grid) -> tuple[int, int]:
        return len(shown[grid][0] - features), len(shown[grid][1] - goals)

    while shown and len(first) < wanted and any(news(best := max(shown, key=news))):
        budget.check()
        first.append(best)
        its_features, its_goals = shown.pop(best)
        features, goals = features | its_features, goals | its_goals
    return [*first, *shown]


class _Sort(NamedTuple):
    """A sort of near miss, with its maker and a first one."""

    make: Maker
    first: NearMiss
    # Its place among the sorts of its rule.
    rank: int


class Misses:
    """The near misses for a suite, whose sorts `faults` names.

    Those that only the ships' own marks would show are left out.
    """

    def __init__(self, checker: Checker, rng: random.Random, budget: Budget) -> None:
        self._labels, self._anywhere = checker.compiled.labels, checker.compiled.topology.full
        self._edges = list(trials.edges(checker.compiled).values())
        self._seen: set[Grid] = set()
        sorts: list[_Sort] = []
        for make, first in trials.sorts_of_miss(checker, rng, budget):
            if miss := first.miss if first.plainly else self._new(make, self._anywhere):
                rank = sum(sort.first.breaks == miss.breaks for sort in sorts)
                sorts.append(_Sort(make, miss, rank))
        spans = checker.compiled.ruleset.spans

        def urgency(sort: _Sort) -> tuple[bool, bool, int]:
            rule = sort.first.breaks
            is_built_in = rule in BUILT_IN_RULES
            is_inherited = is_built_in or spans[rule].source is not spans["ruleset"].source
            return is_built_in, is_inherited, sort.rank

        self._sorts = sorted(sorts, key=urgency)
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
        turn %= len(self._edges) + 1
        is_at_edge = turn < len(self._edges)
        return self._edges[(rank + turn) % len(self._edges)] if is_at_edge else self._anywhere

    def _new(self, make: Maker, place: int) -> NearMiss | None:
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
