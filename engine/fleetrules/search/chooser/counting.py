"""The schedule for counts and heat maps: exact if the budget allows, or else estimated.

Whatever may run until the time-out comes after an estimate, so that there is one to fall back on.
"""

from fractions import Fraction

from fleetrules.budget import Budget
from fleetrules.compile.footprint import require_memory
from fleetrules.compile.problem import Problem
from fleetrules.errors import Undecided
from fleetrules.search.chooser.engines import beam, chains, clauses, pair_sweep, rejection
from fleetrules.search.chooser.finding import every
from fleetrules.search.chooser.schedule import MANY_PLACEMENTS, Search, Share, Stage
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


def _is_rough(search: Search) -> bool:
    """Whether there is no estimate yet, or one that is not good enough."""
    return search.estimate is None or _spread(search.estimate) > _CLOSE_ENOUGH


def _is_for_the_beam(search: Search) -> bool:
    return not search.estimate if search.is_vast else _is_rough(search)


def _chains_may_go_on(search: Search) -> bool:
    return search.estimator is chains and not search.is_vast


# Draws give 1% within this on a roomy board, and on a crowded one more would hardly help.
_BY_DRAWS = Stage("estimate", rejection, Share(0.3, 2_000_000), 0)
COUNT: tuple[Stage[Counts], ...] = (
    # So many tallies would swamp the sweep, but the solver lists a puzzle's few layouts in seconds.
    Stage("count", clauses, Share(0.2, 5_000_000), 0, _is_puzzle),
    # With no estimate to fall back on, the sweep gets what even a busy machine finishes in time.
    Stage("count", pair_sweep, Share(0.2), 0, _sweep_comes_first),
    # If it must test the layouts that it finds, only a small sweep is of use.
    Stage("count", pair_sweep, Share(0.2, 1_800_000), Share(0.2), _sweep_needs_tests),
    _BY_DRAWS,
    # The chains' first turn is short, so that the sweep keeps nine tenths of the default time-out.
    # It goes on while there is no estimate, and on a vast board, where no sweep is to come.
    Stage("estimate", chains, Share(0.5, 1_500_000), 0, lambda s: not s.is_vast and _is_rough(s)),
    Stage("estimate", chains, Share(0.2, 3_500_000), 0, lambda s: not (s.is_vast or s.estimate)),
    Stage("estimate", chains, Share(0.5, 10_000_000), 0, lambda s: s.is_vast and _is_rough(s)),
    # Under a puzzle's totals, the beam often does better than the chains.
    Stage("estimate", beam, Share(0.3, 7_000_000), 0, _is_for_the_beam),
    # With an estimate in hand the sweep gets more than the time-out, in case the machine is fast.
    Stage("count", pair_sweep, Share(1.5), 0, _sweep_carries_all),
    Stage("estimate", chains, Share(0.3, 8_500_000), 0, _chains_may_go_on),
)


def census(problem: Problem, budget: Budget, with_uses: bool) -> Census:
    """Exact if the budget allows, or else an estimate. Without `with_uses`, uses may be empty."""
    if problem.obstacle:
        return Census(0, [0] * len(problem.ships))
    search = Search(problem, budget)
    try:
        return _census(search, with_uses)
    except Undecided:
        if search.estimate is None:
            raise
        return search.estimate


def _census(search: Search, with_uses: bool) -> Census:
    problem, budget = search.problem, search.budget
    for attempt in search.attempts(COUNT if search.fits_all_engines else [_BY_DRAWS]):
        with attempt as engine:
            found, best = engine.count(with_uses), search.estimate
            if found.low is None:
                return found
            # An engine's later estimate includes the work of its earlier one.
            is_update = attempt.stage.engine is search.estimator
            if best is None or is_update or _spread(found) < _spread(best):
                search.estimate, search.estimator = found, attempt.stage.engine
    require_memory(problem.compiled.footprint.whole, budget)
    if search.estimate and search.estimate.total > _LISTING.of(budget) / _STEPS_A_LISTED_LAYOUT:
        return search.estimate
    return census_of(problem, every(problem, budget))


def _spread(estimate: Census) -> Fraction:
    """The ratio of its interval's ends."""
    return Fraction((estimate.high or 0) + 1, (estimate.low or 0) + 1)
