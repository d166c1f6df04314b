"""Uniform layouts by rejection: draw every ship on its own, and keep the draws that fit.

A layout with n ships of a kind is drawn in n! ways. So where counts are ranges, a fleet is drawn
with a weight of (placements ** n) / n! for each kind, and every layout is equally likely.
"""

import math
from fractions import Fraction
from itertools import accumulate, product

import numpy as np

from fleetrules.compile.problem import ABSENT
from fleetrules.search.arrays import Array, Tables, below, words

_FLEETS = 20_000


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
        self._fleets = np.array(fleets, np.int16).reshape(len(fleets), len(kinds))

    def draw(self, rng: np.random.Generator, count: int) -> Array:
        if len(self._ends) == 1:
            return np.broadcast_to(self._fleets, (count, len(self.kinds)))
        ranks = below(rng, self._ends[-1], count)
        return self._fleets[np.searchsorted(np.array(self._ends, ranks.dtype), ranks, "right")]


def _clear(cells: Array, blocked: Array) -> Array:
    """The rows in which no cell is blocked."""
    cells &= blocked
    clashes = cells != 0
    if (width := clashes.shape[1]) in (1, 2, 4, 8):
        # Reading a row's flags as one number is far quicker than `any` along a short axis.
        return np.flatnonzero(clashes.view(f"u{width}").ravel() == 0)
    return np.flatnonzero(~clashes.any(axis=1))


class Rejection:
    def __init__(self, tables: Tables) -> None:
        self._tables = tables
        problem = tables.problem
        kinds = list(range(len(problem.counts)))
        jointly = math.prod(most - fewest + 1 for fewest, most in problem.counts) <= _FLEETS
        groups = [kinds] if jointly else [[kind] for kind in kinds]
        self._groups = [_Fleets(tables, group, jointly) for group in groups]
        # The number of layouts, were every draw kept.
        self.draws = math.prod(group.draws for group in self._groups)
        self._domains = [np.array(domain or [ABSENT], np.intp) for domain in problem.domains]
        # The largest ships clash soonest, which spares the draws of the others.
        self._order = sorted(
            kinds,
            key=lambda k: -max((problem.ships[i].size for i in problem.domains[k]), default=0),
        )
        self._required = words([problem.required], tables.bits)
        self.words = tables.cells.shape[1]
        # The ships drawn so far: the measure of the work done.
        self.work = 0

    def attempt(self, rng: np.random.Generator, trials: int) -> Array:
        """The draws that meet everything but rules on pairs and general rules."""
        tables, counts = self._tables, self._tables.problem.counts
        if not self.draws:
            return tables.batch([])
        wanted: dict[int, Array] = {}
        for group in self._groups:
            wanted.update(zip(group.kinds, group.draw(rng, trials).T, strict=True))
        alive = np.arange(trials)
        blocked = np.zeros((trials, self.words), np.uint64)
        # For each ship, the draws that fitted, and which of the ship before they go with.
        history = []
        for kind in self._order:
            domain = self._domains[kind]
            for number in range(counts[kind][1]):
                drawn = domain.take(rng.integers(len(domain), size=len(alive), dtype=np.uint32))
                if number >= counts[kind][0]:
                    drawn[wanted[kind].take(alive) <= number] = ABSENT
                self.work += len(alive)
                keep = _clear(self._tables.cells.take(drawn, axis=0), blocked)
                alive, drawn = alive.take(keep), drawn.take(keep)
                blocked = blocked.take(keep, axis=0)
                blocked |= self._tables.reach.take(drawn, axis=0)
                history.append((keep, drawn))
                if not len(alive):
                    return tables.batch([])
        batch = np.empty((len(alive), tables.slots), np.int32)
        rows = np.arange(len(alive))
        for slot, (keep, drawn) in enumerate(reversed(history)):
            batch[:, slot], rows = drawn.take(rows), keep.take(rows)
        if tables.problem.required:
            batch = batch[~(self._required & ~tables.occupied(batch)).any(axis=1)]
        return batch[tables.tallied(batch)] if tables.problem.tallies else batch
