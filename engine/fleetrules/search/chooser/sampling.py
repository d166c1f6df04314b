"""Choosing how a sample is drawn: exactly uniform where there is time, or else as near as can be.

The exact engines come first (race.py), then the Markov chains, and last the solvers (varying.py).
"""

import random
import sys
from collections.abc import Iterator
from enum import StrEnum
from typing import TYPE_CHECKING, NamedTuple

from fleetrules.budget import Budget, Exhausted
from fleetrules.compile.footprint import require_memory
from fleetrules.compile.problem import Choice, Problem
from fleetrules.errors import Impossible, Undecided
from fleetrules.search.chooser.engines import chains
from fleetrules.search.chooser.race import Race
from fleetrules.search.chooser.schedule import Search, Share, Stage
from fleetrules.search.chooser.varying import distinct, varied
from fleetrules.search.engine import no_layout

if TYPE_CHECKING:
    from fleetrules.search.arrays import Array
    from fleetrules.search.orders import Order

# The exact methods may have this part of the steps, which leaves the rest time. Under WebAssembly,
# a step of theirs takes up to three microseconds.
_EXACT_PART = 0.25 if sys.platform == "emscripten" else 0.75
# With no time-out they have an hour.
_EXACT = Share(_EXACT_PART, 3_600_000_000)
# For a caller who would rather not wait. Two fleets of any built-in take a tenth of it.
_EXACT_READILY = Share(_EXACT_PART, 2_000_000)
# For the chains to forget their starts. The slowest fleet on 10×10 takes a tenth of the first.
_MIX_READILY, _MIX = Share(0.25, 4_000_000), Share(0.25, 30_000_000)


class Fairness(StrEnum):
    """How near to equally likely the layouts of a sample are."""

    UNIFORM = "uniform"
    CLOSE = "close to uniform"
    VARIED = "varied"


class Sampled(NamedTuple):
    """A batch of layouts, and how fairly they were drawn."""

    batch: "Array"
    fairness: Fairness


def sample(
    problem: Problem, order: "Order", budget: Budget, uniform: bool | None, readily: bool = False
) -> Iterator[Sampled]:
    """Batches that fill the order. With `uniform` None, they are uniform if there is time.

    With `readily`, the exact engines get only a second or two.
    """
    if problem.obstacle:
        raise no_layout(problem)
    search = Search(problem, budget)
    if uniform:
        yield from _exactly(search, order)
        return
    # Batches wait here until it is known how the rest will be drawn, so that one word is true of
    # the whole sample.
    held: list[Array] = []
    if uniform is None:
        race = Race(search, order, (_EXACT_READILY if readily else _EXACT).of(budget))
        try:
            for batch in race.run():
                held.append(batch)
                if race.is_promising or not order.wanted:
                    yield from (Sampled(part, Fairness.UNIFORM) for part in held)
                    held = []
        except Exhausted:
            pass
        except (Impossible, Undecided):
            yield from (Sampled(part, Fairness.UNIFORM) for part in held)
            raise
    for batch, fairness in _quickly(search, order, _MIX_READILY if readily else _MIX):
        yield from (Sampled(part, fairness) for part in (*held, batch))
        held = []
        budget.report(order.found / order.count)


def _exactly(search: Search, order: "Order") -> Iterator[Sampled]:
    try:
        for batch in Race(search, order).run():
            yield Sampled(batch, Fairness.UNIFORM)
    except Undecided as error:
        if order.found:
            raise
        raise Undecided(
            f"no uniform method finished: {error}; `--any` (in the library, `uniform=False`) "
            "gives valid layouts that are not exactly uniform"
        ) from None


def _quickly(search: Search, order: "Order", share: Share) -> Iterator[Sampled]:
    """The rest of the order from the chains, or from the solvers if the chains give up."""
    problem, budget = search.problem, search.budget
    if not order.wanted:
        return
    rng = random.Random(order.rng.bytes(16))

    def from_the_solvers(unique: bool) -> Iterator[Choice]:
        require_memory(problem.compiled.footprint.whole, budget)
        yield from (
            distinct(problem, order.count, rng, budget) if unique else varied(problem, rng, budget)
        )

    for attempt in search.attempts([Stage("mix", chains, share, 0)]):
        with attempt as engine:
            for batch in engine.mix(order, from_the_solvers(unique=False)):
                hoped = min(len(batch), order.wanted)
                if len(batch := order.take(batch)):
                    yield Sampled(batch, Fairness.CLOSE)
                if not order.wanted:
                    return
                if 2 * len(batch) <= hoped:
                    raise Exhausted("too few of its layouts were valid and new")
    found, tables = from_the_solvers(order.unique), search.tables()
    while order.wanted:
        if len(batch := order.take(tables.batch([next(found)]))):
            yield Sampled(batch, Fairness.VARIED)
