"""Which engine is tried for each question, in what order and for how many steps.

Every choice here goes by counted steps, a million to about a second. The clock only ends a search,
so until the time-out is reached the same question gets the same answer.
"""

import contextlib
import math
import random
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from importlib import import_module
from itertools import chain, count, takewhile
from typing import TYPE_CHECKING, NamedTuple

from fleetrules.budget import Budget, Exhausted
from fleetrules.compile.conditions import General
from fleetrules.compile.footprint import insist
from fleetrules.compile.problem import Choice, Problem
from fleetrules.errors import Undecided
from fleetrules.search.attempts import Attempt, outcome_of, skip
from fleetrules.search.engine import Census, Engine, Question, no_layout, too_few

if TYPE_CHECKING:
    from fleetrules.search.arrays import Array
    from fleetrules.search.orders import Order

# Each engine's module and class. It is imported, with its library, when it is first tried.
ENGINES = {
    "backtracking": ("backtracking", "Backtracking"),
    "clauses": ("solver", "Solver"),
    "sweep": ("sweep", "Sweep"),
    "rejection": ("rejection", "Rejection"),
    "beam": ("beam", "Beams"),
}


def engine_class(name: str) -> type[Engine]:
    module, attribute = ENGINES[name]
    found: type[Engine] = getattr(import_module(f"fleetrules.search.{module}"), attribute)
    return found


class Try(NamedTuple):
    """An engine and its allowance, as `Engine.allow` takes it."""

    engine: str
    steps: float = math.inf
    for_tests: float = math.inf

    def times(self, scale: int) -> "Try":
        return Try(self.engine, self.steps * scale, self.for_tests * scale)

    def at(self, question: Question, problem: Problem, budget: Budget) -> Attempt:
        engine = engine_class(self.engine)(problem, budget)
        return Attempt(question, engine, self.steps, self.for_tests)


# Finding one layout

# Backtracking finds a common layout at once, or not for ages. It tests rules on pairs for about
# as long as it would take to turn them into clauses.
_FIND_COMMON = (Try("backtracking", 60_000, for_tests=1_500_000),)
# Most of the rest take the solver under 3,000 conflicts, or as many models. Tight packings defeat
# it, but leave the sweep few states. Each then has a turn about twenty times as long.
_FIND_RARE = (
    Try("clauses", 75_000, for_tests=225_000),
    Try("sweep", 1_200_000),
    Try("clauses", 1_500_000, for_tests=4_500_000),
)
_FIND_AT_ANY_COST = (Try("sweep", 18_000_000), Try("clauses"))
# The layouts that the first tries of backtracking and of the solver can turn down between them.
_READY_CANDIDATES = 6_000


def find(problem: Problem, budget: Budget, backtrack: bool = True) -> Choice | None:
    """A layout, or None if there is none. Raises Undecided if the time runs out."""
    first = _FIND_COMMON if backtrack else ()
    return _find((*first, *_FIND_RARE, *_FIND_AT_ANY_COST), problem, budget)


def find_readily(problem: Problem, budget: Budget) -> Choice | None:
    """For a caller with another way to go: None also where a layout is hard to come by."""
    candidates = count()

    def counted(_: object) -> bool:
        if next(candidates) >= _READY_CANDIDATES:
            raise Exhausted("too many layouts were turned down")
        return True

    # It comes first, so it sees each layout that the other tests may turn down.
    conditions = (General(counted, lambda _: None), *problem.conditions)
    with contextlib.suppress(Exhausted):
        return _find((*_FIND_COMMON, *_FIND_RARE), replace(problem, conditions=conditions), budget)
    return None


def _find(plan: tuple[Try, ...], problem: Problem, budget: Budget) -> Choice | None:
    if problem.obstacle:
        return None
    for turn in plan:
        with turn.at(Question.FIND, problem, budget) as engine:
            return engine.find()
    raise Exhausted("no engine found a layout within its steps")


# Listing

# Backtracking lists fastest where layouts are dense, and a first one soon is the sign of that.
# Under a puzzle's totals they seldom are, so it has a tenth of the steps.
_LIST_DENSE, _LIST_DENSE_PUZZLE = Try("backtracking", 600_000), Try("backtracking", 60_000)
_LIST_SPARSE = Try("clauses")


