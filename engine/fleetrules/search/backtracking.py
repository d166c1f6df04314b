"""The backtracking engine, which finds and lists layouts with python-constraint.

Each ship is a variable, whose domain is its placements. Ships of one kind take their placements in
order, so each layout comes once. A single constraint sees every assignment. It keeps the placements
that are still free as one integer, and from that writes the next variable's domain: forward
checking at the cost of one AND. It also watches the clock, since the solver's compiled loop has no
time-out and ignores signals.
"""

import contextlib
import math
import random
from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

import constraint

from fleetrules.budget import Budget
from fleetrules.compile.conditions import Tally, Test
from fleetrules.compile.problem import ABSENT, Choice, Problem, Slot
from fleetrules.geometry.masks import bits
from fleetrules.search.bitsets import bitset, members
from fleetrules.search.conflicts import Conflicts
from fleetrules.search.engine import LazyTables, ListingEngine

# Steps to try a placement.
_NODE = 20
# A fresh start may try so many placements for each ship.
_TRIES_A_SHIP = 5


class _State(NamedTuple):
    """What the ships so far leave: the free placements, required cells, and tallies' sums."""

    free: int
    uncovered: int
    sums: tuple[int, ...]


class _Bounds:
    """What the slots from each depth on can add to a tally."""

    def __init__(self, tally: Tally, problem: Problem, slots: list[Slot]) -> None:
        self.weights = weights = tally.weights
        self.low = -math.inf if tally.low is None else tally.low
        self.high = math.inf if tally.high is None else tally.high
        values = [[weights.get(index, 0) for index in domain] or [0] for domain in problem.domains]
        ranges = [(min(found), max(found)) for found in values]
        self.least, self.most = [0], [0]
        for slot in reversed(slots):
            least, most = ranges[slot.kind]
            self.least.insert(0, self.least[0] + (min(least, 0) if slot.is_optional else least))
            self.most.insert(0, self.most[0] + (max(most, 0) if slot.is_optional else most))
        self.gainful = bitset(index for index, weight in weights.items() if weight > 0)
        self._rises = min(weights.values(), default=0) >= 0 and tally.high is not None
        self._heavier: dict[float, int] = {}

    def too_heavy(self, total: int) -> int:
        room = self.high - total if self._rises else math.inf
        if room not in self._heavier:
            self._heavier[room] = bitset(i for i, weight in self.weights.items() if weight > room)
        return self._heavier[room]


class _InOrder(constraint.OptimizedBacktrackingSolver):  # type: ignore[misc]
    """The library's solver, made to take the variables in the order of the slots."""

    def getSortedVariables(self, domains: dict[int, Any], vconstraints: Any) -> list[int]:
        return sorted(domains)


