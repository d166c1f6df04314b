"""The Markov chains as an engine, which gives estimates and layouts that are close to uniform."""

import contextlib
import math
from collections import deque
from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property
from itertools import islice

import numpy as np

from fleetrules.budget import Budget, Exhausted
from fleetrules.compile.conditions import Test
from fleetrules.compile.problem import Choice, Problem
from fleetrules.errors import Undecided
from fleetrules.search.arrays import Array
from fleetrules.search.chains.growth import FIRST_TRIES, ISLANDS, Grown, grow
from fleetrules.search.chains.house_rules import carries_pairs
from fleetrules.search.chains.mixing import COPIES, GROUPS, NO_TRACE, Traces
from fleetrules.search.chains.moves import HARD, Chains
from fleetrules.search.engine import ROUND, Census, Engine, LazyTables
from fleetrules.search.estimates import Weighted, mean_of
from fleetrules.search.orders import Order

# Chains in an island: to find starts, and for an estimate.
_ISLAND_FOR_STARTS, _ISLAND = 16, 64
# Islands are half the size where a growth would take more steps than this.
_LONG_GROWTH = 1_000_000
# An estimate stops early once its interval's ends are within this ratio.
_PRECISE = Fraction(102, 100)
# After each growth, a heat map gets so many more layouts from each chain, a sweep apart.
_SWEEPS_FOR_USES = 8
# If fewer layouts than this pass the tests, it is cheaper to test each move than to draw in vain.
_PASSING_SHARE = 1 / 16
# The sweeps between two looks at the trace grow by this factor.
_LOOKS_APART = 1.4
# The chains are stuck if, after so many sweeps, the trace has kept this share over so many looks.
_SWEEPS_TO_BE_STUCK, _STUCK_SHARE, _STUCK_LOOKS = 100, 0.9, 5

# So many starts are always worth asking the solvers for.
_FEW_SPARES = 4
# So many more chains than should be needed make a second round unlikely.
_SPARE = 1.1


def _valid_layouts(chains: Chains) -> tuple[Array, Array]:
    columns = chains.valid()
    return columns, chains.batch(chains.chosen[:, columns])


