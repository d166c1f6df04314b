"""The rejection engine: it draws every ship on its own, and keeps the draws in which all fit.

A layout with n ships of a kind is drawn in n! ways. So where counts are ranges, a fleet is drawn
with a weight of (placements ** n) / n! for each kind, and every layout is equally likely. The share
of the draws that are kept also gives an estimate of the count. Where very few are kept, the first
ships come from a table instead (prefixes.py).
"""

import contextlib
import math
from collections.abc import Iterator
from fractions import Fraction
from itertools import product

import numpy as np

from fleetrules.budget import Budget, Exhausted
from fleetrules.compile.problem import ABSENT, Problem
from fleetrules.errors import Undecided
from fleetrules.search.arrays import Array, Tables, are_clear, words
from fleetrules.search.engine import ROUND, TEST, Census, Engine, LazyTables
from fleetrules.search.intervals import wilson
from fleetrules.search.orders import BATCH, Order
from fleetrules.search.prefixes import TABLE_BYTES, Prefixes
from fleetrules.search.random_choices import Weights

# Steps to draw a ship, for each word of the board and one more; and to look up a layout.
_SHIP, _LOOKUP = 0.014 / 3, 1
# Steps to draw a ship among those that a prefix leaves free, for each word of that set.
_AFTER_A_PREFIX = 0.03
# Prefixes are made once a draw that fits takes so many steps. A trial with them costs as much
# as so many plain ones.
_RARE, _PREFIX_COST = 1_500, 30
# Prefixes are there to make a sample quick. Where a layout would still take more steps than this,
# the forecast is that of plain draws, so that they never turn a quick sample into a slow exact one.
_LONG_WAIT = 500_000
# The logarithm of so many trials for a layout that none will come.
_NEVER = 100
# So many choices of fleet are quick to list. With more, each kind's count is drawn by itself.
_FLEETS = 20_000
# A roomy board needs few trials, so a draw starts with few. They grow until they take a spell
# that is long beside a round of numpy, and short beside the steps of a race.
_FIRST_TRIALS, _GROWTH, _SPELL = 64, 4, 20_000
# Valid draws for an interval of 1% either way; and for one of 30%, the widest worth showing.
_ENOUGH_HITS, _FEWEST_HITS = 40_000, 50
# So many hits may be missing by bad luck, when the rate so far is used to judge the rest.
_UNLUCKY_HITS = 5
# An estimate's batches start small and double. One that is cut short is lost, so those that are
# to be tested stay small.
_FIRST_BATCH, _TESTED_BATCH = 256, 1_000


