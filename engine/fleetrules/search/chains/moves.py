"""Runs many Markov chains over layouts, whose stationary distribution is uniform on valid ones.

A chain has a *slot* for each ship that the fleet may have. A move lifts one slot's ship, draws a
few placements of its kind, and proposes the first that fits among the other ships. What is proposed
does not depend on where the ship was, so the Metropolis test need only consider the other rules.

A kind's slots beyond its minimum count may be empty. With f slots that are always filled, and j of
the r others, a layout can be written in C(r, j) * (f + j)! ways. The draws are weighted to cancel
that.

Tallies and required cells are *soft*: a chain may miss them, and is then less likely by a factor
of exp(-firmness * miss). So it can cross between layouts that no single valid move connects, as
under a budget that must be spent exactly. The chains that miss nothing are still uniform.
"""

import copy
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Self

import numpy as np

from fleetrules.compile.problem import ABSENT, Choice
from fleetrules.search.arrays import Array, are_clear
from fleetrules.search.chains.house_rules import (
    PAIRED_CHAINS,
    PairRules,
    SoftRules,
    are_open,
    carries_pairs,
)
from fleetrules.search.engine import Engine

# Steps for a move's calls to numpy, and more for each of an optional slot, pairs and soft rules.
_MOVE, _EXTRA = 40, 20
# Steps in each chain: for a try, for each word of it, and for a tally.
_TRY, _WORD, _TALLY = 0.012, 0.002, 0.02
# Lifting a ship and putting one down is as much work as so many tries.
_LIFT = 3
# A move has about enough tries for one to fit, within these bounds.
_FEWEST_TRIES, _MOST_TRIES = 2, 32
# The words of one array of tries. More would leave the processor's cache.
_WORDS_AT_ONCE = 1 << 17
# More chains than this hide the cost of calling numpy no better.
_WIDEST = 4_096
# So firm that no chain ever misses.
HARD = 1e9


