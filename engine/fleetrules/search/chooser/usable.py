"""Finds which of the given placements occur in at least one valid layout, for `spots`.

One layout proves many placements usable: take away one of its ships, and any placement that fits
among the others makes a layout too. So random layouts come first, for as long as they prove new
ones. Each placement that is left is then fixed in turn, with a short search for the other ships.
Where those searches give up, the board is crowded, which suits the sweep (search/sweep/): it counts
the uses of all placements at once. Last, the solvers are asked repeatedly for a layout with any
placement that is still undecided, so that only the last search has to prove that there is none.
"""

import random
from collections.abc import Callable, Iterable
from itertools import chain

from fleetrules.budget import Budget, Exhausted
from fleetrules.compile.circuit import FIRST_LEAF
from fleetrules.compile.conditions import Tally
from fleetrules.compile.problem import ABSENT, Choice, Problem
from fleetrules.geometry.masks import lowest, union
from fleetrules.search.bitsets import bitset, members
from fleetrules.search.chooser.engines import backtracking, pair_sweep
from fleetrules.search.chooser.finding import find
from fleetrules.search.chooser.schedule import Search, Stage
from fleetrules.search.conflicts import Conflicts
from fleetrules.search.pinning import pinning

# For one layout: enough to place 200 ships, or to take back a few hundred on a small board.
_SHORT = 8_000
BY_CHANCE = (Stage("vary", backtracking, _SHORT),)
ONE_BY_ONE = (Stage("find", backtracking, _SHORT),)
BY_SWEEP = (
    Stage("count", pair_sweep, 3_000_000, 0, lambda s: not (s.is_vast or s.problem.is_puzzle_like)),
)
# Random layouts end after so many in a row that settle nothing.
_IDLE = 3
# The short searches end once so many have failed.
_FAILURES = 4


def usable(
    problem: Problem, asked: Iterable[int], budget: Budget, verify: Callable[[Choice], object]
) -> list[int]:
    """The usable ones of the placements asked, in order. `verify` sees each layout found."""
    if (first := find(problem, budget)) is None:
        return []
    settling = _Settling(problem, asked, budget, verify)
    settling.take(first)
    for step in (settling.by_chance, settling.one_by_one, settling.by_sweep, settling.by_solvers):
        if settling.open:
            step()
    return members(settling.found)[::-1]


class _Settling:
    """The placements that are still `open` to doubt, and those `found` to be usable, as sets."""

    def __init__(
        self,
        problem: Problem,
        asked: Iterable[int],
        budget: Budget,
        verify: Callable[[Choice], object],
    ) -> None:
        self._problem, self._budget, self._verify = problem, budget, verify
        self._conflicts = Conflicts(problem, budget)
        self.open, self.found = bitset(asked) & self._conflicts.everything, 0

    def take(self, choice: Choice) -> bool:
        """Settle the placements that this layout shows to be usable, and tell if there were any."""
        problem, before = self._problem, self.open
        chosen = [index for index in choice if index != ABSENT]
        self._verify(problem.whole(chosen))
        self._settle(bitset(chosen))
        for kind, of_kind in enumerate(self._conflicts.of_kind):
            lifted = [index for index in chosen if problem.ships[index].kind == kind]
            if len(lifted) < problem.counts[kind][1]:
                lifted.append(ABSENT)
            for gone in lifted if self.open & of_kind else ():
                self._settle(self._beside([i for i in chosen if i != gone], self.open & of_kind))
        return self.open != before

    def _settle(self, used: int) -> None:
        self.found |= self.open & used
        self.open &= ~used

    def _beside(self, others: list[int], among: int) -> int:
        """The placements that make a layout with these."""
        problem = self._problem
        for index in self._budget.watching(others):
            among &= self._conflicts.compatible(index)
        if not (among and (problem.required or problem.tallies or problem.generals)):
            return among
        uncovered = problem.required & ~union(problem.ships[index].cells for index in others)
        sums = [sum(t.weights.get(index, 0) for index in others) for t in problem.tallies]

        def completes(index: int) -> bool:
            totals = zip(problem.tallies, sums, strict=True)
            return (
                not uncovered & ~problem.ships[index].cells
                and all(tally.admits(n + tally.weights.get(index, 0)) for tally, n in totals)
                and all(g.holds(problem.layout([*others, index])) for g in problem.generals)
            )

        return bitset(filter(completes, self._budget.watching(members(among))))

    def by_chance(self) -> None:
        rng, idle = random.Random(0), 0
        for attempt in Search(self._problem, self._budget).attempts(BY_CHANCE):
            with attempt as engine:
                while self.open and idle < _IDLE and (choice := engine.vary(rng)) is not None:
                    idle = 0 if self.take(choice) else idle + 1
                    attempt.renew()

    def one_by_one(self) -> None:
        failed = 0
        while (left := self.open & ~failed) and failed.bit_count() < _FAILURES:
            index = lowest(left)
            failed |= 1 << index
            rest = pinning(self._problem, [index], self._conflicts)
            for attempt in Search(rest, self._budget).attempts(ONE_BY_ONE):
                with attempt as engine:
                    if not rest.obstacle and (choice := engine.find()) is not None:
                        self.take(chain([index], choice))
                    self.open &= ~(1 << index)
                    failed ^= 1 << index

    def by_sweep(self) -> None:
        for attempt in Search(self._problem, self._budget).attempts(BY_SWEEP):
            with attempt as engine:
                if engine.uncarried:
                    raise Exhausted("it cannot carry every rule")
                uses = engine.count(with_uses=True).uses
                self._settle(bitset(index for index in members(self.open) if uses[index]))
                self.open = 0

    def by_solvers(self) -> None:
        while self.open:
            indexes = members(self.open)
            literal = self._problem.circuit.any_of(index + FIRST_LEAF for index in indexes)
            with_any = self._problem.adding([Tally(dict.fromkeys(indexes, 1), 1, None, literal)])
            if (choice := find(with_any, self._budget)) is None:
                return
            self.take(choice)
