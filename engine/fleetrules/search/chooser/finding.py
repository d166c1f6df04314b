"""Finding one layout, and listing them all."""

import contextlib
import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import count

from fleetrules.budget import Budget, Exhausted
from fleetrules.compile.conditions import General
from fleetrules.compile.problem import Choice, Problem
from fleetrules.search.chooser.turns import Try
from fleetrules.search.engine import Question

# Backtracking finds a common layout at once, or not for ages. It tests rules on pairs for about
# as long as it would take to turn them into clauses.
_FIND_COMMON = (Try("backtracking", 60_000, for_tests=1_500_000),)
# The solver is poor at counting, so a claim that only needs that is settled before its turn.
_FIND_BY_SUMS = Try("arithmetic", 250_000)
# Most of the rest take the solver under 3,000 conflicts, or as many models. Tight packings defeat
# it, but leave the sweep few states. Each then has a turn about twenty times as long.
_FIND_RARE = (
    Try("clauses", 75_000, for_tests=225_000),
    Try("sweep", 1_200_000),
    Try("clauses", 1_500_000, for_tests=4_500_000),
)
_FIND_AT_ANY_COST = (Try("sweep", 18_000_000), Try("clauses"))
# The layouts that the first tries of backtracking and of the solver can turn down between them.
_READY_CANDIDATES = 6_000


def find(problem: Problem, budget: Budget, backtrack: bool = True) -> Choice | None:
    """A layout, or None if there is none. Raises Undecided if the time runs out."""
    first: tuple[Try, ...] = _FIND_COMMON if backtrack else ()
    if problem.tallies or problem.generals:
        first += (_FIND_BY_SUMS,)
    return _find((*first, *_FIND_RARE, *_FIND_AT_ANY_COST), problem, budget)


def find_readily(problem: Problem, budget: Budget) -> Choice | None:
    """For a caller with another way to go: None also where a layout is hard to come by."""
    candidates = count()

    def counted(_: object) -> bool:
        if next(candidates) >= _READY_CANDIDATES:
            raise Exhausted("too many layouts were turned down")
        return True

    # It comes first, so it sees each layout that the other tests may turn down.
    conditions = (General(counted, lambda _: None), *problem.conditions)
    with contextlib.suppress(Exhausted):
        return _find((*_FIND_COMMON, *_FIND_RARE), replace(problem, conditions=conditions), budget)
    return None


def _find(plan: tuple[Try, ...], problem: Problem, budget: Budget) -> Choice | None:
    if problem.obstacle:
        return None
    for turn in plan:
        with turn.at(Question.FIND, problem, budget) as engine:
            return engine.find()
    raise Exhausted("no engine found a layout within its steps")


# Backtracking lists fastest where layouts are dense, and a first one soon is the sign of that.
# Under a puzzle's totals they seldom are, so it has a tenth of the steps.
LIST_DENSE, _LIST_DENSE_PUZZLE = Try("backtracking", 600_000), Try("backtracking", 60_000)
_LIST_SPARSE = Try("clauses")


def every(problem: Problem, budget: Budget) -> Iterator[Choice]:
    """Each layout once."""
    if problem.obstacle:
        return
    dense = _LIST_DENSE_PUZZLE if problem.is_puzzle_like else LIST_DENSE
    with dense.at(Question.LIST, problem, budget) as engine:
        layouts = engine.layouts()
        if (first := next(layouts, None)) is not None:
            engine.allow(math.inf)
            yield first
            yield from layouts
        return
    # The solver alone may never see that a tight packing has no layout.
    if find(problem, budget, backtrack=False) is not None:
        yield from solutions(problem, budget, by_cells=False)


def solutions(problem: Problem, budget: Budget, by_cells: bool) -> Iterator[Choice]:
    """The layouts where they are rare, as in a puzzle. `by_cells` is as in `Engine.layouts`."""
    if problem.obstacle:
        return
    with _LIST_SPARSE.at(Question.LIST, problem, budget) as engine:
        yield from engine.layouts(by_cells)
        return
    raise Exhausted("no engine listed the layouts to the end")
