"""The schedule for counts and heat maps: exact if the budget allows, or else estimated.

Whatever may run until the time-out comes after an estimate, so that there is one to fall back on.
"""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

from fleetrules.budget import Budget
from fleetrules.compile.footprint import require_memory
from fleetrules.compile.problem import Problem
from fleetrules.errors import Undecided
from fleetrules.search.chooser.engines import (
    backtracking,
    beam,
    chains,
    clauses,
    pair_sweep,
    rejection,
)
from fleetrules.search.chooser.finding import every
from fleetrules.search.chooser.schedule import MANY_PLACEMENTS, Search, Share, Stage, instead
from fleetrules.search.engine import Census, census_of
from fleetrules.search.questions import Counts

# An estimate is good enough if its interval's ends are within this ratio.
_CLOSE_ENOUGH = Fraction(6, 5)
# Listing is left to run until the time-out, if at its best speed it needs no more than this.
_LISTING, _STEPS_A_LISTED_LAYOUT = Share(1, 600_000_000), 2.5


def _is_puzzle(search: Search) -> bool:
    return search.problem.is_puzzle_like


def _sweep_carries_all(search: Search) -> bool:
    return not search.is_vast and not search.engine(pair_sweep).uncarried


def _sweep_comes_first(search: Search) -> bool:
    return len(search.problem.ships) <= MANY_PLACEMENTS and _sweep_carries_all(search)


def _sweep_needs_tests(search: Search) -> bool:
    return len(search.problem.ships) <= MANY_PLACEMENTS and not _sweep_carries_all(search)


@dataclass
class _Best:
    """The best estimate of the count so far, and the function that starts its engine."""

    estimate: Census | None = None
    engine: object = None

    @property
    def is_rough(self) -> bool:
        """Whether there is no estimate yet, or one that is not good enough."""
        return self.estimate is None or _spread(self.estimate) > _CLOSE_ENOUGH

    def consider(self, estimate: Census, engine: object) -> None:
        # An engine's later estimate includes the work of its earlier one.
        is_update = engine is self.engine
        if self.estimate is None or is_update or _spread(estimate) < _spread(self.estimate):
            self.estimate, self.engine = estimate, engine


# Draws give 1% within this on a roomy board, and on a crowded one more would hardly help.
_BY_DRAWS = Stage("estimate", rejection, Share(0.3, 2_000_000), 0)


def _schedule(best: _Best) -> tuple[Stage[Counts], ...]:
    """The stages of a count. Some are tried only if the best estimate by then calls for it."""

    def estimating(
        engine: Callable[..., Counts], steps: Share, when: Callable[[Search], object]
    ) -> Stage[Counts]:
        return Stage("estimate", engine, steps, 0, when)

    def is_for_the_beam(search: Search) -> bool:
        return not best.estimate if search.is_vast else best.is_rough

    return (
        # So many tallies would swamp the sweep, but the solver soon lists a puzzle's few layouts.
        Stage("count", clauses, Share(0.2, 5_000_000), 0, _is_puzzle),
        Stage("count", backtracking, Share(0.2, 5_000_000), 0, instead),
        # With no estimate to fall back on, the sweep gets what even a busy machine ends in time.
        Stage("count", pair_sweep, Share(0.2), 0, _sweep_comes_first),
        # If it must test the layouts that it finds, only a small sweep is of use.
        Stage("count", pair_sweep, Share(0.2, 1_800_000), Share(0.2), _sweep_needs_tests),
        _BY_DRAWS,
        # The chains' first turn is short, so that the sweep keeps nine tenths of the default
        # time-out. It goes on while there is no estimate, and on a vast board, which has no sweep.
        estimating(chains, Share(0.5, 1_500_000), lambda s: not s.is_vast and best.is_rough),
        estimating(chains, Share(0.2, 3_500_000), lambda s: not (s.is_vast or best.estimate)),
        estimating(chains, Share(0.5, 10_000_000), lambda s: s.is_vast and best.is_rough),
        # Under a puzzle's totals, the beam often does better than the chains.
        estimating(beam, Share(0.3, 7_000_000), is_for_the_beam),
        # With an estimate in hand the sweep gets more than the time-out, for a fast machine.
        Stage("count", pair_sweep, Share(1.5), 0, _sweep_carries_all),
        estimating(
            chains, Share(0.3, 8_500_000), lambda s: best.engine is chains and not s.is_vast
        ),
    )


def census(problem: Problem, budget: Budget, with_uses: bool) -> Census:
    """Exact if the budget allows, or else an estimate. Without `with_uses`, uses may be empty."""
    if problem.obstacle:
        return Census(0, [0] * len(problem.ships))
    best = _Best()
    try:
        return _census(Search(problem, budget), best, with_uses)
    except Undecided:
        if best.estimate is None:
            raise
        return best.estimate


def _census(search: Search, best: _Best, with_uses: bool) -> Census:
    problem, budget = search.problem, search.budget
    for attempt in search.attempts(_schedule(best) if search.fits_all_engines else [_BY_DRAWS]):
        with attempt as engine:
            found = engine.count(with_uses)
            if found.low is None:
                return found
            best.consider(found, attempt.stage.engine)
    require_memory(problem.compiled.footprint.whole, budget)
    if best.estimate and best.estimate.total > _LISTING.of(budget) / _STEPS_A_LISTED_LAYOUT:
        return best.estimate
    return census_of(problem, every(problem, budget))


def _spread(estimate: Census) -> Fraction:
    """The ratio of its interval's ends."""
    return Fraction((estimate.high or 0) + 1, (estimate.low or 0) + 1)