class MarkovChains(Engine):
    """Grows chains from an empty board (growth.py), and then lets them move (moves.py).

    The growths' weights estimate the count. For a sample, the chains move until they show no trace
    of their starts (mixing.py).
    """

    name = "chains"

    def __init__(self, problem: Problem, budget: Budget, tables: LazyTables) -> None:
        super().__init__(problem, budget, tables)
        self._runs: list[Weighted] = []
        self._growths, self._growing = 0, 0.0
        self._first_growth: Grown | None = None
        self._has_tried_growth = False

    @cached_property
    def uncarried(self) -> list[Test]:
        problem = self.problem
        tested = problem.generals if carries_pairs(problem, self.budget.memory) else problem.tested
        return [condition.holds for condition in tested]

    @cached_property
    def _chains(self) -> Chains:
        return Chains(self, np.random.default_rng(0))

    def _steps_a_growth(self) -> float:
        if self._growths:
            return self._growing / self._growths
        return self._chains.filling_steps(ISLANDS * self._island, FIRST_TRIES)

    @cached_property
    def _island(self) -> int:
        full = self._chains.filling_steps(ISLANDS * _ISLAND, FIRST_TRIES)
        return _ISLAND if full <= _LONG_GROWTH else _ISLAND // 2

    def count(self, with_uses: bool) -> Census:
        with contextlib.suppress(Undecided):
            while self.left > self._steps_a_growth() and not self._is_precise():
                before = self.spent
                # Even a fleet with no ship to place must use up its steps.
                self.spend(ROUND)
                self._runs += self._islands(grow(self._chains, self._island), with_uses)
                self._growths += 1
                self._growing += self.spent - before
        return mean_of(self._runs, self.tables if with_uses else None)

    def _is_precise(self) -> bool:
        with contextlib.suppress(Exhausted):
            mean = mean_of(self._runs, None)
            return (mean.high or 0) <= (mean.low or 0) * _PRECISE
        return False

    def _islands(self, grown: Grown, with_uses: bool) -> list[Weighted]:
        """The valid layouts of each island, which is an independent run."""
        chains, log_weights = grown
        found = [_valid_layouts(chains)]
        # Should the steps or the time run out here, the growth is not lost.
        with contextlib.suppress(Undecided):
            for _ in range(_SWEEPS_FOR_USES if with_uses else 0):
                chains.sweep()
                found.append(_valid_layouts(chains))
        columns, batch = map(np.concatenate, zip(*found, strict=True))
        each = log_weights.ravel()[columns] - math.log(len(found))
        islands = np.where(each > -math.inf, columns // log_weights.shape[1], -1)
        return [Weighted(batch[islands == n], each[islands == n]) for n in range(ISLANDS)]

    def log_total(self, rng: np.random.Generator) -> float:
        """The logarithm of the number of layouts, the tests left aside, to within about 1."""
        chains, log_weights = self._grown(rng)
        each = log_weights.ravel()[chains.misses == 0]
        return float(np.logaddexp.reduce(each, initial=-math.inf)) - math.log(ISLANDS)

    def _grown(self, rng: np.random.Generator) -> Grown:
        """One growth serves both the rough count and the starts. It is not tried twice."""
        if not self._has_tried_growth:
            self._has_tried_growth, self._chains.rng = True, rng
            self._first_growth = grow(self._chains, _ISLAND_FOR_STARTS)
        if self._first_growth is None:
            raise Exhausted("no chains could be grown")
        return self._first_growth

    def mix(self, order: Order, spares: Iterator[Choice]) -> Iterator[Array]:
        """Batches of layouts without end. It may take some `spares` to start its chains from.

        The allowance is for the first batch.
        """
        chains, pool = self._started(order, spares)
        sweeps = self._sweeps_to_forget(chains)
        self.allow(math.inf)
        # The trace is that between two chains, each so many sweeps from their start. So it takes
        # twice as many for one chain to leave as little, and the first half is done.
        rest, columns = sweeps, chains.valid()
        while True:
            needed = min(order.wanted, chains.widest) * _SPARE * chains.count / (len(columns) + 1)
            if (count := min(int(needed), chains.widest)) > chains.count:
                # The pool is near uniform already, even over small parts that no move reaches.
                chains, rest = (
                    chains.holding(pool).picking(np.arange(count) % len(pool)),
                    2 * sweeps,
                )
            for _ in range(rest):
                chains.sweep()
            rest, columns = 2 * sweeps, chains.valid()
            yield chains.batch(chains.chosen[:, order.rng.permutation(columns)])

    def _started(self, order: Order, spares: Iterator[Choice]) -> tuple[Chains, list[Choice]]:
        """Groups of copies of a start: one from each island, or a spare where it has none.

        With them comes a pool of all the valid layouts at hand.
        """
        like, rng = self._chains, order.rng
        starts: dict[int, Choice] = {}
        pool: list[Choice] = []
        like.rng = rng
        like.firmness, like.is_strict = HARD, bool(self.uncarried)
        with contextlib.suppress(Exhausted):
            like, log_weights = self._grown(rng)
            valid = rng.permutation(like.valid())
            like.is_strict = len(valid) < _PASSING_SHARE * (like.misses == 0).sum()
            valid = valid[log_weights.ravel()[valid] > -math.inf]
            pool = like.batch(like.chosen[:, valid]).tolist()
            starts = dict(zip((valid // log_weights.shape[1]).tolist(), pool, strict=True))
        # A growth that died is no loss, but one that ran out of steps is the end.
        self.spend(0)
        if (missing := GROUPS - len(starts)) > max(order.wanted, _FEW_SPARES):
            raise Exhausted("the solvers would make more layouts for its starts than are wanted")
        taken = list(islice(spares, missing))
        chains = like.holding([*starts.values(), *taken])
        chains = chains.picking(np.arange(GROUPS * COPIES) // COPIES)
        chains.tune()
        return chains, pool + taken

    def _sweeps_to_forget(self, chains: Chains) -> int:
        traces, sweeps = Traces(self.problem), 0
        latest: deque[float] = deque(maxlen=_STUCK_LOOKS)
        while not latest or latest[-1] > NO_TRACE:
            if sweeps >= _SWEEPS_TO_BE_STUCK and latest[-1] > _STUCK_SHARE * latest[0]:
                raise Exhausted("chains from different starts never came to agree")
            for _ in range(more := 1 + int(sweeps * (_LOOKS_APART - 1))):
                chains.sweep()
            sweeps += more
            latest.append(traces.largest(chains))
        return sweeps
