"""Weighted layouts, for where neither the sweep nor rejection gets through.

Partial layouts grow a ship at a time. Each branches on its first unmet need: a cell that must be
covered, a tally to reach, or a kind to complete. While the branches are few, all are kept and
the result is exact. Past the width, a sample is kept and its weights are raised to stand for the
rest, so that the weights always add up to the number of layouts in expectation.

Under count ranges, each choice of fleet gets an equal part of the sample. Half-way, a large fleet
weighs far less than a small one, and would be lost although it has far more layouts in the end.
"""

import contextlib
import math
from collections.abc import Callable
from functools import cached_property
from itertools import product
from typing import NamedTuple

import numpy as np

from fleetrules.budget import Budget, Exhausted
from fleetrules.compile.conditions import Test
from fleetrules.compile.problem import ABSENT, Problem
from fleetrules.errors import Undecided
from fleetrules.geometry.masks import bits
from fleetrules.search.arrays import Array, Tables
from fleetrules.search.bitsets import members
from fleetrules.search.conflicts import Conflicts
from fleetrules.search.counting import Weighted, mean_of
from fleetrules.search.engine import ROUND, TEST, Census, Engine, Question

# For a byte, the position of its first, second… set bit.
_NTH_BIT = np.array([[*bits(byte), *[0] * 8][:8] for byte in range(256)])
_UNBOUNDED = 1 << 40
# The bytes of one layer's sets of free placements. On a large board this narrows the beam.
_LAYER_BYTES = 1 << 22
# Steps to grow a partial layout by a ship, and more for each byte of its set and for each need.
_GROWING, _BYTE, _NEED = 0.3, 0.006, 0.02
# An estimate is the mean of so many runs of this width, which on 10×10 take a second.
_RUNS, _WIDTH = 40, 1_000


def _price(problem: Problem) -> float:
    needs = problem.required.bit_count() + len(problem.tallies) + len(problem.counts)
    return _GROWING + len(problem.ships) / 8 * _BYTE + needs * _NEED


def run_steps(problem: Problem, width: int) -> float:
    """The most that a run takes, but for rules on pairs and tests."""
    return sum(most for _, most in problem.counts) * (ROUND + width * _price(problem))


class _Partial(NamedTuple):
    chosen: Array
    free: Array
    # For each need, how much is still missing, and how much more it can take.
    missing: Array
    room: Array
    log_weights: Array
    # The number of the fleet that it is to become.
    fleet: Array

    def take(self, rows: Array) -> "_Partial":
        return _Partial(*(array[rows] for array in self))


def _log_scales(partial: _Partial, branches: Array) -> Array:
    """For each partial layout, the weight of all the branches of its fleet. They are in order."""
    if partial.fleet[0] == partial.fleet[-1]:
        # With one fleet any scale will do, and this one is quicker to find.
        return np.full(len(branches), partial.log_weights[branches > 0].max())
    starts = np.flatnonzero(np.diff(partial.fleet, prepend=-1))
    with np.errstate(divide="ignore"):
        totals = np.logaddexp.reduceat(partial.log_weights + np.log(branches), starts)
    found: Array = np.repeat(totals, np.diff(starts, append=len(branches)))
    return found


