"""The frontier sweep as an engine. Once it has counted the layouts, it can give any by its number.

A sweep that gives up keeps its place, and goes on from there if it is given more steps.
"""

import random
from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property

import numpy as np

from fleetrules.budget import Budget, Exhausted
from fleetrules.compile.conditions import Test
from fleetrules.compile.problem import Choice, Problem
from fleetrules.search.arrays import Array, below
from fleetrules.search.counting import sampled
from fleetrules.search.engine import ROUND, TEST, Census, Engine, Question, no_layout
from fleetrules.search.frontier import LASTING_SHARE, Frontier
from fleetrules.search.orders import BATCH, Order
from fleetrules.search.pair_states import Bars
from fleetrules.search.states import Packing

# Steps to lay out a placement, to follow an edge, and to walk one layout back over one cell.
_PLACEMENT, _EDGE, _WALK = 15, 0.045, 0.02
# States of several words are grouped by a hash, which costs each edge more for each word: a little
# while a layer fits in the processor's cache, and a lot after that.
_CACHED_WORD, _WORD, _CACHED_EDGES = 0.005, 0.03, 200_000
# Looking an outlook up, and sorting states that it has put out of order.
_OUTLOOK = 0.02
# Unlike a draw that fails, a cell swept is progress, so only this share of it counts as drawing.
_DRAWING_SHARE = 1 / 8
# Under uncarried conditions: the layouts that take a second or two to test, for a find, a draw
# and a count. Of more than these, only a sample is tested.
_TESTED_TO_FIND, _TESTED_TO_DRAW, _TESTED_TO_COUNT = 20_000, 30_000, 50_000
# Layouts for one walk back, which costs nearly as much for one as for hundreds.
_VARIED_BATCH, _TESTED_BATCH, _LONG_BATCH = 500, 2_000, 20_000
# Where draws are turned down, each walk is this many times as long as the last.
_GROWTH = 8


