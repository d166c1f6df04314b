"""Tests house rules on all of the Markov chains at once, with numpy arrays.

It covers tallies (bounded sums over the ships), required cells, and rules on pairs of ships. Each
table has a row for each placement, and a last row that stands for an empty slot.
"""

from collections.abc import Iterator

import numpy as np

from fleetrules.compile.circuit import TRUE
from fleetrules.compile.conditions import Tally
from fleetrules.compile.problem import Problem
from fleetrules.search.arrays import Array
from fleetrules.search.conflicts import Conflicts
from fleetrules.search.engine import Engine

# Steps to join a word of one set to another.
_WORD = 0.001
# The most chains that have a set of placements for each slot.
PAIRED_CHAINS = 1_024


def _covering(problem: Problem) -> Tally:
    """Ships never overlap, so it takes only a sum to see that all required cells are covered."""
    covered = ((ship.cells & problem.required).bit_count() for ship in problem.ships)
    weights = {index: cells for index, cells in enumerate(covered) if cells}
    return Tally(weights, problem.required.bit_count(), None, TRUE)


class SoftRules:
    """The rules that a chain may miss for a while: the tallies, and the required cells.

    `weights` has a column for each.
    """

    def __init__(self, engine: Engine) -> None:
        problem = engine.problem
        tallies = [*problem.tallies, *([_covering(problem)] if problem.required else [])]
        self.count = len(tallies)
        tables = np.array([engine.tables.weights(tally.weights) for tally in tallies])
        self.weights = tables.reshape(self.count, len(problem.ships) + 1).T.copy()
        lows, highs, units = [], [], []
        for tally in tallies:
            least, most = problem.circuit.weight_bounds(tally.weights)
            lows.append(least if tally.low is None else tally.low)
            highs.append(most if tally.high is None else tally.high)
            units.append(sum(map(abs, tally.weights.values())) / max(len(tally.weights), 1) or 1)
        self._lows, self._highs = np.array([lows, highs], self.weights.dtype)
        self._units = np.array(units)

    def miss(self, totals: Array) -> Array:
        """How far each row of totals is from meeting the rules, in ships of average weight."""
        excess = np.maximum(np.maximum(self._lows - totals, totals - self._highs), 0)
        found: Array = (excess.astype(float) / self._units).sum(axis=1)
        return found


def carries_pairs(problem: Problem, memory: int) -> bool:
    """Whether the sets that rules on pairs need take at most a quarter of the memory."""
    sets = len(problem.ships) + PAIRED_CHAINS * sum(most for _, most in problem.counts)
    fits = problem.compiled.footprint.whole <= memory
    return fits and sets * len(problem.ships) // 8 <= memory // 4


class PairRules:
    """Finds the placements that each chain's ships rule out, where there are rules on pairs.

    The sets of placements are rows of bits, with one row for each chain.
    """

    def __init__(self, engine: Engine) -> None:
        self._engine, count = engine, len(engine.problem.ships)
        self._conflicts = Conflicts(engine.problem, engine.budget)
        self.kinds = {kind for pair in engine.problem.pairs for kind in pair.kinds}
        # A row takes no memory until it is written.
        self._rows = np.zeros((count + 1, count // 64 + 1), "<u8")
        self._is_known = np.arange(count + 1) == count

    def barred_by(self, ships: Array) -> Array:
        """For one ship of each chain, the set of the placements that it bars."""
        conflicts, size = self._conflicts, self._rows[0].nbytes
        for index in set(ships[~self._is_known.take(ships)].tolist()):
            barred = conflicts.everything ^ conflicts.allowed_beside(index)
            self._rows[index] = np.frombuffer(barred.to_bytes(size, "little"), "<u8")
            self._is_known[index] = True
            self._engine.spend(conflicts.unbilled())
        self._engine.spend(len(ships) * self._rows.shape[1] * 2 * _WORD)
        return self._rows.take(ships, axis=0)

    def barred_by_all(self, chosen: Array, slots: list[int]) -> Array:
        barred = np.zeros((chosen.shape[1], self._rows.shape[1]), "<u8")
        for slot in slots:
            barred |= self.barred_by(chosen[slot])
        return barred

    def barred_by_others(self, chosen: Array, slots: list[int]) -> Iterator[Array]:
        """For each slot in turn, by all the others. It may be moved before the next is asked for.

        Those are the slots before it as they now are, and those after it as they were at the start.
        """
        earlier = self.barred_by_all(chosen, [])
        later = [earlier.copy()]
        for slot in slots[:0:-1]:
            later.append(later[-1] | self.barred_by(chosen[slot]))
        for slot in slots:
            yield earlier | later.pop()
            earlier |= self.barred_by(chosen[slot])


def are_open(drawn: Array, barred: Array) -> Array:
    """Which placements, in a column for each chain, are not in its set."""
    data = barred.view(np.uint8)
    found = data.take((drawn >> 3) + np.arange(0, data.size, data.shape[1]))
    is_open: Array = found >> (drawn.astype(np.uint8) & 7) & 1 == 0
    return is_open