def every(problem: Problem, budget: Budget) -> Iterator[Choice]:
    """Each layout once."""
    if problem.obstacle:
        return
    dense = _LIST_DENSE_PUZZLE if problem.is_puzzle_like else _LIST_DENSE
    with dense.at(Question.LIST, problem, budget) as engine:
        layouts = engine.layouts()
        if (first := next(layouts, None)) is not None:
            engine.allow(math.inf)
            yield first
            yield from layouts
        return
    # The solver alone may never see that a tight packing has no layout.
    if find(problem, budget, backtrack=False) is not None:
        yield from solutions(problem, budget, by_cells=False)


def solutions(problem: Problem, budget: Budget, by_cells: bool) -> Iterator[Choice]:
    """The layouts where they are rare, as in a puzzle. `by_cells` is as in `Engine.layouts`."""
    if problem.obstacle:
        return
    with _LIST_SPARSE.at(Question.LIST, problem, budget) as engine:
        yield from engine.layouts(by_cells)
        return
    raise Exhausted("no engine listed the layouts to the end")


# Varying

# Each allowance is for one layout. Backtracking starts afresh sooner than it digs itself out. The
# sweep needs steps only for its first, and the solver has a second or so before it repeats one.
_VARY_ROOMY, _VARY_TIGHT = Try("backtracking", 20_000), Try("sweep", 2_400_000)
_VARY_ANYHOW = Try("clauses", 1_250_000, for_tests=3_750_000)
# Backtracking goes on for as long as it succeeds more often than not: a failure costs it a credit,
# and a success earns one. The cap lets a run of failures end it after any run of luck.
_FIRST_CREDIT, _MOST_CREDIT = 3, 10
# So many repeats in a row suggest that few layouts are left to come by chance.
_REPEATS = 50


def varied(problem: Problem, rng: random.Random, budget: Budget) -> Iterator[Choice]:
    """Layouts without end, from engines with their choices shuffled. Not uniform."""

    def one(engine: Engine, turn: Try) -> Choice | None:
        budget.check()
        engine.allow(turn.steps, turn.for_tests)
        with contextlib.suppress(Exhausted):
            return engine.vary(rng)
        return None

    if problem.obstacle:
        raise no_layout(problem)
    with _VARY_ROOMY.at(Question.VARY, problem, budget) as engine:
        credit = _FIRST_CREDIT
        while credit:
            if (choice := one(engine, _VARY_ROOMY)) is None:
                credit -= 1
            else:
                credit = min(credit + 1, _MOST_CREDIT)
                yield choice
        raise Exhausted("it failed more often than not")
    if (known := find(problem, budget, backtrack=False)) is None:
        raise no_layout(problem)
    if problem.tested:
        skip(Question.VARY, _VARY_TIGHT.engine, "it may not carry every rule")
    else:
        with _VARY_TIGHT.at(Question.VARY, problem, budget) as engine:
            while (choice := engine.vary(rng)) is not None:
                engine.allow(math.inf)
                yield choice
    with _VARY_ANYHOW.at(Question.VARY, problem, budget) as engine:
        while True:
            choice = one(engine, _VARY_ANYHOW)
            yield known if choice is None else choice


def distinct(problem: Problem, wanted: int, rng: random.Random, budget: Budget) -> Iterator[Choice]:
    """New layouts by chance while they come readily, and then the rest in order."""
    seen, repeats = set(), 0
    by_chance = takewhile(lambda _: repeats < _REPEATS, varied(problem, rng, budget))
    for choice in chain(by_chance, every(problem, budget)):
        ships = problem.layout(choice)
        repeats = repeats + 1 if ships in seen else 0
        if not repeats:
            seen.add(ships)
            yield choice
    raise too_few(len(seen), wanted)


# Drawing uniformly

_RACERS = ("rejection", "sweep")
# For a caller who will take varied layouts instead. Two fleets of any built-in take a tenth of it.
_READY_DRAW = 2_000_000
# Where draws are hardly ever kept, the layouts may be few enough to list, or none. So after this
# much drawing a listing gets nearly as much, and again whenever the drawing has grown fourfold.
_DRAWING_BEFORE_LISTING, _LISTING_GROWTH = 1_500_000, 4
_LISTING = Try("clauses", 250_000, for_tests=750_000)
# Its first turn can list 10,000. It is not needed once draws have kept a tenth as many, and it is
# hopeless if they suggest a thousand times as many.
_KEPT_WITHOUT_LISTING, _TOO_MANY_TO_LIST = 1_000, 10_000_000


