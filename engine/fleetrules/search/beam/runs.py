"""A beam search that gives a weighted sample of layouts, for estimating counts and odds.

Partial layouts grow a ship at a time. Each branches on its first unmet need (needs.py): a cell to
cover, a tally to reach, or a kind to complete. While there are no more branches than the beam's
width, all are kept and the result is exact. Otherwise a sample is kept and its weights are raised
to stand for the rest, so that the weights always add up to the number of layouts in expectation.

Where the number of ships may vary, each choice of fleet gets an equal part of the sample. Half-way
through a run, a large fleet weighs far less than a small one, so sampling by weight alone would
lose it, although it has far more layouts in the end.

A bot uses so narrow a beam that the overhead of calling numpy dominates, so the calls are kept few.
"""

import math
import random
from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import product

import numpy as np

from fleetrules.budget import UNLIMITED, Budget
from fleetrules.compile.problem import ABSENT
from fleetrules.search.arrays import Array, Sets, Tables, rows_of
from fleetrules.search.beam.needs import Rest
from fleetrules.search.conflicts import Conflicts
from fleetrules.search.engine import ROUND, TEST
from fleetrules.search.estimates import Weighted

# The bytes of one layer's sets of free placements. On a large board this narrows the beam.
_LAYER_BYTES = 1 << 22
# Those of the cached sets of placements that go with one another.
_CACHED_BYTES = 1 << 25
# Steps to grow a partial layout by a ship, and more for each byte of its set and for each need.
_GROWING, _BYTE, _NEED = 0.3, 0.006, 0.02
# Successive rows take options that lie so far apart in their lists, which wrap around. That spreads
# a sample more evenly than chance would. No two are in a rational ratio, so ships stay unrelated.
_STRIDES = [math.sqrt(prime) for prime in (2, 3, 5, 7, 11, 13)]


