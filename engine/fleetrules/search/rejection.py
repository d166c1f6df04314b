"""Uniform layouts by rejection: draw every ship on its own, and keep the draws that fit.

A layout with n ships of a kind is drawn in n! ways. So where counts are ranges, a fleet is drawn
with a weight of (placements ** n) / n! for each kind, and every layout is equally likely.
"""

import math
from collections.abc import Iterator
from fractions import Fraction
from itertools import accumulate, product

import numpy as np

from fleetrules.budget import Budget
from fleetrules.compile.problem import ABSENT, Problem
from fleetrules.search.arrays import Array, Tables, are_clear, below, words
from fleetrules.search.counting import FIRST_BATCH, sampled
from fleetrules.search.engine import ROUND, TEST, Census, Engine, Question
from fleetrules.search.orders import BATCH, Order

# Steps to draw a ship, for each word of the board and one more; and to look up a layout.
_SHIP, _LOOKUP = 0.014 / 3, 1
# Steps to choose a fleet, where the weights pass 64 bits and so take Python's integers.
_LARGE_FLEET = 1.5
# The logarithm of so many trials for a layout that none will come.
_NEVER = 100
# So many choices of fleet are quick to list. With more, each kind's count is drawn by itself.
_FLEETS = 20_000
# A roomy board needs few trials, so a draw starts with few. They grow until they take a spell
# that is long beside a round of numpy, and short beside the steps of a race.
_FIRST_TRIALS, _GROWTH, _SPELL = 64, 4, 20_000


class _Fleets:
    """The ways to choose how many ships some kinds have."""

    def __init__(self, tables: Tables, kinds: list[int], alone: bool) -> None:
        problem = tables.problem
        self.kinds = kinds
        ranges = [range(problem.counts[kind][0], problem.counts[kind][1] + 1) for kind in kinds]
        fleets = list(product(*ranges))
        for tally in problem.tallies if alone else ():
            # A tally that only prices the kinds, such as a budget, rules fleets out up front.
            prices = [
                {tally.weights.get(i, 0) for i in domain} or {0} for domain in problem.domains
            ]
            if all(len(price) == 1 for price in prices):
                each = [price.pop() for price in prices]
                fleets = [f for f in fleets if tally.admits(sum(map(int.__mul__, f, each)))]
        scale = math.prod(math.factorial(counts[-1]) for counts in ranges)
        sizes = [len(problem.domains[kind]) for kind in kinds]
        weights = [
            scale * math.prod(map(pow, sizes, fleet)) // math.prod(map(math.factorial, fleet))
            for fleet in fleets
        ]
        self.draws = Fraction(sum(weights), scale)
        common = math.gcd(*weights) or 1
        self._ends = list(accumulate(weight // common for weight in weights))
        self.is_large = len(fleets) > 1 and self._ends[-1] >= 1 << 64
        self._fleets = np.array(fleets, np.int16).reshape(len(fleets), len(kinds))

    def draw(self, rng: np.random.Generator, count: int) -> Array:
        if len(self._ends) == 1:
            return np.broadcast_to(self._fleets, (count, len(self.kinds)))
        ranks = below(rng, self._ends[-1], count)
        return self._fleets[np.searchsorted(np.array(self._ends, ranks.dtype), ranks, "right")]


class Rejection(Engine):
    name = "rejection"
    answers = frozenset({Question.DRAW, Question.ESTIMATE})

    def __init__(self, problem: Problem, budget: Budget) -> None:
        super().__init__(problem, budget)
        tables = self.tables
        kinds = list(range(len(problem.counts)))
        jointly = math.prod(most - fewest + 1 for fewest, most in problem.counts) <= _FLEETS
        groups = [kinds] if jointly else [[kind] for kind in kinds]
        self._groups = [_Fleets(tables, group, jointly) for group in groups]
        # The number of layouts, were every draw kept.
        self._candidates = Fraction(math.prod(group.draws for group in self._groups))
        self._domains = [np.array(domain or [ABSENT], np.intp) for domain in problem.domains]
        # The largest ships clash soonest, which spares the draws of the others.
        self._order = sorted(
            kinds,
            key=lambda k: -max((problem.ships[i].size for i in problem.domains[k]), default=0),
        )
        self._required = words([problem.required], tables.bits)
        self._words = tables.cells.shape[1]
        self._trials, self._expected = 0, 0.0
        self._most_trials = max(FIRST_BATCH, BATCH // self._words)

    def forecast(self, wanted: int = 0, found: int = 0) -> float:
        """As if one more draw had been kept, after as much work as was expected for one."""
        return (self.drawing + self._expected) * wanted / (found + 1)

    def expect(self, log_total: float) -> None:
        if self._candidates and self._trials:
            candidates = math.log(self._candidates.numerator) - math.log(
                self._candidates.denominator
            )
            self._expected = (
                self.drawing / self._trials * math.exp(min(candidates - log_total, _NEVER))
            )

    def likely_total(self, found: int) -> int:
        return self._candidates * found // max(self._trials, 1)

    def estimate(self) -> Census:
        return sampled(self, self._fitting, self._candidates, self._most_trials)

    def draw(self, order: Order) -> Iterator[Array]:
        trials = _FIRST_TRIALS
        each_kept = TEST if self.uncarried else _LOOKUP if order.unique else 0
        while True:
            before = self.drawing
            batch = self._fitting(order.rng, trials)
            self.drawing += len(batch) * each_kept
            if self.drawing - before < _SPELL:
                trials = min(trials * _GROWTH, self._most_trials)
            yield self.passing(batch)

    def _spend_drawing(self, steps: float) -> None:
        self.drawing += steps
        self.spend(steps)

    def _fitting(self, rng: np.random.Generator, trials: int) -> Array:
        """The draws that meet everything but the uncarried conditions."""
        tables, counts = self.tables, self.problem.counts
        self._trials += trials
        self._spend_drawing(ROUND)
        if not self._candidates:
            return tables.batch([])
        wanted: dict[int, Array] = {}
        for group in self._groups:
            self._spend_drawing(trials * _LARGE_FLEET if group.is_large else 0)
            wanted.update(zip(group.kinds, group.draw(rng, trials).T, strict=True))
        alive = np.arange(trials)
        blocked = np.zeros((trials, self._words), np.uint64)
        # For each ship, the draws that fitted, and which of the ship before they go with.
        history = []
        for kind in self._order:
            domain = self._domains[kind]
            for number in range(counts[kind][1]):
                drawn = domain.take(rng.integers(len(domain), size=len(alive), dtype=np.uint32))
                if number >= counts[kind][0]:
                    drawn[wanted[kind].take(alive) <= number] = ABSENT
                self._spend_drawing(len(alive) * _SHIP * (1 + self._words))
                keep = np.flatnonzero(are_clear(tables.cells.take(drawn, axis=0), blocked))
                alive, drawn = alive.take(keep), drawn.take(keep)
                blocked = blocked.take(keep, axis=0)
                blocked |= tables.reach.take(drawn, axis=0)
                history.append((keep, drawn))
                if not len(alive):
                    return tables.batch([])
        batch = np.empty((len(alive), tables.slots), np.int32)
        rows = np.arange(len(alive))
        for slot, (keep, drawn) in enumerate(reversed(history)):
            batch[:, slot], rows = drawn.take(rows), keep.take(rows)
        if self.problem.required:
            batch = batch[~(self._required & ~tables.occupied(batch)).any(axis=1)]
        return batch[tables.tallied(batch)] if self.problem.tallies else batch