def draw(
    problem: Problem, order: "Order", budget: Budget, readily: bool = False
) -> Iterator["Array"]:
    """Batches that fill the order. With `readily`, raises Exhausted rather than take long."""
    if problem.obstacle:
        raise no_layout(problem)
    try:
        yield from _race(problem, order, budget, _READY_DRAW if readily else math.inf)
    except Undecided as error:
        if order.found or readily:
            raise
        raise Undecided(
            f"no uniform method finished: {error}; `--any` (in the library, `uniform=False`) "
            "gives valid layouts that are not uniform"
        ) from None


def _race(problem: Problem, order: "Order", budget: Budget, steps: float) -> Iterator["Array"]:
    """Each spell of work goes to the engine that expects to finish first, or else the earlier one.

    That depends on how many draws were kept and never on which, so it cannot bias them.
    """
    # A listing takes a second engine's memory, and there is no telling its cost beforehand.
    may_list = steps == math.inf and problem.compiled.footprint.whole <= budget.memory
    racers = [Try(name, steps, 0).at(Question.DRAW, problem, budget) for name in _RACERS]
    streams = {racer: racer.engine.draw(order) for racer in racers}
    # By name, so that they outlast an engine that gives up.
    spent: dict[str, float] = {}
    drawing: dict[str, float] = {}
    leader, scale, outcome = racers[0], 1, outcome_of(None)
    try:
        while order.wanted:
            budget.check()
            leader = min(racers, key=lambda racer: racer.engine.forecast(order.wanted, order.found))
            engine = leader.engine
            try:
                batch = next(streams[leader])
            except Exhausted as error:
                leader.end(outcome_of(error))
                racers.remove(leader)
                del streams[leader]
                batch = engine.tables.batch([])
            spent[engine.name], drawing[engine.name] = engine.spent, engine.drawing
            if sum(spent.values()) > steps or not racers:
                raise Exhausted("the steps for all engines together ran out")
            if len(batch := order.take(batch)):
                budget.report(order.found / order.count)
                yield batch
            if may_list and sum(drawing.values()) >= _DRAWING_BEFORE_LISTING * scale:
                if _is_worth_listing(order, racers, scale):
                    racers.insert(0, _LISTING.times(scale).at(Question.DRAW, problem, budget))
                    streams[racers[0]] = racers[0].engine.draw(order)
                scale *= _LISTING_GROWTH
    except BaseException as error:
        outcome = outcome_of(error)
        raise
    finally:
        for racer in racers:
            if racer is leader or racer.engine.spent:
                racer.end(outcome if racer is leader else "fell behind")
            else:
                expected = racer.engine.forecast(order.count)
                skip(Question.DRAW, racer.engine.name, f"it expected {expected:,.0f} steps or more")


def _is_worth_listing(order: "Order", racers: list[Attempt], scale: int) -> bool:
    likely = max(racer.engine.likely_total(order.found) for racer in racers)
    if not order.wanted or likely > _TOO_MANY_TO_LIST * scale:
        return False
    return order.unique or order.found <= min(_KEPT_WITHOUT_LISTING * scale, order.wanted)


# Counting

_STEPS_A_SECOND = 1_000_000


class _Share(NamedTuple):
    """An allowance as a part of the steps that the time-out is worth, up to a most."""

    part: float
    most: float = math.inf

    def of(self, budget: Budget) -> float:
        return min(self.most, self.part * _STEPS_A_SECOND * (budget.timeout or math.inf))


# So many tallies would swamp the sweep, but the solver lists a puzzle's few layouts in seconds.
_COUNT_PUZZLE = _Share(0.2, 5_000_000)
# With no estimate to fall back on, the sweep gets what even a busy machine finishes in time.
_COUNT_FIRST = _Share(0.2)
# Rules that it cannot carry make the sweep only a help to an estimate, so it gets little.
_COUNT_AS_A_HELP = _Share(0.2, 1_800_000)
# With an estimate in hand it gets more than the time-out, in case this machine is a fast one.
_COUNT_LAST = _Share(1.5)
# Under rules that it cannot carry it goes on only if it may leave few enough layouts to test.
_COUNT_FEW, _FEW_LAYOUTS = _Share(0.1, 3_000_000), 50_000
# Listing is left to run until the time-out, if at its best speed it needs no more than this.
_COUNT_BY_LISTING = _Share(1, 600_000_000)
# With more placements, even laying the sweep out may take all of the time.
_MANY_PLACEMENTS = 20_000
# Draws give 1% within this on a roomy board, and on a crowded one more would hardly help.
_ESTIMATE_BY_DRAWS = _Share(0.3, 2_000_000)
# Before the sweep's last turn the beam has only a short one, so that the sweep keeps nine tenths
# of the default time-out; and a longer one if there is still no estimate at all. It has the rest
# afterwards. Each share includes those before it.
_BEAM_FIRST, _BEAM_IN_NEED = _Share(0.5, 1_500_000), _Share(0.5, 5_000_000)
_BEAM_LAST = _Share(0.5, 10_000_000)
# An estimate from draws is good enough if its interval's ends are within this ratio.
_CLOSE_ENOUGH = Fraction(6, 5)


