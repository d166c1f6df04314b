"""Exactly uniform layouts, by whichever method promises to finish first.

Rejection and the sweep race, each judged by what it has shown so far. Costs are counted in work
done, never read from a clock, so a seed always gives the same layouts. The choice of method
depends on how many draws were kept and never on which, so it cannot bias them.
"""

import contextlib
import math
from collections.abc import Iterator
from itertools import islice

import numpy as np

from fleetrules.budget import Budget, Exhausted
from fleetrules.compile.conditions import Test
from fleetrules.compile.problem import Problem
from fleetrules.errors import Undecided
from fleetrules.search import portfolio
from fleetrules.search.arrays import Array, Tables, below
from fleetrules.search.frontier import Frontier
from fleetrules.search.rejection import Rejection

# Rough costs in nanoseconds. Only their ratios matter.
_DRAW, _EDGE, _CELL, _STEP, _TEST, _PACKING = 14, 45, 150_000, 20, 20_000, 15_000
_LOOKUP, _PAIR = 1_000, 500
_FIRST_LISTING = 1_500_000_000
_BATCH = 1 << 17
_POOL = 30_000


class Sampler:
    """Raises Exhausted once the costs pass `effort`."""

    def __init__(
        self,
        problem: Problem,
        count: int,
        seed: int | None,
        unique: bool,
        budget: Budget,
        effort: float = math.inf,
    ) -> None:
        self._problem, self._budget = problem, budget
        self.tables = Tables(problem, budget)
        self._rng = np.random.default_rng(seed)
        self._count = self._wanted = count
        self._seen: set[bytes] | None = set() if unique else None
        self._spent = 0.0
        self._effort = effort
        # A listing takes a second engine's memory, and there is no telling its cost beforehand.
        may_list = effort == math.inf and problem.compiled.footprint.whole <= budget.memory
        self._next_listing = _FIRST_LISTING if may_list else math.inf

    def batches(self) -> Iterator[Array]:
        if self._problem.obstacle:
            raise portfolio.no_layout(self._problem)
        source = self._race()
        try:
            while self._wanted:
                batch = self._fresh(next(source))[: self._wanted]
                self._wanted -= len(batch)
                if len(batch):
                    self._budget.report(1 - self._wanted / self._count)
                    yield batch
                if self._wanted:
                    self._budget.check()
        except Undecided as error:
            if self._wanted < self._count or self._effort < math.inf:
                raise
            raise Undecided(
                f"no uniform method finished: {error}; `--any` (in the library, `uniform=False`) "
                "gives valid layouts that are not uniform"
            ) from None

    def _charge(self, cost: float) -> None:
        self._effort -= cost
        if self._effort < 0:
            raise Exhausted("no uniform method finished within its steps")

    def _passing(self, batch: Array, tests: list[Test]) -> Array:
        """The layouts that pass the tests, of which one may look at every pair of ships."""
        self._charge(len(batch) * len(tests) * self.tables.slots**2 * _PAIR)
        return batch[self.tables.tested(batch, tests, self._budget)]

    def _fresh(self, batch: Array) -> Array:
        if self._seen is None:
            return batch
        rows: list[int] = []
        for row, choice in enumerate(np.sort(batch, axis=1)):
            if len(rows) < self._wanted and (key := choice.tobytes()) not in self._seen:
                self._seen.add(key)
                rows.append(row)
        return batch[rows]

    def _race(self) -> Iterator[Array]:
        problem, tables, budget = self._problem, self.tables, self._budget
        rejection = Rejection(tables)
        tests = [condition.holds for condition in problem.tested]
        frontier: Frontier | None = None
        sweeping, trials, drawing = True, 64, 0.0
        cells = len(tables.topology.cells)
        while True:
            kept = self._count - self._wanted
            by_rejection = drawing * self._wanted / (kept + 1)
            by_sweep = float(self._wanted * cells * _STEP)
            if frontier:
                by_sweep += frontier.edges_ahead * _EDGE + _CELL * (cells - frontier.position)
            else:
                by_sweep += len(problem.ships) * _PACKING + cells * _CELL
            if sweeping and by_sweep < by_rejection:
                frontier = frontier or Frontier(problem, budget, keep=True)
                try:
                    frontier.advance()
                    self._spent += frontier.edges * _EDGE / 8
                except Exhausted:
                    frontier, sweeping = None, False
                self._charge(frontier.edges * _EDGE if frontier else 0)
                if frontier and frontier.done:
                    yield from self._walk(frontier)
            else:
                work = rejection.work
                batch = rejection.attempt(self._rng, trials)
                cost = (rejection.work - work) * _DRAW * (1 + rejection.words) / 3
                cost += _CELL + len(batch) * (
                    _TEST if tests else _LOOKUP * (self._seen is not None)
                )
                drawing += cost
                self._spent += cost
                self._charge(cost)
                if cost < 20_000_000:
                    trials = min(trials * 4, max(256, _BATCH // rejection.words))
                yield self._passing(batch, tests)
            yield from self._listing()

    def _walk(self, frontier: Frontier) -> Iterator[Array]:
        total, tables, tests = frontier.total, self.tables, frontier.residual
        if not total:
            raise portfolio.no_layout(self._problem)
        exhausting = self._seen is not None and total <= 2 * self._count
        if exhausting or (tests and total <= _POOL):
            batch = frontier.unrank(np.arange(total, dtype=np.uint64))
            yield from self._pool(self._passing(batch, tests))
        # Where layers must be made again, one long walk beats many short ones.
        longest = _BATCH if frontier.is_whole else 8 * _BATCH
        # It may take a quarter of the memory: a row of the batch, and a few ranks, for each layout.
        longest = min(longest, 1 + self._budget.memory // 4 // (4 * tables.slots + 80))
        size = self._wanted
        while True:
            size = min(size, longest)
            batch = frontier.unrank(below(self._rng, total, size))
            for start in range(0, size, 2_000 if tests else size):
                part = batch[start : start + 2_000] if tests else batch
                self._spent += len(part) * (_TEST if tests else _STEP * frontier.length)
                yield self._passing(part, tests)
                yield from self._listing()
            size = size * 8 if tests or self._seen else self._wanted

    def _listing(self) -> Iterator[Array]:
        """Where draws are hardly ever kept, the layouts may be few enough to list, or none."""
        if self._spent < self._next_listing:
            return
        rounds = int(self._next_listing // _FIRST_LISTING)
        self._next_listing *= 4
        kept = self._count - self._wanted
        if self._seen is None and (kept > 1_000 * rounds or kept > self._wanted):
            return
        most = 10_000 * rounds
        with contextlib.suppress(Exhausted):
            found = portfolio.by_clauses(self._problem, self._budget, most)
            choices = list(islice(found, most + 1))
            if len(choices) <= most:
                # In an order of our own: the solver's may change with its release.
                yield from self._pool(self.tables.batch(sorted(map(sorted, choices))))

    def _pool(self, pool: Array) -> Iterator[Array]:
        """Draw from a list of all the layouts. It never returns."""
        if not len(pool):
            raise portfolio.no_layout(self._problem)
        if self._seen is not None:
            yield self._rng.permutation(pool)
            raise portfolio.too_few(len(pool), self._count)
        while True:
            yield pool[self._rng.integers(len(pool), size=min(self._wanted, _BATCH))]