class Sweep(Engine):
    name = "sweep"
    answers = frozenset(Question) - {Question.MIX}

    def __init__(self, problem: Problem, budget: Budget) -> None:
        super().__init__(problem, budget)
        self._frontier: Frontier | None = None
        self._varied: Iterator[Choice] | None = None
        # The steps that went on testing draws, and how many of those passed.
        self._testing, self._passed = 0.0, 0

    @cached_property
    def _packing(self) -> Packing:
        return Packing(self.problem, self.budget)

    @cached_property
    def uncarried(self) -> list[Test]:
        return self._packing.residual

    def forecast(self, wanted: int = 0, found: int = 0) -> float:
        """Rough. Once it is done, no draw beats a walk, unless tests turn most of them down."""
        frontier, cells = self._frontier, len(self.tables.topology.cells)
        walk = wanted * cells * _WALK
        if not frontier:
            return walk + len(self.problem.ships) * _PLACEMENT + cells * ROUND
        if frontier.done:
            return wanted * self._testing / (self._passed + 1)
        edges = frontier.edges_ahead + (frontier.edges_again if wanted else 0)
        rounds = (cells - frontier.position) * self._round
        return walk + edges * self._edge_price(frontier) + rounds

    @property
    def _round(self) -> float:
        """The steps that a cell takes, however few its states."""
        return ROUND

    def find(self) -> Choice | None:
        frontier = self._finished()
        total = frontier.total
        tried = min(total, _TESTED_TO_FIND if self.uncarried else 1)
        ranks = [total * number // tried for number in range(tried)]
        valid = self._numbered(np.array(ranks, np.uint64 if total < 1 << 64 else object))
        if not len(valid) and tried < total:
            raise Exhausted("it cannot carry every rule")
        return valid[0].tolist() if len(valid) else None

    def layouts(self, by_cells: bool = False) -> Iterator[Choice]:
        total = self._finished().total
        for start in range(0, total, _LONG_BATCH):
            ranks = np.arange(start, min(total, start + _LONG_BATCH), dtype=np.uint64)
            yield from self._numbered(ranks if total < 1 << 64 else ranks.astype(object)).tolist()

    def vary(self, rng: random.Random) -> Choice | None:
        self._varied = self._varied or self._at_random(np.random.default_rng(rng.getrandbits(64)))
        return next(self._varied, None)

    def _at_random(self, rng: np.random.Generator) -> Iterator[Choice]:
        total = self._finished().total
        while total:
            valid = self._numbered(below(rng, total, _VARIED_BATCH))
            if not len(valid):
                raise Exhausted("it cannot carry every rule")
            yield from valid.tolist()

    def count(self, with_uses: bool) -> Census:
        frontier = self._finished(keep=with_uses or bool(self.uncarried), walk_back=with_uses)
        if self.uncarried and frontier.total > _TESTED_TO_COUNT:
            raise Exhausted("it cannot carry every rule, and leaves too many layouts to test")
        if self.uncarried:
            return super().count(with_uses)
        return Census(frontier.total, frontier.uses() if with_uses else [])

    def estimate(self) -> Census:
        total = self._finished().total

        def draw(rng: np.random.Generator, count: int) -> Array:
            return self._walked(below(rng, total, count))

        return sampled(self, draw, Fraction(total), _LONG_BATCH) if total else self.count(True)

    def draw(self, order: Order) -> Iterator[Array]:
        frontier = self._started(keep=True)
        while not frontier.done:
            self._advance(frontier)
            self.drawing += frontier.edges * _EDGE * _DRAWING_SHARE
            if not frontier.done:
                yield self.tables.batch([])
        total, tests = frontier.total, self.uncarried
        if not total:
            raise no_layout(self.problem)
        if (order.unique and total <= 2 * order.count) or (tests and total <= _TESTED_TO_DRAW):
            everything = self._numbered(np.arange(total, dtype=np.uint64))
            yield from order.draws_from(everything, self.problem)
        # Where layers must be made again, one long walk beats many short ones.
        longest = BATCH if frontier.is_whole else _GROWTH * BATCH
        # It may take a quarter of the memory: a row of the batch, and a few ranks, for each layout.
        longest = min(longest, 1 + self.budget.memory // 4 // (4 * self.tables.slots + 80))
        size = order.wanted
        while True:
            size = min(size, longest)
            batch = self._walked(below(order.rng, total, size))
            part_size = _TESTED_BATCH if tests else size
            for start in range(0, size, part_size):
                part = batch[start : start + part_size]
                self.drawing += len(part) * (TEST if tests else _WALK * frontier.length)
                before, valid = self.spent, self.passing(part)
                self._testing += self.spent - before
                self._passed += len(valid)
                yield valid
            size = size * _GROWTH if tests or (order.unique and order.found) else order.wanted

    def _started(self, keep: bool) -> Frontier:
        if not self._frontier or (keep and not self._frontier.keeps):
            self._frontier = Frontier(self._packing, self.problem, self.budget, keep)
            self.spent += len(self.problem.ships) * _PLACEMENT
        return self._frontier

    def _edge_price(self, frontier: Frontier) -> float:
        words = len(self._packing.window)
        each_word = _CACHED_WORD if frontier.edges < _CACHED_EDGES else _WORD
        return _EDGE + (words * each_word if words > 1 else 0)

    def _advance(self, frontier: Frontier) -> None:
        frontier.advance()
        self.spend(ROUND + frontier.edges * self._edge_price(frontier))

    def _finished(self, keep: bool = True, walk_back: bool = False) -> Frontier:
        """Gives up as soon as the rest is plainly more than the allowance."""
        frontier = self._started(keep)
        while not frontier.done:
            edges = frontier.fewest_edges_ahead
            if walk_back:
                edges += frontier.edges_behind + edges
            rounds = (self._round - ROUND) * (frontier.length - frontier.position) * LASTING_SHARE
            if (needed := ROUND + rounds + edges * self._edge_price(frontier)) > self.left:
                raise Exhausted(f"it expects to need at least {needed:,.0f} more")
            self._advance(frontier)
        return frontier

    def _walked(self, ranks: Array) -> Array:
        """The layouts with these numbers, before the tests."""
        frontier = self._finished()
        if not len(ranks):
            return self.tables.batch([])
        self.spend(len(ranks) * frontier.length * _WALK)
        return frontier.unrank(ranks)

    def _numbered(self, ranks: Array) -> Array:
        return self.passing(self._walked(ranks))


class PairSweep(Sweep):
    """It carries rules on pairs too, which may leave it far more states."""

    name = "pair_sweep"

    @cached_property
    def _bars(self) -> Bars:
        return Bars(self.problem, self.budget, self._charge)

    def _charge(self, steps: float) -> None:
        """A cell is never left half swept, so the allowance is looked at only after it."""
        self.spent += steps

    @cached_property
    def _packing(self) -> Packing:
        return Packing(self.problem, self.budget, self._bars if self.problem.pairs else None)

    @property
    def _round(self) -> float:
        return ROUND + self._bars.latest_steps

    def _edge_price(self, frontier: Frontier) -> float:
        return super()._edge_price(frontier) + _OUTLOOK