class _Fleets:
    """Draws how many ships each of some kinds has, weighted so that layouts stay equally likely.

    `alone` says that these are all of the fleet's kinds.
    """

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
        self._weights = Weights(np.array([weight // common for weight in weights], object))
        self._fleets = np.array(fleets, np.int16).reshape(len(fleets), len(kinds))

    def draw(self, rng: np.random.Generator, count: int) -> Array:
        if len(self._fleets) == 1:
            return np.broadcast_to(self._fleets, (count, len(self.kinds)))
        return self._fleets[self._weights.draw(rng, count)]


class Rejection(Engine):
    """Draws uniform layouts and estimates their number, on boards with room to spare."""

    name = "rejection"

    def __init__(self, problem: Problem, budget: Budget, tables: LazyTables) -> None:
        super().__init__(problem, budget, tables)
        kinds = list(range(len(problem.counts)))
        jointly = math.prod(most - fewest + 1 for fewest, most in problem.counts) <= _FLEETS
        groups = [kinds] if jointly else [[kind] for kind in kinds]
        self._groups = [_Fleets(self.tables, group, jointly) for group in groups]
        # The number of layouts, were every draw kept.
        self._candidates = Fraction(math.prod(group.draws for group in self._groups))
        self._domains = [np.array(domain or [ABSENT], np.intp) for domain in problem.domains]
        self._prefixes: Prefixes | None = None
        self._speed_up = 1.0
        self._required = words([problem.required], self.tables.bits)
        self._words = self.tables.cells.shape[1]
        self._most_trials = max(_FIRST_BATCH, BATCH // self._words)
        # Since the way of drawing last changed: the trials, the draws that fitted, the layouts
        # that the order already had, and the steps, leaving out most of those for tests of rules.
        self._trials = self._fitted = self._found_before = 0
        self._drawing = 0.0
        # The steps for one layout, to go by a rough count.
        self._expected = 0.0

    def forecast(self, order: Order) -> float:
        """As if one more draw had been kept, after as much work as was expected for one."""
        found = order.found - self._found_before
        return (self._drawing + self._expected) * order.wanted / (found + 1)

    def expect(self, log_total: float) -> None:
        """Take the logarithm of a rough count of the layouts into the forecast."""
        if self._candidates and self._trials:
            above, below = self._candidates.as_integer_ratio()
            log_trials = min(math.log(above) - math.log(below) - log_total, _NEVER)
            self._expected = self._drawing / self._trials * math.exp(log_trials)
            if self._expected > _LONG_WAIT:
                self._expected *= self._speed_up

    def likely_total(self, order: Order) -> int:
        """How many layouts there are, to go by the draws that the order has kept."""
        return self._candidates * (order.found - self._found_before) // max(self._trials, 1)

    def count(self, with_uses: bool) -> Census:
        """An estimate from the share of the draws that are valid, with its Wilson interval."""
        rng, allowance = np.random.default_rng(0), self.left
        hits, trials, size = 0, 0, _FIRST_BATCH
        uses = np.zeros(len(self.problem.ships), np.int64)
        with contextlib.suppress(Undecided):
            while hits < _ENOUGH_HITS:
                valid = self.passing(drawn := self._fitting(rng, size))
                hits, trials = hits + len(valid), trials + size
                uses += self.tables.uses(valid)
                if not self.uncarried or len(drawn) <= _TESTED_BATCH:
                    size = min(size * 2, self._most_trials)
                if (hits + _UNLUCKY_HITS) * allowance < _FEWEST_HITS * (allowance - self.left):
                    break
        if hits < _FEWEST_HITS:
            raise Exhausted(f"only {hits} of {trials:,} draws were valid")
        each = self._candidates / trials
        low, high = (self._candidates * Fraction(share) for share in wilson(hits, trials))
        scaled = [round(each * count) for count in uses.tolist()]
        return Census(round(each * hits), scaled, math.floor(low), math.ceil(high), hits)

    def draw(self, order: Order) -> Iterator[Array]:
        trials, may_change = _FIRST_TRIALS, self.budget.memory >= 4 * TABLE_BYTES
        each_kept = TEST if self.uncarried else _LOOKUP if order.unique else 0
        while True:
            before = self._drawing
            batch = self._fitting(order.rng, trials)
            self._drawing += len(batch) * each_kept
            if self._drawing - before < _SPELL:
                trials = min(trials * (2 if self._prefixes else _GROWTH), self._most_trials)
            if may_change and self._drawing > _RARE * (self._fitted + 1):
                may_change = False
                if self._takes_prefixes(order.found):
                    trials = _FIRST_BATCH
            yield self.passing(batch)

    def _takes_prefixes(self, found: int) -> bool:
        # They are kept with the problem, and cost no steps. So a seed gives the same layouts
        # whether or not an earlier sample has made them.
        prefixes = self.problem.derived(Prefixes.of)
        if not prefixes or not 0 < prefixes.candidates * _PREFIX_COST < self._candidates:
            return False
        self._speed_up = float(self._candidates / prefixes.candidates) / _PREFIX_COST
        self._prefixes, self._candidates = prefixes, prefixes.candidates
        self._trials, self._fitted, self._found_before, self._drawing = 0, 0, found, 0
        return True

    def _spend_drawing(self, steps: float) -> None:
        self._drawing += steps
        self.spend(steps)

    def _fitting(self, rng: np.random.Generator, trials: int) -> Array:
        """The draws that meet everything but the uncarried conditions."""
        tables, counts, prefixes = self.tables, self.problem.counts, self._prefixes
        self._trials += trials
        self._spend_drawing(ROUND)
        if not self._candidates:
            return tables.batch([])
        wanted: dict[int, Array] = {}
        for group in self._groups:
            wanted.update(zip(group.kinds, group.draw(rng, trials).T, strict=True))
        alive = np.arange(trials)
        blocked = np.zeros((trials, self._words), np.uint64)
        if prefixes:
            first, free = prefixes.draw(rng, trials)
        # For each ship, the draws that fitted, and which of the ship before they go with.
        history = []
        for slot, (kind, is_optional, more) in enumerate(self.problem.slots):
            if not prefixes:
                domain = self._domains[kind]
                drawn = domain.take(rng.integers(len(domain), size=len(alive), dtype=np.uint32))
            elif slot < len(first):
                drawn = first[slot]
            else:
                self._spend_drawing(len(alive) * free.shape[1] * _AFTER_A_PREFIX)
                drawn = prefixes.draw_ship(rng, kind, free.take(alive, axis=0))
            if is_optional:
                drawn[wanted[kind].take(alive) < counts[kind][1] - more] = ABSENT
            self._spend_drawing(len(alive) * _SHIP * (1 + self._words))
            keep = np.flatnonzero(are_clear(tables.cells.take(drawn, axis=0), blocked))
            alive, drawn = alive.take(keep), drawn.take(keep)
            blocked = blocked.take(keep, axis=0)
            blocked |= tables.reach.take(drawn, axis=0)
            history.append((keep, drawn))
            if not len(alive):
                return tables.batch([])
        self._fitted += len(alive)
        batch = np.empty((len(alive), tables.slots), np.int32)
        rows = np.arange(len(alive))
        for slot, (keep, drawn) in enumerate(reversed(history)):
            batch[:, slot], rows = drawn.take(rows), keep.take(rows)
        if self.problem.required:
            batch = batch[~(self._required & ~tables.occupied(batch)).any(axis=1)]
        return batch[tables.tallied(batch)] if self.problem.tallies else batch
