"""The sweep as an engine. Once it has counted the layouts, it can give any by its number.

A sweep that gives up keeps its place, and goes on from there if it is given more steps.
"""

import random
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from fleetrules.budget import Budget, Exhausted
from fleetrules.compile.conditions import Test
from fleetrules.compile.problem import Choice, Problem
from fleetrules.compile.twins import dealt_out, merged, twins_of
from fleetrules.search.arrays import Array
from fleetrules.search.engine import ROUND, Census, Engine, LazyTables, no_layout
from fleetrules.search.orders import BATCH, Order
from fleetrules.search.random_choices import below
from fleetrules.search.sweep.layers import Layers
from fleetrules.search.sweep.pair_states import Outlooks
from fleetrules.search.sweep.states import Packing

# Steps to lay out a placement, to follow an edge, and to walk one layout back over one cell.
_PLACEMENT, _EDGE, _WALK = 15, 0.045, 0.02
# States of several words are grouped by a hash, which costs each edge so much more for each word.
_WORD = 0.02
# Looking an outlook up, and sorting states that it has put out of order.
_OUTLOOK = 0.02
# What the tables of outlooks usually take, which cannot be told before they are made.
_OUTLOOK_TABLES = 2_000_000
# The guess at the work ahead is rough, so the sweep gives up only if half of it is too much.
_LOW_SIDE = 0.5
# Under uncarried conditions, every layout is tested if there are no more than a few seconds' worth.
_FEW_TO_TEST = 50_000
# The room for kept layers. A heat map walks back once, and its whole process stays under 512 MiB,
# which `python -m benchmarks memory` checks. A large sample walks back often, so it has more.
_ROOM_FOR_USES, _ROOM_FOR_DRAWS = 380 << 20, 500 << 20
# Layouts for one walk back, which costs nearly as much for one as for hundreds.
_SMALL_BATCH = 2_000
# Where draws are turned down, each walk is this many times as long as the last.
_GROWTH = 8


