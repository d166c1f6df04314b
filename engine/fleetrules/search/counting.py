"""Counts and heat maps: exact by the sweep or by listing, or else an estimate that says so."""

import contextlib
import math
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial
from itertools import islice
from typing import NamedTuple

import numpy as np

from fleetrules.budget import Budget, Exhausted
from fleetrules.compile.conditions import Test
from fleetrules.compile.footprint import insist
from fleetrules.compile.problem import Choice, Problem
from fleetrules.errors import Undecided
from fleetrules.search import portfolio
from fleetrules.search.arrays import Array, Tables, below
from fleetrules.search.attempts import attempt
from fleetrules.search.beam import Beam, Weighted
from fleetrules.search.conflicts import Conflicts
from fleetrules.search.frontier import Frontier
from fleetrules.search.intervals import wilson
from fleetrules.search.rejection import Rejection
from fleetrules.search.states import Packing

_ENOUGH_HITS, _FEWEST_HITS = 40_000, 50
_LISTED_PER_SECOND = 400_000
_MANY_PLACEMENTS = 20_000
_BEAM_RUNS = 40
# Student's t at 97.5%, for the fewest runs that an estimate may rest on.
_FEWEST_RUNS, _T = 12, 2.201


class Census(NamedTuple):
    """`low` and `high` are None when it is exact. `uses` are the layouts with each placement."""

    total: int
    uses: list[int]
    low: int | None = None
    high: int | None = None


def census(problem: Problem, budget: Budget, with_uses: bool) -> Census:
    """Without `with_uses`, the uses may be left empty."""
    if problem.obstacle:
        return Census(0, [0] * len(problem.ships))
    tables = Tables(problem, budget)
    if (needed := problem.compiled.footprint.whole) > budget.memory:
        # Only rejection fits.
        if estimate := _by_rejection(tables, np.random.default_rng(0), budget):
            return estimate
        insist(needed, budget)
    if problem.is_puzzle_like:
        # So many tallies would swamp the sweep.
        with contextlib.suppress(Undecided):
            return _listed(
                tables, portfolio.by_clauses(problem, budget.share(0.3, 10), 100_000), 50_000
            )
    # On a large board, even laying the sweep out may take all of the time.
    estimate = _estimated(tables, None, budget) if len(problem.ships) > _MANY_PLACEMENTS else None
    helpful: Frontier | None = None
    with contextlib.suppress(Undecided), attempt("count", "sweep"):
        frontier = _swept(problem, budget, with_uses)
        total = frontier.total
        if not frontier.residual or not total:
            return Census(total, frontier.uses() if with_uses else [])
        helpful = frontier
        if total <= 50_000:
            batch = frontier.unrank(np.arange(total, dtype=np.uint64))
            batch = batch[tables.tested(batch, frontier.residual, budget.share(0.7))]
            return Census(len(batch), tables.uses(batch).tolist())
    estimate = estimate or _estimated(tables, helpful, budget)
    if estimate is None:
        return _listed(tables, portfolio.every(problem, budget))
    if estimate.total <= _LISTED_PER_SECOND * min(budget.left, 600):
        with contextlib.suppress(Undecided):
            return _listed(tables, portfolio.every(problem, budget.share(0.95)))
    return estimate


def _swept(problem: Problem, budget: Budget, with_uses: bool) -> Frontier:
    # Enough time is kept back for an estimate.
    share = budget.share(0.9 if budget.left > 5 else 0.7)
    packing = Packing(problem, share)
    if packing.residual:
        # Rules that it cannot carry make the sweep only a help, so it gets little time.
        frontier = Frontier(problem, budget, keep=True, packing=packing)
        frontier.run(min(40e6, budget.left * 4e6), by_clock=True)
    else:
        frontier = Frontier(problem, share, keep=with_uses, packing=packing)
        frontier.run(by_clock=True)
    return frontier