class Chains:
    """Many chains of one problem, as arrays with a column for each. At first every slot is empty.

    All work counts towards the steps of `engine`, which also tests whole layouts against the rules
    that the moves do not take into account.
    """

    def __init__(self, engine: Engine, rng: np.random.Generator) -> None:
        self._engine, self.rng = engine, rng
        problem, self._tables = engine.problem, engine.tables
        self._empty = len(problem.ships)
        self._domains = [np.array(domain, np.intp) for domain in problem.domains]
        slots = (slot for slot in problem.slots if problem.domains[slot.kind])
        self.slots = sorted(slots, key=lambda slot: slot.is_optional)
        self._soft = SoftRules(engine)
        has_pairs = problem.pairs and carries_pairs(problem, engine.budget.memory)
        self._pairs = PairRules(engine) if has_pairs else None
        paired = self._pairs.kinds if self._pairs else ()
        self._paired = [number for number, slot in enumerate(self.slots) if slot.kind in paired]
        self._words: int = self._tables.cells.shape[1]
        # The most chains that are worth running side by side.
        self.widest = min(PAIRED_CHAINS if paired else _WIDEST, _WORDS_AT_ONCE // self._words)
        self._tries = [_MOST_TRIES // 4] * len(problem.counts)
        self.firmness = 0.0
        # Whether each move must pass the tests. Otherwise they only choose among the results.
        self.is_strict = False
        self._start(np.full((len(self.slots), 0), self._empty))

    def _start(self, chosen: Array) -> None:
        """`chosen` has a row for each slot, and a column for each chain."""
        self.chosen, self.count = chosen, chosen.shape[1]
        self._occupied = self._tables.occupied(chosen.T)
        self._totals = self._soft.weights.take(chosen, axis=0).sum(axis=0)
        self.misses = self._soft.miss(self._totals)
        # While slots are being filled, what the ships so far bar.
        self._barred: Array | None = None
        # For each kind, how many of its optional slots are filled.
        self._extra = np.zeros((len(self._domains), self.count), np.intp)
        for slot, row in zip(self.slots, chosen, strict=True):
            if slot.is_optional:
                self._extra[slot.kind] += row != self._empty

    def holding(self, layouts: Sequence[Choice]) -> Self:
        """Chains like these, with a layout each."""
        ships = self._engine.problem.ships
        chosen = np.full((len(self.slots), len(layouts)), self._empty)
        for column, layout in enumerate(layouts):
            free = defaultdict(list)
            for number, slot in enumerate(self.slots):
                free[slot.kind].append(number)
            for index in layout:
                if index != ABSENT:
                    chosen[free[ships[index].kind].pop(0), column] = index
        return self._with(chosen)

    def emptied(self, count: int) -> Self:
        return self._with(np.full((len(self.slots), count), self._empty))

    def picking(self, columns: Array) -> Self:
        """Copies of these chains."""
        return self._with(self.chosen.take(columns, axis=1))

    def _with(self, chosen: Array) -> Self:
        self._engine.spend(len(chosen) * (_MOVE / 4 + chosen.shape[1] * self._words * _WORD))
        chains = copy.copy(self)
        chains._start(chosen)
        return chains

    def batch(self, chosen: Array) -> Array:
        """Columns of `chosen` as the rows of a batch."""
        batch = np.full((chosen.shape[1], self._tables.slots), ABSENT, np.int32)
        batch[:, : len(chosen)] = np.where(chosen == self._empty, ABSENT, chosen).T
        return batch

    def valid(self) -> Array:
        """The numbers of the chains that stand on a valid layout."""
        columns = np.flatnonzero(self.misses == 0)
        return columns if self.is_strict else columns[self._pass(self.chosen[:, columns])]

    def _pass(self, chosen: Array) -> Array:
        return self._engine.passes(self.batch(chosen))

    def _turns(self, slots: int) -> Iterator[tuple[int, Array | None]]:
        """The first so many slots, each with what rules on pairs bar to it when its turn comes."""
        paired = [slot for slot in self._paired if slot < slots]
        barred = self._pairs.barred_by_others(self.chosen, paired) if self._pairs else iter(())
        return ((slot, next(barred) if slot in paired else None) for slot in range(slots))

    def sweep(self, slots: int | None = None) -> None:
        """A move of each slot; or of the first so many, while the others are empty."""
        self._barred = None
        for slot, barred in self._turns(len(self.slots) if slots is None else slots):
            self._move(slot, barred)

    def tune(self) -> None:
        """Give each kind about as many tries as it takes for one to fit."""
        last = {slot.kind: number for number, slot in enumerate(self.slots)}
        self._tries = list(self._tries)
        for slot, barred in self._turns(len(self.slots)):
            if slot == last[kind := self.slots[slot].kind]:
                old = self._lift(slot)
                share = self._tried(slot, _MOST_TRIES, barred)[1].mean()
                self._put(slot, old)
                self._tries[kind] = max(_FEWEST_TRIES, round(1 / max(share, 1 / _MOST_TRIES)))

    def fill(self, slot: int, tries: int) -> tuple[float, Array]:
        """Put a ship in the first empty slot, where a try fits.

        Gives the share of all tries that fit, and each chain's estimate of the weight of its ways.
        """
        pairs = self._pairs if slot in self._paired else None
        if pairs and self._barred is None:
            self._barred = pairs.barred_by_all(self.chosen, [s for s in self._paired if s < slot])
        weight = self._odds(slot) + self.slots[slot].is_optional
        drawn, fits = self._tried(slot, tries, self._barred if pairs else None)
        self._put(slot, _first_fitting(drawn, fits, self._empty))
        if pairs:
            self._barred |= pairs.barred_by(self.chosen[slot])
        self._totals += self._soft.weights.take(self.chosen[slot], axis=0)
        self.misses = self._soft.miss(self._totals)
        return fits.mean(), fits.mean(axis=0) * weight

    @property
    def log_weight_when_empty(self) -> float:
        return -sum(math.lgamma(fewest + 1) for fewest, _ in self._engine.problem.counts)

    def filling_steps(self, count: int, tries: int) -> float:
        """The least that it takes to fill every slot of so many chains."""
        return len(self.slots) * self._steps(count, tries, 0)

    def _steps(self, count: int, tries: int, extras: int) -> float:
        each = _TRY * (1 + extras) + self._words * _WORD
        return _MOVE + _EXTRA * extras + count * (tries + _LIFT) * each

    def _odds(self, slot: int) -> Array | int:
        """The weight of all placements together in this empty slot, against leaving it empty."""
        kind, optional, _ = self.slots[slot]
        (fewest, most), placements = self._engine.problem.counts[kind], len(self._domains[kind])
        if not optional:
            return placements
        spare = most - fewest
        odds = [placements * (j + 1) / ((spare - j) * (fewest + j + 1)) for j in range(spare)]
        found: Array = np.array(odds).take(self._extra[kind])
        return found

    def _tried(self, slot: int, tries: int, barred: Array | None) -> tuple[Array, Array]:
        """Draws for an empty slot, in a column for each chain, and which of them fit."""
        kind, optional, _ = self.slots[slot]
        domain, count = self._domains[kind], self.count
        self._engine.spend(self._steps(count, tries, optional + (barred is not None)))
        drawn = domain.take(self.rng.integers(len(domain), size=(tries, count), dtype=np.uint32))
        if optional:
            drawn[self.rng.random(drawn.shape) < 1 / (1 + self._odds(slot))] = self._empty
        rows = max(1, _WORDS_AT_ONCE // (count * self._words))
        parts = (drawn[at : at + rows] for at in range(0, tries, rows))
        reach, occupied = self._tables.reach, self._occupied
        fits = np.concatenate([are_clear(reach.take(part, axis=0), occupied) for part in parts])
        return drawn, fits if barred is None else fits & are_open(drawn, barred)

    def _lift(self, slot: int) -> Array:
        old: Array = self.chosen[slot].copy()
        self._toggle(slot, old, -1)
        self.chosen[slot] = self._empty
        return old

    def _put(self, slot: int, ships: Array) -> None:
        self._toggle(slot, ships, 1)
        self.chosen[slot] = ships

    def _toggle(self, slot: int, ships: Array, sign: int) -> None:
        self._occupied ^= self._tables.cells.take(ships, axis=0)
        if self.slots[slot].is_optional:
            self._extra[self.slots[slot].kind] += sign * (ships != self._empty)

    def _move(self, slot: int, barred: Array | None) -> None:
        old = self._lift(slot)
        tries = self._tries[self.slots[slot].kind]
        new = _first_fitting(*self._tried(slot, tries, barred), old)
        if self.is_strict:
            columns = np.flatnonzero(new != old)
            moved = self.chosen[:, columns]
            moved[slot] = new[columns]
            refused = columns[~self._pass(moved)]
            new[refused] = old[refused]
        self._put(slot, self._accepted(old, new) if self._soft.count else new)

    def _accepted(self, old: Array, new: Array) -> Array:
        """The ships after Metropolis's rule, whose totals and misses it keeps."""
        soft = self._soft
        self._engine.spend(_EXTRA + self.count * soft.count * _TALLY)
        totals = self._totals + soft.weights.take(new, axis=0) - soft.weights.take(old, axis=0)
        misses = soft.miss(totals)
        moves = self.firmness * (misses - self.misses) <= self.rng.standard_exponential(self.count)
        self._totals = np.where(moves[:, None], totals, self._totals)
        self.misses = np.where(moves, misses, self.misses)
        return np.where(moves, new, old)


def _first_fitting(drawn: Array, fits: Array, otherwise: Array | int) -> Array:
    spots = fits.argmax(axis=0) * fits.shape[1] + np.arange(fits.shape[1])
    return np.where(fits.take(spots), drawn.take(spots), otherwise)