def census(problem: Problem, budget: Budget, with_uses: bool) -> Census:
    """Exact if the budget allows, or else an estimate. Without `with_uses`, uses may be empty."""
    if problem.obstacle:
        return Census(0, [0] * len(problem.ships))
    counting = _Counting(problem, budget, with_uses)
    try:
        return counting.run()
    except Undecided:
        if counting.estimate is None:
            raise
        return counting.estimate


class _Counting:
    """Whatever may run until the time-out comes after an estimate to fall back on."""

    def __init__(self, problem: Problem, budget: Budget, with_uses: bool) -> None:
        self._problem, self._budget, self._with_uses = problem, budget, with_uses
        self.estimate: Census | None = None

    def run(self) -> Census:
        from fleetrules.search.counting import listed

        problem, budget = self._problem, self._budget
        if (needed := problem.compiled.footprint.whole) > budget.memory:
            skip(Question.COUNT, "sweep", "only rejection fits in the memory budget")
            self._estimate(self._start("rejection"), _ESTIMATE_BY_DRAWS)
            insist(needed, budget)
        if problem.is_puzzle_like and (exact := self._count(self._start("clauses"), _COUNT_PUZZLE)):
            return exact
        if exact := self._sweep_and_estimate():
            return exact
        if self.estimate:
            expected = self._start(_LIST_DENSE.engine).forecast(self.estimate.total)
            if expected > _COUNT_BY_LISTING.of(budget):
                skip(Question.LIST, _LIST_DENSE.engine, "there are too many layouts")
                return self.estimate
        return listed(problem, every(problem, budget))

    def _sweep_and_estimate(self) -> Census | None:
        budget, sweep, beam = self._budget, self._start("sweep"), None
        if len(self._problem.ships) > _MANY_PLACEMENTS:
            skip(Question.COUNT, sweep.name, "with so many placements, an estimate comes first")
        else:
            share, for_tests = _COUNT_FIRST, 0.0
            if sweep.uncarried:
                share, for_tests = _COUNT_AS_A_HELP, _COUNT_FIRST.of(budget)
            if exact := self._count(sweep, share, for_tests):
                return exact
        # What a finished sweep draws has only the tests left to pass.
        helps = sweep.forecast() == 0 and sweep.uncarried
        self._estimate(sweep if helps else self._start("rejection"), _ESTIMATE_BY_DRAWS)
        if not (self.estimate and _is_close(self.estimate)):
            beam = self._start("beam")
            self._estimate(beam, _BEAM_FIRST)
            if not self.estimate:
                self._resume(beam, _BEAM_IN_NEED)
        may_be_few = not self.estimate or self.estimate.total <= _FEW_LAYOUTS
        if may_be_few or not sweep.uncarried:
            share = _COUNT_FEW if sweep.uncarried else _COUNT_LAST
            if exact := self._count(sweep, share, for_tests=math.inf):
                return exact
        if beam:
            self._resume(beam, _BEAM_LAST)
        return None

    def _start(self, name: str) -> Engine:
        return engine_class(name)(self._problem, self._budget)

    def _count(self, engine: Engine, share: _Share, for_tests: float = 0) -> Census | None:
        self._budget.check()
        with Attempt(Question.COUNT, engine, share.of(self._budget), for_tests):
            return engine.count(self._with_uses)
        return None

    def _estimate(self, engine: Engine, share: _Share, less: float = 0) -> None:
        self._budget.check()
        with Attempt(Question.ESTIMATE, engine, share.of(self._budget) - less):
            self.estimate = engine.estimate()

    def _resume(self, engine: Engine, share: _Share) -> None:
        if engine.forecast() and engine.spent < share.of(self._budget):
            self._estimate(engine, share, less=engine.spent)


def _is_close(estimate: Census) -> bool:
    return (estimate.high or 0) <= (estimate.low or 0) * _CLOSE_ENOUGH