class Backtracking(ListingEngine, constraint.Constraint):  # type: ignore[misc]
    """The engine, which is also the solver's one constraint. It runs one search at a time."""

    name = "backtracking"

    def __init__(self, problem: Problem, budget: Budget, tables: LazyTables) -> None:
        super().__init__(problem, budget, tables)
        self._conflicts = Conflicts(problem, budget)
        self._rng: random.Random | None = None
        self._slots = slots = problem.slots
        self._last = len(slots) - 1
        self._bounds = [_Bounds(tally, problem, slots) for tally in problem.tallies]
        self._cells_left = [
            sum(problem.sizes[s.kind] for s in slots[d:]) for d in range(len(slots) + 1)
        ]
        self._needs = [
            [
                (
                    self._conflicts.of_kind[kind],
                    sum(s.kind == kind and not s.is_optional for s in rest),
                )
                for kind in {slot.kind for slot in rest if not slot.is_optional}
            ]
            for rest in (slots[depth:] for depth in range(len(slots) + 1))
        ]
        self._tests_whole = bool(self._bounds or problem.generals or problem.required)
        start = _State(self._conflicts.everything, problem.required, (0,) * len(self._bounds))
        self._states = [start] * (len(slots) + 1)

    @cached_property
    def uncarried(self) -> list[Test]:
        return [general.holds for general in self.problem.generals]

    def layouts(self, by_cells: bool = False) -> Iterator[Choice]:
        return self._search(None)

    def vary(self, rng: random.Random) -> Choice | None:
        return next(self._search(rng), None)

    def _search(self, rng: random.Random | None) -> Iterator[Choice]:
        """Each layout once. With `rng`, layouts in a random order, and some more than once."""
        self._rng = rng
        if not self._viable(self._states[0], 0):
            return iter(())
        if not self._slots:
            ships = self.problem.layout(())
            return iter([()] if all(test(ships) for test in self.uncarried) else ())
        # The solver takes an empty domain for a mistake; `_viable` has ruled that out.
        solver = constraint.Problem(_InOrder(forwardcheck=False))
        for depth in range(len(self._slots)):
            solver.addVariable(depth, [ABSENT] if depth else self._domain(0))
        solver.addConstraint(self, range(len(self._slots)))
        return map(dict.values, solver.getSolutionIter())

    def preProcess(self, *_: Any) -> None:
        """The default would apply a constraint on a single variable up front, and drop it."""

    def __call__(self, _: Any, domains: Any, assignments: dict[int, int], __: Any = None) -> bool:
        depth = len(assignments) - 1
        if depth == self._last and not self._tests_whole:
            return True
        self.spend(_NODE)
        state = self._after(depth, assignments[depth])
        if not self._viable(state, depth + 1):
            return False
        if depth == self._last:
            ships = self.problem.layout(assignments.values()) if self.uncarried else ()
            return all(test(ships) for test in self.uncarried)
        self._states[depth + 1] = state
        domains[depth + 1][:] = self._domain(depth + 1)
        return True

    def _after(self, depth: int, index: int) -> _State:
        free, uncovered, sums = self._states[depth]
        slot = self._slots[depth]
        kind = self._conflicts.of_kind[slot.kind]
        if index == ABSENT or not slot.more:
            free &= ~kind
        elif not self._rng:
            free &= ~(kind & (1 << index) - 1)
        if index == ABSENT:
            return _State(free, uncovered, sums)
        if free:
            free &= self._conflicts.compatible(index)
            if self.problem.pairs:
                self.spend_on_tests(self._conflicts.unbilled())
        if sums:
            sums = tuple(
                [s + b.weights.get(index, 0) for s, b in zip(sums, self._bounds, strict=True)]
            )
            for total, bounds in zip(sums, self._bounds, strict=True):
                free &= ~bounds.too_heavy(total)
        return _State(free, uncovered and uncovered & ~self.problem.ships[index].cells, sums)

    def _viable(self, state: _State, depth: int) -> bool:
        free, uncovered, sums = state
        for kind, needed in self._needs[depth]:
            if (free & kind).bit_count() < needed:
                return False
        for total, bounds in zip(sums, self._bounds, strict=True):
            most = bounds.most[depth] if free & bounds.gainful else 0
            if total + bounds.least[depth] > bounds.high or total + most < bounds.low:
                return False
        over = self._conflicts.over
        return not uncovered or (
            uncovered.bit_count() <= self._cells_left[depth]
            and all(free & over[cell] for cell in bits(uncovered))
        )

    def _domain(self, depth: int) -> list[int]:
        """The solver tries a domain from its end."""
        slot = self._slots[depth]
        values = members(self._states[depth].free & self._conflicts.of_kind[slot.kind])
        rng = self._rng
        if rng and values:
            cut = rng.randrange(len(values))
            values = values[cut:] + values[:cut]
        if slot.is_optional:
            leave_out = not rng or rng.randrange(slot.more + 2) == 0
            values.insert(len(values) if leave_out else 0, ABSENT)
        return values


class Restarts(Backtracking):
    """Backtracking that starts again and again at random, so that no first ship holds it up."""

    name = "restarts"

    def __init__(self, problem: Problem, budget: Budget, tables: LazyTables) -> None:
        super().__init__(problem, budget, tables)
        self._chance, self._tries = random.Random(0), 0

    def find(self) -> Choice | None:
        while True:
            self._tries = _TRIES_A_SHIP * len(self._slots)
            with contextlib.suppress(_StartAgain):
                return self.vary(self._chance)

    def _after(self, depth: int, index: int) -> _State:
        self._tries -= 1
        if self._tries < 0:
            raise _StartAgain
        return super()._after(depth, index)


class _StartAgain(Exception):
    """One start has used up its tries."""
