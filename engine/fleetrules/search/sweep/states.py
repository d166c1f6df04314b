"""How the sweep packs a state into 64-bit words, and what each placement does to it.

The cells are swept along the board's shorter side. A state is a *window* of the cells ahead, with
a bit set where an earlier ship blocks the cell, and then a field for each *counter*: the ships of
each kind, each tally, the sums that general formulas read, and an outlook (pair_states.py). The
cell under the sweep is the top bit of the first word. A state takes as many words as it needs.
"""

from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from fleetrules.budget import Budget
from fleetrules.compile.circuit import Formula, extremes
from fleetrules.compile.conditions import General, Test
from fleetrules.compile.problem import Problem
from fleetrules.geometry.masks import bits, lowest, mask_of
from fleetrules.search.arrays import Array
from fleetrules.search.sweep.pair_states import Outlooks

# A field and the weights added to it must fit a signed 64-bit integer.
_WIDEST_FIELD = 60
# General formulas keep their sums to the end of the sweep, which multiplies the states.
_FORMULA_BITS = 16


@dataclass
class Counter:
    """A field that holds `start` plus a sum of weights, and never more than `top`."""

    weights: dict[int, int]
    start: int
    top: int
    # The range that the field must end in. None: a formula reads it when the sweep is over.
    final: tuple[int, int] | None
    # What passing `top` means: the state stays at the top, or else it is dropped.
    saturates: bool = False
    # A kind's field sets its own top bit when the kind is full, so one test covers both.
    guarded: bool = False
    word: int = 0
    shift: int = 0

    @property
    def mask(self) -> int:
        return (1 << self.top.bit_length()) - 1

    def read(self, keys: list[Array]) -> Array:
        return (keys[self.word] >> self.shift & self.mask).view(np.int64)


class Step(NamedTuple):
    """The placements whose first cell is one cell. The arrays have a row for each word."""

    placements: list[int]
    test: Array
    block: Array
    add: Array
    tallies: list[tuple[Counter, Array]]
    closing: list[Counter]
    required: bool
    # The field of the outlook, and its table for this cell.
    outlook: tuple[Counter, Array] | None