class Beam:
    """Runs the search on one problem, and keeps the tables that all of its runs share.

    A set of placements is a row of 64-bit words. `spend` is told of the steps as they are taken,
    and may end a run by raising.
    """

    def __init__(
        self, tables: Tables, conflicts: Conflicts, spend: Callable[[float], None] = lambda _: None
    ) -> None:
        self.tables, self._conflicts, self.spend = tables, conflicts, spend
        self._bytes = (len(tables.problem.ships) // 64 + 1) * 8
        self._compatible = lru_cache(_CACHED_BYTES // self._bytes)(self._allowed_beside)

    def _allowed_beside(self, index: int) -> bytes:
        found = self._conflicts.allowed_beside(index)
        self.spend(self._conflicts.unbilled())
        return found.to_bytes(self._bytes, "little")

    def rows(self, sets: Iterable[int]) -> Array:
        return rows_of(sets, len(self.tables.problem.ships))

    def compatible(self, indexes: Array) -> Array:
        """For each placement, the set of those that are allowed beside it."""
        data = b"".join(map(self._compatible, indexes.tolist()))
        return np.frombuffer(data, "<u8").reshape(-1, self._bytes // 8)

    def price(self, rest: Rest) -> float:
        """The steps to grow one partial layout by a ship, but for rules on pairs."""
        needs = len(rest.cells) + len(rest.tallies) + len(rest.kinds)
        return _GROWING + self._bytes * _BYTE + needs * _NEED

    def run(
        self, rest: Rest, rng: random.Random, width: int, budget: Budget = UNLIMITED
    ) -> tuple[Weighted, bool]:
        """Valid layouts with their weights, and whether those are all. The known ships come first.

        A layout may come several times, or none at all.
        """
        layer = _Layer(self, rest, rng, max(2, min(width, _LAYER_BYTES // self._bytes)))
        finished, price = [], self.price(rest)
        for depth in range(rest.slots + 1):
            budget.check()
            if depth in layer.sizes:
                finished.append(layer.finish())
            if depth == rest.slots or not layer.grow(len(rest.known) + depth):
                break
            self.spend(ROUND + len(layer.chosen) * price)
        batch, log_weights = map(np.concatenate, zip(*finished or [layer.finish()], strict=True))
        tests = [general.holds for general in self.tables.problem.generals]
        if not tests and not rest.tested:
            return Weighted(batch, log_weights), not layer.has_sampled
        is_admitted = np.ones(len(batch), bool)
        for tally, weights in rest.tested:
            is_admitted &= tally.admitted(weights.take(batch).sum(axis=1))
        keep = np.flatnonzero(is_admitted)
        self.spend(len(keep) * TEST if tests else 0)
        keep = keep[self.tables.tested(batch[keep], tests, budget)]
        refused = np.delete(log_weights, keep).max(initial=-math.inf)
        return Weighted(batch[keep], log_weights[keep], refused), not layer.has_sampled


class _Layer:
    """The partial layouts of one run, a row each. They all have as many ships.

    A row has its `chosen` placements, the set of those still free, and what is missing of each
    need: the cells first, then the tallies, then the kinds.
    """

    def __init__(self, beam: Beam, rest: Rest, rng: random.Random, width: int) -> None:
        self._beam, self._rng, self._width = beam, rng, width
        self._steps = np.arange(width, dtype=float)
        needs = [*rest.cells, *rest.tallies, *rest.kinds]
        self._first_tally, self._first_kind = len(rest.cells), len(needs) - len(rest.kinds)
        self._sets = beam.rows(need.members for need in needs)
        self._gains = np.array([need.gains for need in needs], np.int64).T
        # What is missing of each need when it can take no more. A fleet's counts are exact.
        floors = [need.low - need.high for need in needs[: self._first_kind]]
        self._floors = np.array(floors + [0] * len(rest.kinds))
        self._has_slack = any(floors)

        counts = [range(kind.low, kind.high + 1) for kind in rest.kinds]
        ways = math.prod(map(len, counts))
        fleets: Iterable[Iterable[int]]
        self.has_sampled = ways > width
        if self.has_sampled:
            fleets = zip(*(rng.choices(of_kind, k=width) for of_kind in counts), strict=True)
        else:
            fleets = product(*counts)
        lows = [need.low for need in needs[: self._first_kind]]
        missing = [[*lows, *fleet] for fleet in fleets]
        count = len(missing)
        # The numbers of ships at which layouts may be finished.
        self.sizes = {sum(row[self._first_kind :]) for row in missing}
        self.chosen = np.full((count, beam.tables.slots), ABSENT, np.int32)
        self.chosen[:, : len(rest.known)] = rest.known
        self._missing = np.array(missing, np.int64)
        self._free = beam.rows([rest.possible]).repeat(count, axis=0)
        if ways > 1:
            self._bar(self._missing == self._floors)
        # The number of the fleet that a row is to become. Its weight is in that fleet's scale.
        self._fleet, self._weights = np.arange(count), np.ones(count)
        self._log_scales = np.full(count, math.log(ways) - math.log(count))

    def _keep(self, rows: Array) -> None:
        self.chosen, self._free = self.chosen.take(rows, 0), self._free.take(rows, 0)
        self._missing = self._missing.take(rows, 0)
        self._fleet, self._weights = self._fleet[rows], self._weights[rows]

    def _bar(self, is_full: Array) -> None:
        """Bar the members of the needs that are full. For a cell, overlap does that already."""
        for need in np.flatnonzero(is_full[:, self._first_tally :].any(axis=0)) + self._first_tally:
            self._free[is_full[:, need]] &= ~self._sets[need]

    def finish(self) -> tuple[Array, Array]:
        """Take out the layouts that meet every need, with the logarithms of their weights."""
        is_unmet = (self._missing > 0).any(axis=1)
        rows = np.flatnonzero(~is_unmet)
        log_weights = np.log(self._weights[rows]) + self._log_scales[self._fleet[rows]]
        found = self.chosen.take(rows, 0), log_weights
        self._keep(np.flatnonzero(is_unmet))
        return found

    def grow(self, slot: int) -> bool:
        """Add a ship to each, and tell whether any is left."""
        need = (self._missing > 0).argmax(axis=1)
        options = self._free & self._sets.take(need, 0)
        parent, index = self._branches(options, slot)
        if not len(parent):
            return False
        self._keep(parent)
        need, gains = need[parent], self._gains[index]
        # An exact need is met by any of its ships first, so each order gets its share. For a
        # mere lower bound the ship chosen is the need's lowest, and the lower ones are barred.
        at = np.arange(0, gains.size, gains.shape[1]) + need
        share = gains.take(at) / self._missing.take(at)
        if self._has_slack and len(rows := self._floors[need].nonzero()[0]):
            lower = self._beam.rows((1 << i) - 1 for i in index[rows].tolist())
            self._free[rows] &= ~(self._sets[need[rows]] & lower)
            share[rows] = 1
        self._weights *= share
        self.chosen[:, slot] = index
        self._missing -= gains
        if slot + 1 < self.chosen.shape[1]:
            self._free &= self._beam.compatible(index)
        # Only a tally can be overfilled, and a full kind matters only to the needs before it.
        if self._first_tally < self._first_kind:
            self._bar((self._missing == self._floors) & (gains > 0))
            self._keep(np.flatnonzero((self._missing >= self._floors).all(axis=1)))
        elif self._first_kind and self._missing[:, : self._first_kind].any():
            self._bar((self._missing == 0) & (gains > 0))
        return True

    def _branches(self, options: Array, slot: int) -> tuple[Array, Array]:
        """All the options, or a sample of them: for each its row and its placement."""
        sets = Sets(options)
        if sets.total <= self._width:
            return sets.members()
        self.has_sampled, branches = True, sets.sizes
        parent = self._resampled(self._weights * branches)
        spread = self._steps * _STRIDES[slot % len(_STRIDES)] + self._rng.random()
        spread -= np.floor(spread)
        return parent, sets.pick(parent, (spread * branches[parent]).astype(np.intp))

    def _resampled(self, masses: Array) -> Array:
        """Rows drawn by these masses, at even steps. Each then has the weight 1."""
        if len(self._log_scales) > 1:
            totals = np.bincount(self._fleet, masses, len(self._log_scales))
            totals[totals == 0] = 1
            masses /= totals[self._fleet]
            self._log_scales += np.log(totals)
        ends = masses.cumsum()
        step = float(ends[-1]) / self._width
        self._weights = np.ones(len(masses))
        self._log_scales += math.log(step)
        points = (self._steps + (1 - self._rng.random())) * step
        rows: Array = ends.searchsorted(np.minimum(points, ends[-1]))
        return rows