class Sweep(Engine):
    """Counts layouts exactly, and draws them uniformly.

    Rules on pairs are not part of its states, so it tests them on finished layouts.
    """

    name = "sweep"

    def __init__(self, problem: Problem, budget: Budget, tables: LazyTables) -> None:
        super().__init__(problem, budget, tables)
        self._layers: Layers | None = None
        self._varied: list[Choice] = []
        # The steps that went on testing draws, and how many of those passed.
        self._testing, self._passed = 0.0, 0

    @cached_property
    def _packing(self) -> Packing:
        return Packing(self.problem, self.budget)

    @cached_property
    def _twins(self) -> list[list[int]]:
        return [] if self.problem.tested else twins_of(self.problem, only_fixed=True)

    @cached_property
    def _counted(self) -> Packing:
        """The packing for a count, which needs no layouts and so can merge twins."""
        if not self._twins:
            return self._packing
        return Packing(merged(self.problem, self._twins), self.budget)

    @cached_property
    def uncarried(self) -> list[Test]:
        return self._packing.residual

    def forecast(self, order: Order) -> float:
        """Rough. Once it is done, no draw beats a walk, unless tests turn most of them down."""
        layers, cells = self._layers, len(self.tables.topology.cells)
        walk = order.wanted * cells * _WALK
        if not layers:
            return walk + len(self.problem.ships) * _PLACEMENT + cells * ROUND
        if layers.done:
            return order.wanted * self._testing / (self._passed + 1)
        return walk + self._steps_for(layers, layers.edges_ahead + layers.edges_again)

    def _steps_for(self, layers: Layers, edges: float) -> float:
        """What the rest of the cells will take, if they have so many edges."""
        return edges * self._edge_price + (layers.length - layers.position) * self._round

    @property
    def _round(self) -> float:
        """The steps that a cell takes, however few its states."""
        return ROUND

    def find(self) -> Choice | None:
        try:
            total = self._finished(self._packing).total
            tried = min(total, _FEW_TO_TEST if self.uncarried else 1)
            ranks = [total * number // tried for number in range(tried)]
            valid = self._numbered(np.array(ranks, np.uint64 if total < 1 << 64 else object))
        finally:
            self._layers = None  # The solver's turn may be long, and should have the memory.
        if not len(valid) and tried < total:
            raise Exhausted("it cannot carry every rule")
        return valid[0].tolist() if len(valid) else None

    def vary(self, rng: random.Random) -> Choice | None:
        if not self._varied and (total := self._finished(self._packing).total):
            ranks = below(np.random.default_rng(rng.getrandbits(64)), total, _SMALL_BATCH)
            self._varied = self._numbered(ranks).tolist()
            if not self._varied:
                raise Exhausted("it cannot carry every rule")
        return self._varied.pop() if self._varied else None

    def count(self, with_uses: bool) -> Census:
        if not self.uncarried:
            layers = self._finished(self._counted, _ROOM_FOR_USES if with_uses else 0, with_uses)
            uses, self._layers = layers.uses() if with_uses else [], None
            return Census(*dealt_out(layers.total, uses, self.problem, self._twins))
        total = self._finished(self._packing).total
        if total > _FEW_TO_TEST:
            raise Exhausted("it cannot carry every rule, and leaves too many layouts to test")
        valid = self._numbered(np.arange(total, dtype=np.uint64))
        return Census(len(valid), self.tables.uses(valid).tolist())

    def draw(self, order: Order) -> Iterator[Array]:
        layers = self._started(self._packing, _ROOM_FOR_DRAWS)
        while not layers.done:
            self._advance(layers)
            if not layers.done:
                yield self.tables.batch([])
        total, tests = layers.total, self.uncarried
        if not total:
            raise no_layout(self.problem)
        if (order.unique and total <= 2 * order.count) or (tests and total <= _FEW_TO_TEST):
            everything = self._numbered(np.arange(total, dtype=np.uint64))
            yield from order.draws_from(everything, self.problem)
        # Where layers must be made again, one long walk beats many short ones.
        longest = BATCH if layers.is_whole else _GROWTH * BATCH
        # It may take a quarter of the memory: a row of the batch, and a few ranks, for each layout.
        longest = min(longest, 1 + self.budget.memory // 4 // (4 * self.tables.slots + 80))
        size = order.wanted
        while True:
            size = min(size, longest)
            batch = self._walked(below(order.rng, total, size))
            part_size = _SMALL_BATCH if tests else size
            for start in range(0, size, part_size):
                part = batch[start : start + part_size]
                before, valid = self.spent, self.passing(part)
                self._testing += self.spent - before
                self._passed += len(valid)
                yield valid
            size = size * _GROWTH if tests or (order.unique and order.found) else order.wanted

    def _started(self, packing: Packing, room: int) -> Layers:
        layers = self._layers
        if not layers or layers.packing is not packing or (room and not layers.keeps):
            layers = self._layers = Layers(packing, self.budget, room)
            self.spent += len(self.problem.ships) * _PLACEMENT
        return layers

    @property
    def _edge_price(self) -> float:
        words = len(self._packing.window)
        return _EDGE + (words * _WORD if words > 1 else 0)

    def _advance(self, layers: Layers) -> None:
        layers.advance()
        self.spend(ROUND + layers.edges * self._edge_price)

    def _finished(
        self, packing: Packing, room: int = _ROOM_FOR_DRAWS, walk_back: bool = False
    ) -> Layers:
        """The whole sweep. It gives up as soon as the rest is plainly more than the allowance."""
        layers = self._started(packing, room)
        while not layers.done:
            edges = layers.edges_ahead
            if walk_back:
                edges += layers.edges_behind + edges
            if (needed := self._steps_for(layers, edges) * _LOW_SIDE) > self.left:
                raise Exhausted(f"it expects to need at least {needed:,.0f} more")
            self._advance(layers)
        return layers

    def _walked(self, ranks: Array) -> Array:
        """The layouts with these numbers, before the tests."""
        layers = self._finished(self._packing)
        if not len(ranks):
            return self.tables.batch([])
        self.spend(len(ranks) * layers.length * _WALK)
        return layers.unrank(ranks)

    def _numbered(self, ranks: Array) -> Array:
        return self.passing(self._walked(ranks))


class PairSweep(Sweep):
    """A sweep that tracks rules on pairs in its states, and so may have far more states."""

    name = "pair_sweep"

    @cached_property
    def _outlooks(self) -> Outlooks:
        return Outlooks(self.problem, self.budget, self._charge)

    def _charge(self, steps: float) -> None:
        """A cell is never left half swept, so the allowance is looked at only after it."""
        self.spent += steps

    @cached_property
    def _packing(self) -> Packing:
        return Packing(self.problem, self.budget, self._outlooks)

    def forecast(self, order: Order) -> float:
        return super().forecast(order) + (0 if self._layers else _OUTLOOK_TABLES)

    @property
    def _round(self) -> float:
        return ROUND + self._outlooks.latest_steps

    @property
    def _edge_price(self) -> float:
        return super()._edge_price + _OUTLOOK
