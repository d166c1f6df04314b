"""The race between the engines that draw exactly uniform layouts.

Each spell of work goes to the engine that expects to finish first, or else the earlier one. That
depends on how many draws were kept and never on which, so it cannot bias them.

Under an allowance, the race is called off as soon as no engine expects to finish within it. Draws
that are never kept say little of how rare that is, so the chains are asked for a rough count.
"""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from fleetrules.budget import Budget, Exhausted
from fleetrules.compile.problem import Problem
from fleetrules.search.attempts import Attempt, outcome_of, skip
from fleetrules.search.chooser.turns import Try, is_vast
from fleetrules.search.engine import Engine, Question

if TYPE_CHECKING:
    from fleetrules.search.arrays import Array
    from fleetrules.search.orders import Order

# The plain sweep mostly does as well with tests, so the one that carries pairs starts behind.
_HANDICAPS = {"pair_sweep": 2_000_000}
# Where draws are hardly ever kept, the layouts may be few enough to list, or none. So after this
# much drawing a listing gets nearly as much, and again whenever the drawing has grown fourfold.
_DRAWING_BEFORE_LISTING, _LISTING_GROWTH = 1_500_000, 4
_LISTING = Try("clauses", 250_000, for_tests=750_000)
# Its first turn can list 10,000. It is not needed once draws have kept a tenth as many, and it is
# hopeless if they suggest a thousand times as many.
_KEPT_WITHOUT_LISTING, _TOO_MANY_TO_LIST = 1_000, 10_000_000
# A forecast is trusted once so many draws are kept. If they are not after so much drawing, the
# chains have this share of the allowance for their rough count.
_KEPT_TO_TRUST, _DRAWING_BEFORE_COUNTING, _COUNTING_SHARE = 10, 250_000, 0.25
# With a rough count below this, or none, the layouts get a listing at once and one more at the end.
_FEW = 100_000
# No chain makes a layout in fewer steps than this for each ship. An engine that does goes on.
_CHAINS_AT_BEST = 2


class Race:
    """`chains` goes with an allowance of `steps`."""

    def __init__(
        self,
        problem: Problem,
        order: "Order",
        budget: Budget,
        steps: float = math.inf,
        chains: Engine | None = None,
    ) -> None:
        self._problem, self._order, self._budget = problem, order, budget
        self._steps, self._chains = steps, chains
        self._streams: dict[Attempt, Iterator[Array]] = {}
        # Engines that gave up are gone, but their work still counts.
        self._spent = self._drawing = 0.0
        self._is_counted = self._may_be_few = False
        self._listing_scale = 1

    @property
    def is_promising(self) -> bool:
        """Whether the order is likely to be filled, as far as can be told."""
        return self._has_forecasts and not self._is_hopeless()

    @property
    def _has_forecasts(self) -> bool:
        return self._is_counted or self._order.found >= _KEPT_TO_TRUST

    def run(self) -> Iterator["Array"]:
        """Batches that fill the order. Raises Exhausted if the race is called off."""
        order, leader, outcome = self._order, None, outcome_of(None)
        self._enter_racers()
        try:
            while order.wanted:
                self._budget.check()
                self._review()
                leader = min(self._streams, key=self._forecast)
                if (batch := self._spell(leader)) is not None and len(batch := order.take(batch)):
                    self._budget.report(order.found / order.count)
                    yield batch
        except BaseException as error:
            outcome = outcome_of(error)
            raise
        finally:
            for racer in self._streams:
                if racer is leader or racer.engine.spent:
                    racer.end(outcome if racer is leader else "fell behind")
                else:
                    expected = racer.engine.forecast(order.count)
                    skip(
                        Question.DRAW,
                        racer.engine.name,
                        f"it expected {expected:,.0f} steps or more",
                    )

    def _enter_racers(self) -> None:
        budget = self._budget
        rejection = self._enter(Try("rejection", for_tests=0), budget)
        if self._chains:
            # On a large board they are most of the memory.
            self._chains.tables = rejection.tables
        if self._chains and is_vast(self._problem):
            skip(Question.DRAW, "sweep", "the board is too wide")
            return
        self._enter(Try("sweep", for_tests=0), budget)
        if self._problem.pairs:
            # The plain sweep may be holding its layers too.
            self._enter(Try("pair_sweep", for_tests=0), replace(budget, memory=budget.memory // 2))

    def _enter(self, turn: Try, budget: Budget) -> Engine:
        racer = turn.at(Question.DRAW, self._problem, budget)
        self._streams[racer] = racer.engine.draw(self._order)
        return racer.engine

    def _forecast(self, racer: Attempt) -> float:
        engine, order = racer.engine, self._order
        handicap = 0 if engine.spent else _HANDICAPS.get(engine.name, 0)
        # A listing cannot tell its cost, and is only entered when it is to have its turn.
        return (
            -1
            if engine.name == _LISTING.engine
            else engine.forecast(order.wanted, order.found) + handicap
        )

    def _spell(self, racer: Attempt) -> "Array | None":
        engine = racer.engine
        spent, drawing = engine.spent, engine.drawing
        try:
            return next(self._streams[racer])
        except Exhausted as error:
            racer.end(outcome_of(error))
            del self._streams[racer]
            return None
        finally:
            # What the solver has spent is known only where it is logged, so it must not count.
            if engine.name != _LISTING.engine:
                self._spent += engine.spent - spent
            self._drawing += engine.drawing - drawing

    def _is_hopeless(self) -> bool:
        rest = min(map(self._forecast, self._streams), default=math.inf)
        ships = self._order.wanted * sum(most for _, most in self._problem.counts)
        return self._spent + rest > self._steps and rest > ships * _CHAINS_AT_BEST

    def _review(self) -> None:
        """Ask for the rough count, enter a listing or call the race off, where it is time to."""
        is_slow = self._drawing >= min(_DRAWING_BEFORE_COUNTING, self._steps * _COUNTING_SHARE)
        if self._chains and is_slow and not self._has_forecasts:
            self._count_roughly(self._chains)
        if self._drawing >= _DRAWING_BEFORE_LISTING * self._listing_scale:
            self._list_if_worth_it()
        if self._has_forecasts and self._is_hopeless():
            if self._may_be_few:
                self._may_be_few = False
                self._list_if_worth_it()
            if self._is_hopeless():
                raise Exhausted("no exact method expects to finish in time")

    def _count_roughly(self, chains: Engine) -> None:
        self._is_counted, log_total = True, -math.inf
        with Attempt(Question.ESTIMATE, chains, self._steps * _COUNTING_SHARE):
            log_total = chains.log_total(self._order.rng.spawn(1)[0])
        self._spent += chains.spent
        for racer in self._streams:
            racer.engine.expect(log_total)
        if log_total < math.log(_FEW):
            self._may_be_few = True
            self._list_if_worth_it()

    def _list_if_worth_it(self) -> None:
        order, scale = self._order, self._listing_scale
        self._listing_scale *= _LISTING_GROWTH
        turn = _LISTING.times(scale)
        likely = max(racer.engine.likely_total(order.found) for racer in self._streams)
        if (
            # A listing takes a second engine's memory.
            self._problem.compiled.footprint.whole <= self._budget.memory
            and turn.steps + turn.for_tests <= self._steps / 2
            and likely <= _TOO_MANY_TO_LIST * scale
            and (order.unique or order.found <= min(_KEPT_WITHOUT_LISTING * scale, order.wanted))
        ):
            self._spent += turn.steps + turn.for_tests
            self._enter(turn, self._budget)
