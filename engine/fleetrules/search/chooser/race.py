"""Draws exactly uniform layouts, with whichever engine expects to finish the sample first.

The engines work in short turns, and each turn goes to the one that forecasts the fewest steps to
finish. A forecast depends on how many draws were kept and never on which, so the choice of engine
cannot bias the sample.
"""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from typing import TYPE_CHECKING

from fleetrules.budget import Exhausted
from fleetrules.search.chooser.engines import (
    backtracking,
    chains,
    clauses,
    pair_sweep,
    rejection,
    sweep,
)
from fleetrules.search.chooser.schedule import Attempt, Search, Stage, instead, outcome_of
from fleetrules.search.engine import ListingEngine
from fleetrules.search.questions import Draws

if TYPE_CHECKING:
    from fleetrules.search.arrays import Array
    from fleetrules.search.orders import Order

# Of two with the same forecast, the earlier goes first.
RACERS: tuple[Stage[Draws], ...] = (
    Stage("draw", rejection),
    Stage("draw", sweep, when=lambda s: not s.is_vast),
    Stage("draw", pair_sweep, when=lambda s: s.problem.pairs and not s.is_vast),
)
# A forecast is trusted once so many draws are kept. Draws that are never kept say little of how
# rare that is. So after the first lap, the chains get this share of the steps for a rough count.
_KEPT_TO_TRUST, _FIRST_LAP, _COUNTING_SHARE = 10, 250_000, 0.25
# Where draws are hardly ever kept, the layouts may be few enough to list, or none. So laps of the
# race alternate with turns of the solver, and both grow fourfold each time.
_LAP, _GROWTH = 1_000_000, 4
# The solver has this share of its steps for the search, and the rest to fetch and test layouts.
_SEARCHING_SHARE = 0.25
# Its first turn can list 7,500 layouts. It comes at once if the rough count is near that. It is not
# needed once draws have kept a thousand, and it is hopeless if they suggest ten million in all.
_FEW, _KEPT_WITHOUT_LISTING, _TOO_MANY_TO_LIST = 100_000, 1_000, 10_000_000
# No chain makes a layout in fewer steps than this for each ship. An engine that does goes on.
_CHAINS_AT_BEST = 2


class Race:
    """Runs the exact samplers in turns, giving each turn to the one that expects to finish first.

    With a limit on `steps`, it gives up once none expects to finish in time.
    """

    def __init__(self, search: Search, order: "Order", steps: float = math.inf) -> None:
        self._search, self._order, self._steps = search, order, steps
        self._streams: dict[Attempt[Draws], Iterator[Array]] = {}
        self._leader: Attempt[Draws] | None = None
        self._spent = 0.0
        # The logarithm of the rough count, once there is one.
        self._log_total: float | None = None
        # Under rules on pairs there are two sweeps, and each may have half of the memory.
        memory = search.budget.memory // (2 if search.problem.pairs else 1)
        self._racing = Search(search.problem, replace(search.budget, memory=memory), search.tables)

    @property
    def is_promising(self) -> bool:
        """Whether the order is likely to be filled, as far as can be told."""
        return self._has_forecasts and not self._is_hopeless

    @property
    def _has_forecasts(self) -> bool:
        return self._log_total is not None or self._order.found >= _KEPT_TO_TRUST

    @property
    def _is_hopeless(self) -> bool:
        if not self._has_forecasts or self._steps == math.inf:
            return False
        rest = self._best_forecast
        ships = self._order.wanted * sum(most for _, most in self._search.problem.counts)
        return self._spent + rest > self._steps and rest > ships * _CHAINS_AT_BEST

    @property
    def _best_forecast(self) -> float:
        return min(map(self._forecast, self._streams))

    def _forecast(self, racer: Attempt[Draws]) -> float:
        return racer.engine.forecast(self._order)

    def run(self) -> Iterator["Array"]:
        """Batches that fill the order. Raises Exhausted if it gives up."""
        order, outcome = self._order, outcome_of(None)
        self._streams = {racer: racer.engine.draw(order) for racer in self._racing.attempts(RACERS)}
        try:
            with self._search.naming_what_is_missing():
                for batch in self._batches():
                    if len(batch := order.take(batch)):
                        self._search.budget.report(order.found / order.count)
                        yield batch
        except BaseException as error:
            outcome = outcome_of(error)
            raise
        finally:
            for racer in self._streams:
                if racer is self._leader or racer.engine.spent:
                    racer.end(outcome if racer is self._leader else "fell behind")
                else:
                    expected = self._forecast(racer)
                    racer.log(f"was skipped: it expected {expected:,.0f} steps or more")

    def _batches(self) -> Iterator["Array"]:
        yield from self._lap(min(_FIRST_LAP, self._steps * _COUNTING_SHARE))
        if self._order.wanted and not self._has_forecasts and self._steps < math.inf:
            self._count_roughly()
        seem_few = self._log_total is not None and self._log_total < math.log(_FEW)
        if not seem_few or self._best_forecast < _LAP:
            yield from self._lap(_LAP)
        for scale in (_GROWTH**turn for turn in count()):
            if not self._order.wanted:
                return
            if (seem_few or not self._is_hopeless) and self._is_worth_listing(scale):
                yield from self._listed(_LAP * scale)
            elif self._is_hopeless:
                raise Exhausted("no exact method expects to finish in time")
            yield from self._lap(_LAP * scale * _GROWTH)

    def _lap(self, steps: float) -> Iterator["Array"]:
        """Spells of work, until they have taken so many steps or there is no point in more."""
        end = self._spent + steps
        while self._order.wanted and self._spent < end and not self._is_hopeless:
            self._search.budget.check()
            racer = self._leader = min(self._streams, key=self._forecast)
            before = racer.engine.spent
            try:
                batch = next(self._streams[racer])
            except Exhausted as error:
                racer.end(outcome_of(error))
                del self._streams[racer]
                continue
            finally:
                self._spent += racer.engine.spent - before
            yield batch

    def _count_roughly(self) -> None:
        self._log_total, drawer = -math.inf, self._racing.engine(rejection)
        stage = Stage("estimate", chains, self._steps * _COUNTING_SHARE, 0)
        for attempt in self._search.attempts([stage]):
            with attempt as engine:
                self._log_total = engine.log_total(self._order.rng.spawn(1)[0])
            self._spent += attempt.engine.spent
        drawer.expect(self._log_total)

    def _is_worth_listing(self, scale: int) -> bool:
        order, too_many = self._order, _TOO_MANY_TO_LIST * scale
        # The rough count leaves out the rules that need tests.
        if not self._search.problem.tested and (self._log_total or 0) > math.log(too_many):
            return False
        return (
            self._search.fits_all_engines
            and _LAP * scale <= self._steps / 2
            and self._racing.engine(rejection).likely_total(order) <= too_many
            and (order.unique or order.found <= min(_KEPT_WITHOUT_LISTING * scale, order.wanted))
        )

    def _listed(self, steps: float) -> Iterator["Array"]:
        # What the solver has spent is known only where it is logged, so its whole turn counts.
        self._spent, self._leader = self._spent + steps, None
        shares = steps * _SEARCHING_SHARE, steps * (1 - _SEARCHING_SHARE)
        stages: tuple[Stage[ListingEngine], ...] = (
            Stage("draw", clauses, *shares),
            Stage("draw", backtracking, *shares, instead),
        )
        for attempt in self._search.attempts(stages):
            with attempt as engine:
                batches = engine.draw(self._order)
                while self._order.wanted:
                    yield next(batches)