def _listed(tables: Tables, layouts: Iterator[Choice], most: float = math.inf) -> Census:
    count, uses = 0, np.zeros(len(tables.problem.ships), np.int64)
    while choices := list(islice(layouts, 5_000)):
        count += len(choices)
        uses += tables.uses(tables.batch(choices))
        if count > most:
            raise Exhausted("there are too many layouts to list")
    return Census(count, uses.tolist())


def _estimated(tables: Tables, frontier: Frontier | None, budget: Budget) -> Census | None:
    rng = np.random.default_rng(0)
    estimate = (
        _by_ranks(tables, frontier, rng, budget) if frontier else _by_rejection(tables, rng, budget)
    )
    if estimate is None or 6 * (estimate.low or 0) < 5 * (estimate.high or 0):
        estimate = _by_beam(tables, rng, budget.share(0.5, 10)) or estimate
    return estimate


def _by_ranks(
    tables: Tables, frontier: Frontier, rng: np.random.Generator, budget: Budget
) -> Census | None:
    total = frontier.total

    def draw(trials: int) -> Array:
        return frontier.unrank(below(rng, total, trials))

    return _by_sampling(tables, draw, Fraction(total), frontier.residual, 20_000, budget)


def _by_rejection(tables: Tables, rng: np.random.Generator, budget: Budget) -> Census | None:
    rejection, tests = Rejection(tables), [c.holds for c in tables.problem.tested]
    draw, largest = partial(rejection.attempt, rng), max(256, (1 << 17) // rejection.words)
    return _by_sampling(tables, draw, Fraction(rejection.draws), tests, largest, budget)


def _by_sampling(
    tables: Tables,
    draw: Callable[[int], Array],
    draws: Fraction,
    tests: list[Test],
    largest: int,
    budget: Budget,
) -> Census | None:
    """The share of uniform draws that are valid, with its Wilson interval."""
    hits, trials, size, budget = 0, 0, 256, budget.share(0.5, 2)
    uses = np.zeros(len(tables.problem.ships), np.int64)
    with contextlib.suppress(Undecided):
        while hits < _ENOUGH_HITS and not (trials > 2_000 * largest and hits < _FEWEST_HITS):
            budget.check()
            batch = draw(size)
            slow = tests and len(batch) > 1_000
            batch = batch[tables.tested(batch, tests, budget)]
            hits, trials, uses = hits + len(batch), trials + size, uses + tables.uses(batch)
            size = size if slow else min(size * 2, largest)
    if hits < _FEWEST_HITS:
        return None
    each = draws / trials
    low, high = (draws * Fraction(share) for share in wilson(hits, trials))
    scaled = [round(each * count) for count in uses.tolist()]
    return Census(round(each * hits), scaled, math.floor(low), math.ceil(high))


def _by_beam(tables: Tables, rng: np.random.Generator, budget: Budget) -> Census | None:
    """The mean of independent unbiased estimates, if they agree well enough to bound it."""
    runs: list[Weighted] = []
    with contextlib.suppress(Undecided):
        budget.check()
        beam = Beam(tables, Conflicts(tables.problem, budget))
        while len(runs) < _BEAM_RUNS:
            runs.append(beam.run(rng, 1_000, budget))
    found = [run for run in runs if len(run.batch)]
    if len(found) < _FEWEST_RUNS:
        return None
    top = max(run.log_weights.max() for run in found)
    totals = np.array([np.exp(run.log_weights - top).sum() for run in runs])
    mean, spread = totals.mean(), _T * totals.std(ddof=1) / math.sqrt(len(runs))
    if spread > mean / 2:
        return None
    uses = np.sum([tables.uses(run.batch, np.exp(run.log_weights - top)) for run in found], axis=0)
    twos = int(top / math.log(2))
    scale = Fraction(math.exp(top - twos * math.log(2))) * Fraction(2) ** twos
    low, count, high = (scale * Fraction(mean + side * spread) for side in (-1, 0, 1))
    scaled = [round(scale * Fraction(used) / len(runs)) for used in uses.tolist()]
    return Census(round(count), scaled, math.floor(low), math.ceil(high))
