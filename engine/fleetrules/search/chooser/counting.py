"""Counts and heat maps: exact if the budget allows, or else estimated."""

import math
from fractions import Fraction

from fleetrules.budget import Budget
from fleetrules.compile.footprint import insist
from fleetrules.compile.problem import Problem
from fleetrules.errors import Undecided
from fleetrules.search.attempts import Attempt, skip
from fleetrules.search.chooser.finding import LIST_DENSE, every
from fleetrules.search.chooser.turns import (
    MANY_PLACEMENTS,
    Share,
    is_vast,
    started,
)
from fleetrules.search.engine import Census, Engine, Question

# So many tallies would swamp the sweep, but the solver lists a puzzle's few layouts in seconds.
_COUNT_PUZZLE = Share(0.2, 5_000_000)
# With no estimate to fall back on, the sweep gets what even a busy machine finishes in time.
_COUNT_FIRST = Share(0.2)
# Rules that it cannot carry make the sweep only a help to an estimate, so it gets little.
_COUNT_AS_A_HELP = Share(0.2, 1_800_000)
# With an estimate in hand it gets more than the time-out, in case this machine is a fast one.
_COUNT_LAST = Share(1.5)
# Under rules that it cannot carry it goes on only if it may leave few enough layouts to test.
_COUNT_FEW, _FEW_LAYOUTS = Share(0.1, 3_000_000), 50_000
# Listing is left to run until the time-out, if at its best speed it needs no more than this.
_COUNT_BY_LISTING = Share(1, 600_000_000)
# Draws give 1% within this on a roomy board, and on a crowded one more would hardly help.
_ESTIMATE_BY_DRAWS = Share(0.3, 2_000_000)
# Then the chains estimate, and the beam if they cannot. Before the sweep's last turn each has only
# a short one, so that the sweep keeps nine tenths of the default time-out; and a longer one if
# there is still no estimate. The better has the rest afterwards. A share includes those before it.
_WEIGHERS = ("chains", "beam")
_WEIGH_FIRST, _WEIGH_IN_NEED = Share(0.5, 1_500_000), Share(0.5, 5_000_000)
_WEIGH_LAST = Share(0.5, 10_000_000)
# An estimate is good enough if its interval's ends are within this ratio.
_CLOSE_ENOUGH = Fraction(6, 5)


def census(problem: Problem, budget: Budget, with_uses: bool) -> Census:
    """Exact if the budget allows, or else an estimate. Without `with_uses`, uses may be empty."""
    if problem.obstacle:
        return Census(0, [0] * len(problem.ships))
    counting = _Counting(problem, budget, with_uses)
    try:
        return counting.run()
    except Undecided:
        if counting.estimate is None:
            raise
        return counting.estimate


class _Counting:
    """Whatever may run until the time-out comes after an estimate to fall back on."""

    def __init__(self, problem: Problem, budget: Budget, with_uses: bool) -> None:
        self._problem, self._budget, self._with_uses = problem, budget, with_uses
        self.estimate: Census | None = None
        # The engine that made it, if that can go on to make it better.
        self._weigher: Engine | None = None

    def run(self) -> Census:
        from fleetrules.search.counting import listed

        problem, budget = self._problem, self._budget
        if (needed := problem.compiled.footprint.whole) > budget.memory:
            skip(Question.COUNT, "sweep", "only rejection fits in the memory budget")
            self._estimate(self._start("rejection"), _ESTIMATE_BY_DRAWS)
            insist(needed, budget)
        if problem.is_puzzle_like and (exact := self._count(self._start("clauses"), _COUNT_PUZZLE)):
            return exact
        if exact := self._sweep_and_estimate():
            return exact
        if self.estimate and not self._can_list(self.estimate.total):
            skip(Question.LIST, LIST_DENSE.engine, "there are too many layouts")
            return self.estimate
        return listed(problem, every(problem, budget))

    def _can_list(self, total: int) -> bool:
        steps = _COUNT_BY_LISTING.of(self._budget)
        # The first test spares a large board the engine's tables, and floats a huge number.
        return total <= steps and self._start(LIST_DENSE.engine).forecast(total) <= steps

    def _sweep_and_estimate(self) -> Census | None:
        problem, budget = self._problem, self._budget
        sweep = self._start("pair_sweep" if problem.pairs else "sweep")
        is_large, helps = len(problem.ships) > MANY_PLACEMENTS, False
        if is_large:
            skip(Question.COUNT, sweep.name, "with so many placements, an estimate comes first")
        else:
            share, for_tests = _COUNT_FIRST, 0.0
            if sweep.uncarried:
                share, for_tests = _COUNT_AS_A_HELP, _COUNT_FIRST.of(budget)
            if exact := self._count(sweep, share, for_tests):
                return exact
            # What a finished sweep draws has only the tests left to pass.
            helps = sweep.forecast() == 0 and bool(sweep.uncarried)
        self._estimate(sweep if helps else self._start("rejection"), _ESTIMATE_BY_DRAWS)
        if not self._is_close():
            self._weigh()
        may_be_few = not self.estimate or self.estimate.total <= _FEW_LAYOUTS
        if is_vast(problem) and self._weigher:
            skip(Question.COUNT, sweep.name, "the board is too wide for so many ships")
            return None
        if may_be_few or not sweep.uncarried:
            share = _COUNT_FEW if sweep.uncarried else _COUNT_LAST
            if exact := self._count(sweep, share, for_tests=math.inf):
                return exact
        if self._weigher:
            self._resume(self._weigher, _WEIGH_LAST)
        return None

    def _weigh(self) -> None:
        no_sweep_follows = is_vast(self._problem)
        for name in _WEIGHERS:
            engine = self._start(name)
            self._estimate(engine, _WEIGH_LAST if no_sweep_follows else _WEIGH_FIRST)
            if not self.estimate:
                self._resume(engine, _WEIGH_IN_NEED)
            if self._is_close() or (self.estimate and no_sweep_follows):
                return

    def _is_close(self) -> bool:
        return self.estimate is not None and _spread(self.estimate) <= _CLOSE_ENOUGH

    def _start(self, name: str) -> Engine:
        engine = started(name, self._problem, self._budget)
        engine.wants_uses = self._with_uses
        return engine

    def _count(self, engine: Engine, share: Share, for_tests: float = 0) -> Census | None:
        self._budget.check()
        with Attempt(Question.COUNT, engine, share.of(self._budget), for_tests):
            return engine.count(self._with_uses)
        return None

    def _estimate(self, engine: Engine, share: Share, less: float = 0) -> None:
        self._budget.check()
        with Attempt(Question.ESTIMATE, engine, share.of(self._budget) - less):
            found = engine.estimate()
            if (
                not self.estimate
                or engine is self._weigher
                or _spread(found) < _spread(self.estimate)
            ):
                self.estimate = found
                self._weigher = engine if engine.name in _WEIGHERS else None

    def _resume(self, engine: Engine, share: Share) -> None:
        if engine.forecast() and engine.spent < share.of(self._budget):
            self._estimate(engine, share, less=engine.spent)


def _spread(estimate: Census) -> Fraction:
    """The ratio of its interval's ends."""
    return Fraction((estimate.high or 0) + 1, (estimate.low or 0) + 1)