class Packing:
    """The layout of the states of one problem, which gives the `Step` for each cell."""

    def __init__(self, problem: Problem, budget: Budget, outlooks: Outlooks | None = None) -> None:
        self.problem, self._budget = problem, budget
        self._allowed = [index for domain in problem.domains for index in domain]
        self.counters: list[Counter] = []
        # Each formula comes with the counter that each of its gates reads, if any.
        self._formulas: list[tuple[Formula, list[Counter | None]]] = []
        # What the sweep cannot carry.
        self.residual: list[Test] = [] if outlooks else [pair.holds for pair in problem.pairs]
        self._count_kinds()
        self._count_tallies()
        self._shared: dict[frozenset[tuple[int, int]], Counter] = {}
        for general in problem.generals:
            if not self._carry(general):
                self.residual.append(general.holds)
        self.counters += self._shared.values()
        self._outlooks, self._outlook = outlooks, Counter({}, 0, 0, None)
        self._lay_out()

    def _count_kinds(self) -> None:
        for domain, (fewest, most) in zip(self.problem.domains, self.problem.counts, strict=True):
            if most:
                full = 1 << (most - 1).bit_length()
                final = (full - most + fewest, full)
                weights = dict.fromkeys(domain, 1)
                self.counters.append(Counter(weights, full - most, full, final, guarded=True))

    def _range(self, weights: dict[int, int]) -> tuple[int, int]:
        """The least and the most that the sum can be at any point of the sweep."""
        bounds = self.problem.circuit.weight_bounds
        return (
            bounds({index: weight for index, weight in weights.items() if weight < 0})[0],
            bounds({index: weight for index, weight in weights.items() if weight > 0})[1],
        )

    def _count_tallies(self) -> None:
        for tally in self.problem.tallies:
            least, most = self._range(tally.weights)
            low = least if tally.low is None else tally.low
            high = most if tally.high is None else tally.high
            saturates = least == 0 and tally.high is None
            top = most - least if least else low if saturates else high
            if max(most - least, top).bit_length() > _WIDEST_FIELD:
                self.residual.append(self.problem.tally_test(tally))
            else:
                final = (low - least, high - least)
                self.counters.append(Counter(tally.weights, -least, top, final, saturates))

    def _carry(self, general: General) -> bool:
        """Give a small formula the counters that it reads, and tell whether they fit."""
        if general.literal is None:
            return False
        formula, allowed = self.problem.circuit.formula(general.literal), set(self._allowed)
        shared, counters = dict(self._shared), []
        tops: dict[frozenset[tuple[int, int]], int] = {}
        for weights, inner, bound in formula.gates.values():
            weights = {index: weight for index, weight in weights.items() if index in allowed}
            counter = None
            if weights:
                least, most = self._range(weights)
                if (most - least) >> _WIDEST_FIELD:
                    return False
                key = frozenset(weights.items())
                counter = shared.setdefault(key, Counter(weights, -least, 0, None, True))
                enough = max(1, bound - extremes(inner)[0])
                top = most - least if least else min(most, enough)
                tops[key] = max(top, tops.get(key, counter.top))
                if sum(tops.get(k, c.top).bit_length() for k, c in shared.items()) > _FORMULA_BITS:
                    return False
            if max(abs(bound), sum(map(abs, inner.values()))) >> _WIDEST_FIELD:
                return False
            counters.append(counter)
        for key, top in tops.items():
            shared[key].top = top
        self._shared = shared
        self._formulas.append((formula, counters))
        return True

    def _sweeps_by_columns(self) -> bool:
        """Keep the window short; failing that, the tallies open for fewest lines."""
        problem, topology = self.problem, self.problem.compiled.topology
        if topology.narrow_sweep:
            return topology.narrow_sweep == "columns"
        firsts = [
            {topology.position(problem.ships[index].positions[0]) for index in tally.weights}
            for tally in problem.tallies
        ]
        rows, columns = (sum(len({p[axis] for p in found}) for found in firsts) for axis in (0, 1))
        return columns < rows

    def _lay_out(self) -> None:
        problem, topology = self.problem, self.problem.compiled.topology
        by_columns = self._sweeps_by_columns()
        order = [
            c for line in (topology.columns if by_columns else topology.rows) for c in bits(line)
        ]
        position = {cell: t for t, cell in enumerate(order)}
        self.length = len(order)

        def swept(place: int) -> int:
            self._budget.check()
            return mask_of(map(position.__getitem__, bits(place & topology.full)))

        self._required = swept(problem.required)
        starting: dict[int, list[tuple[int, int]]] = defaultdict(list)
        for index in self._allowed:
            cells = swept(problem.ships[index].cells)
            starting[lowest(cells)].append((index, cells))
        # A blocked cell that no later placement could use would only tell equal states apart.
        self._moves: dict[int, list[tuple[int, int, int]]] = {}
        later, window = self._required, 1
        for t in reversed(range(self.length)):
            moves = [
                (i, c >> t + 1, (swept(problem.reach(i)) & later) >> t + 1) for i, c in starting[t]
            ]
            self._moves[t] = moves
            window = max([window, *((cells | reach).bit_length() for _, cells, reach in moves)])
            for _, cells in starting[t]:
                later |= cells

        if self._outlooks:
            cells_in_order = ([index for index, _ in starting[t]] for t in range(self.length))
            self._outlook.top = self._outlooks.highest_number(cells_in_order)
            self.counters.append(self._outlook)
        self.window = [
            ((1 << min(64, left)) - 1) << max(0, 64 - left) for left in range(window, 0, -64)
        ]
        self.side, self.depth = topology.height if by_columns else topology.width, window
        room, used = -window % 64, 0
        for counter in self.counters:
            size = counter.top.bit_length()
            if used + size > room:
                self.window.append(0)
                room, used = 64, 0
            counter.word, counter.shift = len(self.window) - 1, used if size else 0
            used += size
        first_cell = {index: t for t, moves in starting.items() for index, _ in moves}
        self._closing: dict[int, list[Counter]] = defaultdict(list)
        for counter in self.counters:
            if counter.final:
                self._closing[max(map(first_cell.__getitem__, counter.weights), default=0)].append(
                    counter
                )

    def start(self) -> list[Array]:
        values = [0] * len(self.window)
        for counter in self.counters:
            values[counter.word] |= counter.start << counter.shift
        return [np.array([value], np.uint64) for value in values]

    def _words(self, ahead: int) -> list[int]:
        """Cells counted from the next one, as the bits of a state that has moved on to it."""
        size = 64 * len(self.window)
        top_first = int(f"{ahead:0{size}b}"[::-1], 2)
        return [top_first >> shift & (1 << 64) - 1 for shift in range(size - 64, -1, -64)]

    def step(self, t: int) -> Step:
        moves = self._moves[t]
        placements = [index for index, _, _ in moves]
        test = [self._words(cells) for _, cells, _ in moves]
        block = [self._words(reach) for _, _, reach in moves]
        add = [[0] * len(self.window) for _ in moves]
        tallies = []
        for counter in self.counters:
            weights = [counter.weights.get(index, 0) for index in placements]
            if counter.guarded:
                for move, weight in enumerate(weights):
                    test[move][counter.word] |= weight * counter.top << counter.shift
                    add[move][counter.word] |= weight << counter.shift
            elif any(weights):
                tallies.append((counter, np.array(weights, np.int64)))
        tables = (
            np.array(x, np.uint64).reshape(len(moves), len(self.window)).T
            for x in (test, block, add)
        )
        test_words, block_words, add_words = tables
        required = bool(self._required >> t & 1)
        outlook = (self._outlook, self._outlooks.table(t, placements)) if self._outlooks else None
        return Step(
            placements,
            test_words,
            block_words,
            add_words,
            tallies,
            self._closing[t],
            required,
            outlook,
        )

    def accepted(self, keys: list[Array]) -> Array:
        """Which final states meet the general formulas."""
        keep = np.ones(len(keys[0]), bool)
        for formula, counters in self._formulas:
            sums = (c.read(keys) - c.start if c else 0 for c in counters)
            keep &= formula.holds(sums, np.int64)
        return keep
