"""The schedules for finding one layout, and for listing them all."""

import contextlib
import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import count

from fleetrules.budget import Budget, Exhausted
from fleetrules.compile.conditions import General
from fleetrules.compile.problem import Choice, Problem
from fleetrules.search.arithmetic import Arithmetic
from fleetrules.search.chooser.cases import Cases
from fleetrules.search.chooser.engines import backtracking, clauses, pair_sweep, restarts, sweep
from fleetrules.search.chooser.schedule import Search, Share, Stage, instead
from fleetrules.search.questions import Finds, Lists

_LAST_TRY = Share(0.05, 10_000_000)
_BEFORE_THE_LONG_TURNS: tuple[Stage[Finds], ...] = (
    # Backtracking finds a common layout at once, or not for ages. It tests rules on pairs for about
    # as long as it would take to turn them into clauses.
    Stage("find", backtracking, 60_000, for_tests=1_500_000),
    # The solver is poor at counting, so a claim that only needs that is settled before its turn.
    Stage("find", Arithmetic, 250_000, when=lambda s: s.problem.tallies or s.problem.generals),
    # Most of the rest take the solver under 3,000 conflicts, or as many models.
    Stage("find", clauses, 75_000, for_tests=225_000),
    # Without the solver, fresh starts find most of the layouts that backtracking went past, and
    # cases prove most of the claims about every line or every pair of ships.
    Stage("find", restarts, 30_000, for_tests=1_500_000, when=instead),
    Stage("find", Cases, 1_200_000, when=instead),
    # Tight packings defeat the solver, but leave the sweep few states.
    Stage("find", sweep, 1_200_000),
    # Each then has a turn about twenty times as long, and the solver has the rest of the time.
    Stage("find", clauses, 1_500_000, for_tests=4_500_000),
)
FIND: tuple[Stage[Finds], ...] = (
    *_BEFORE_THE_LONG_TURNS,
    Stage("find", restarts, 200_000, for_tests=1_500_000, when=instead),
    Stage("find", Cases, 18_000_000, when=instead),
    Stage("find", pair_sweep, 18_000_000, when=lambda s: instead(s) and s.problem.pairs),
    Stage("find", sweep, 18_000_000),
    Stage("find", clauses),
    # These seldom settle what is left, so they do not keep the caller waiting for the time-out.
    Stage("find", restarts, _LAST_TRY, _LAST_TRY, instead),
    Stage("find", backtracking, _LAST_TRY, _LAST_TRY, instead),
)
_AFTER_BACKTRACKING = FIND[1:]
# The layouts that the first turns of backtracking and of the solver can turn down between them.
_READY_CANDIDATES = 6_000

# Backtracking lists fastest where layouts are dense, and a first one soon is the sign of that.
# Under a puzzle's totals they seldom are, so it has a tenth of the steps.
LIST_DENSE = (
    Stage("list", backtracking, 600_000, when=lambda s: not s.problem.is_puzzle_like),
    Stage("list", backtracking, 60_000, when=lambda s: s.problem.is_puzzle_like),
)
LIST_SPARSE: tuple[Stage[Lists], ...] = (
    Stage("list", clauses),
    Stage("list", backtracking, when=instead),
)


def find(problem: Problem, budget: Budget, backtrack: bool = True) -> Choice | None:
    """A layout, or None if there is none. Raises Undecided if that cannot be settled."""
    return _find(FIND if backtrack else _AFTER_BACKTRACKING, problem, budget)


def find_readily(problem: Problem, budget: Budget) -> Choice | None:
    """Like `find`, but None also where a layout is hard to come by. The caller has another way."""
    candidates = count()

    def counted(_: object) -> bool:
        if next(candidates) >= _READY_CANDIDATES:
            raise Exhausted("too many layouts were turned down")
        return True

    # It comes first, so it sees each layout that the other tests may turn down.
    conditions = (General(counted, lambda _: None), *problem.conditions)
    with contextlib.suppress(Exhausted):
        return _find(_BEFORE_THE_LONG_TURNS, replace(problem, conditions=conditions), budget)
    return None


def _find(schedule: tuple[Stage[Finds], ...], problem: Problem, budget: Budget) -> Choice | None:
    if problem.obstacle:
        return None
    search = Search(problem, budget)
    with search.naming_what_is_missing():
        for attempt in search.attempts(schedule):
            with attempt as engine:
                return engine.find()
        raise Exhausted("no engine found a layout within its steps")


def every(problem: Problem, budget: Budget) -> Iterator[Choice]:
    """Each layout once."""
    if problem.obstacle:
        return
    for attempt in Search(problem, budget).attempts(LIST_DENSE):
        with attempt as engine:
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
    """The layouts where they are rare, as in a puzzle. `ListingEngine` explains `by_cells`."""
    if problem.obstacle:
        return
    search = Search(problem, budget)
    with search.naming_what_is_missing():
        for attempt in search.attempts(LIST_SPARSE):
            with attempt as engine:
                yield from engine.layouts(by_cells)
                return
        raise Exhausted("no engine listed the layouts to the end")