class Beam:
    """`conflicts` may be those of a looser problem on the same placements, to share its cache.

    `spend` is told of the steps as they are taken, and may end a run by raising.
    """

    def __init__(
        self, tables: Tables, conflicts: Conflicts, spend: Callable[[float], None] = lambda _: None
    ) -> None:
        self._tables, self._conflicts, self._spend = tables, conflicts, spend
        self._problem = problem = tables.problem
        self._size = len(problem.ships) // 8 + 1
        needs = [
            (dict.fromkeys(members(conflicts.over[c]), 1), 1, 1) for c in bits(problem.required)
        ]
        self._first_tally = len(needs)
        for tally in problem.tallies:
            if all(0 < weight < _UNBOUNDED >> 10 for weight in tally.weights.values()):
                high = _UNBOUNDED if tally.high is None else tally.high
                needs.append((tally.weights, tally.low or 0, high))
        self._kinds = sorted(
            range(len(problem.counts)), key=lambda k: len(problem.circuit.of_kind[k])
        )
        self._first_kind = len(needs)
        needs += [(dict.fromkeys(problem.domains[kind], 1), 0, 0) for kind in self._kinds]
        self._weights = np.array([tables.weights(weights)[:-1] for weights, _, _ in needs]).T
        self._sets = self._packed(self._weights.T > 0)
        self._lows = np.array([low for _, low, _ in needs])
        self._highs = np.array([high for _, _, high in needs])
        self._exact = self._lows == self._highs
        self._price = _price(problem)
        # Whether any run has had to leave layouts out.
        self.has_sampled = False

    def _packed(self, flags: Array) -> Array:
        padded = np.zeros((len(flags), self._size * 8), bool)
        padded[:, : flags.shape[1]] = flags
        return np.packbits(padded, axis=1, bitorder="little")

    def _rows(self, indexes: Array, bitset_of: Callable[[int], int]) -> Array:
        distinct, where = np.unique(indexes, return_inverse=True)
        data = b"".join(bitset_of(i).to_bytes(self._size, "little") for i in distinct.tolist())
        return np.frombuffer(data, np.uint8).reshape(-1, self._size)[where]

    def _compatible(self, index: int) -> int:
        found = self._conflicts.compatible(index)
        self._spend(self._conflicts.unbilled())
        return found

    def _start(self, rng: np.random.Generator, width: int) -> _Partial:
        counts = [self._problem.counts[kind] for kind in self._kinds]
        ways = math.prod(most - fewest + 1 for fewest, most in counts)
        if ways <= width:
            fleets = np.array(list(product(*(range(low, high + 1) for low, high in counts))))
        else:
            self.has_sampled = True
            fleets = np.array([rng.integers(low, high + 1, width) for low, high in counts]).T
        count = len(fleets)
        missing, room = np.tile(self._lows, (count, 1)), np.tile(self._highs, (count, 1))
        missing[:, self._first_kind :] = room[:, self._first_kind :] = fleets
        free = np.tile(np.bitwise_or.reduce(self._sets[self._first_kind :]), (count, 1))
        for need in range(self._first_kind, len(self._sets)):
            free[room[:, need] == 0] &= ~self._sets[need]
        chosen = np.full((count, self._tables.slots), ABSENT, np.int32)
        log_weights = np.full(count, math.log(ways) - math.log(count))
        return _Partial(chosen, free, missing, room, log_weights, np.arange(count))

    def run(self, rng: np.random.Generator, width: int, budget: Budget) -> Weighted:
        """Valid layouts with their weights. A layout may come several times, or none at all."""
        width = max(2, min(width, _LAYER_BYTES // self._size))
        partial = self._start(rng, width)
        finished = []
        for depth in range(self._tables.slots + 1):
            budget.check()
            unmet = (partial.missing > 0).any(axis=1)
            finished.append((partial.chosen[~unmet], partial.log_weights[~unmet]))
            partial = partial if unmet.all() else partial.take(np.flatnonzero(unmet))
            if depth == self._tables.slots or not len(partial.chosen):
                break
            partial = self._grown(partial, depth, rng, width)
            self._spend(ROUND + len(partial.chosen) * self._price)
        batch, log_weights = map(np.concatenate, zip(*finished, strict=True))
        keep = np.flatnonzero(self._tables.tallied(batch))
        tests = [general.holds for general in self._problem.generals]
        self._spend(len(keep) * TEST if tests else 0)
        keep = keep[self._tables.tested(batch[keep], tests, budget)]
        refused = np.delete(log_weights, keep).max(initial=-math.inf)
        return Weighted(batch[keep], log_weights[keep], refused)

    def _grown(
        self, partial: _Partial, depth: int, rng: np.random.Generator, width: int
    ) -> _Partial:
        need = (partial.missing > 0).argmax(axis=1)
        options = partial.free & self._sets[need]
        running = np.bitwise_count(options).cumsum(axis=1, dtype=np.int32)
        branches = running[:, -1]
        log_weights = partial.log_weights
        if branches.sum() <= width:
            parent = np.repeat(np.arange(len(need)), branches)
            nth = np.arange(len(parent)) - (branches.cumsum() - branches)[parent]
            log_weights = log_weights[parent]
        else:
            self.has_sampled = True
            log_scales = _log_scales(partial, branches)
            weights = np.exp(np.minimum(log_weights - log_scales, 0))
            ends = (weights * branches).cumsum()
            points = (np.arange(width) + rng.random(width)) * (ends[-1] / width)
            parent = np.searchsorted(ends, np.minimum(points, np.nextafter(ends[-1], 0)), "right")
            nth = (
                ((ends[parent] - points) / weights[parent])
                .astype(int)
                .clip(0, branches[parent] - 1)
            )
            log_weights = log_scales[parent] + math.log(ends[-1] / width)
        rows, need, running = np.arange(len(parent)), need[parent], running[parent]
        byte = (running > nth[:, None]).argmax(axis=1)
        found = options[parent, byte]
        index = 8 * byte + _NTH_BIT[found, nth - running[rows, byte] + np.bitwise_count(found)]

        chosen, free, missing, room, _, fleet = partial.take(parent)
        gains = self._weights[index]
        # An exact need is met by any of its ships first, so each order gets its share. For a
        # mere lower bound the ship chosen is the need's lowest, and the lower ones are barred.
        exact = self._exact[need]
        share = np.where(exact, gains[rows, need] / missing[rows, need], 1)
        if not exact.all():
            lower = self._rows(index[~exact], lambda i: (1 << i) - 1)
            free[~exact] &= ~(self._sets[need[~exact]] & lower)
        chosen[:, depth] = index
        free &= self._rows(
            index, self._compatible if self._problem.pairs else self._conflicts.compatible
        )
        missing, room = missing - gains, room - gains
        filled = (room == 0) & (gains > 0)
        for full in np.flatnonzero(filled[:, self._first_tally :].any(axis=0)) + self._first_tally:
            free[filled[:, full]] &= ~self._sets[full]
        grown = _Partial(chosen, free, missing, room, log_weights + np.log(share), fleet)
        fits = (room >= 0).all(axis=1)
        return grown if fits.all() else grown.take(fits)


class Beams(Engine):
    """The mean of independent runs, if they agree well enough to bound it."""

    name = "beam"
    answers = frozenset({Question.ESTIMATE})

    def __init__(self, problem: Problem, budget: Budget) -> None:
        super().__init__(problem, budget)
        self._beam = Beam(self.tables, Conflicts(problem, budget), self.spend)
        self._rng = np.random.default_rng(0)
        self._runs: list[Weighted] = []

    @cached_property
    def uncarried(self) -> list[Test]:
        return [general.holds for general in self.problem.generals]

    def forecast(self, wanted: int = 0, found: int = 0) -> float:
        done = len(self._runs)
        return self.spent * (_RUNS - done) / max(done, 1)

    def estimate(self) -> Census:
        with contextlib.suppress(Undecided):
            while len(self._runs) < _RUNS:
                self._runs.append(self._beam.run(self._rng, _WIDTH, self.budget))
        try:
            return mean_of(self._runs, self.tables)
        except Exhausted:
            self.budget.check()
            raise
