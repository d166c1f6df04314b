"""Schedules, and the one loop that runs them.

A *schedule* is a tuple of stages, and a *stage* is an engine with an allowance of steps. A question
is put to one stage after another until an engine answers:

    for attempt in Search(problem, budget).attempts(SCHEDULE):
        with attempt as engine:
            return engine.find()

Each attempt leaves a line in the log, which is what `--verbose` prints.

A stage is passed over if its engine cannot start on this platform. Later stages may stand in for
it, with the condition `instead`.
"""

import contextlib
import math
from collections.abc import Callable, Iterable, Iterator
from types import TracebackType
from typing import Any, Generic, Literal, NamedTuple, TypeVar

from fleetrules.budget import Budget, Exhausted
from fleetrules.compile.problem import Problem
from fleetrules.errors import Impossible, Undecided
from fleetrules.search.chooser.engines import Unavailable
from fleetrules.search.engine import LazyTables, lazy_tables, log
from fleetrules.search.questions import Metered

E = TypeVar("E", bound=Metered, covariant=True)
Question = Literal["find", "list", "vary", "count", "estimate", "draw", "mix"]

_STEPS_A_SECOND = 1_000_000
# With more placements, even laying the sweep out takes seconds. On a board that is also wider than
# this both ways, no fleet that needs the sweep could be swept.
MANY_PLACEMENTS, _WIDE = 20_000, 20


class Share(NamedTuple):
    """An allowance that is a part of the steps that the time-out is worth, up to a limit."""

    part: float
    most: float = math.inf

    def of(self, budget: Budget) -> float:
        return min(self.most, self.part * _STEPS_A_SECOND * (budget.timeout or math.inf))


class Stage(NamedTuple, Generic[E]):
    """One row of a schedule: an engine, its allowance, and the condition for trying it."""

    question: Question
    engine: Callable[[Problem, Budget, LazyTables], E]
    steps: float | Share = math.inf
    # More steps, which can be spent only on testing whole layouts against rules.
    for_tests: float | Share = math.inf
    when: Callable[["Search"], object] = lambda _: True


def instead(search: "Search") -> bool:
    """The condition of a stage that is tried only if an earlier one's engine could not start."""
    return bool(search.missing)


class Attempt(Generic[E]):
    """One engine's try at a stage, as a context manager that logs how the try ended.

    If the engine gives up, Exhausted is suppressed, so the caller goes on to the next stage.
    """

    def __init__(self, stage: Stage[E], engine: E, budget: Budget) -> None:
        self.stage, self.engine, self._start = stage, engine, engine.spent
        self._steps, self._for_tests = (
            steps.of(budget) if isinstance(steps, Share) else steps
            for steps in (stage.steps, stage.for_tests)
        )
        self.renew()

    def renew(self) -> None:
        """Give the engine the stage's whole allowance from here on."""
        self.engine.allow(self._steps, self._for_tests)

    def log(self, what: str) -> None:
        log.info("%s: %s %s", self.stage.question, self.engine.name, what)

    def end(self, outcome: str) -> None:
        allowed = f"{self._steps:,.0f} allowed" if self._steps < math.inf else "no limit"
        self.log(f"took {self.engine.spent - self._start:,.0f} steps ({allowed}) and {outcome}")

    def __enter__(self) -> E:
        return self.engine

    def __exit__(
        self, kind: object, error: BaseException | None, trace: TracebackType | None
    ) -> bool:
        self.end(outcome_of(error))
        return isinstance(error, Exhausted)


def outcome_of(error: BaseException | None) -> str:
    """How an attempt ended, in the words of the log."""
    # A stream is closed once its reader has had enough.
    if error is None or isinstance(error, GeneratorExit | Impossible):
        return "answered"
    verb = "gave up" if isinstance(error, Exhausted) else "was stopped"
    return f"{verb}: {error}" if str(error) else verb


class Search:
    """The state of the search for one answer: the problem, the budget and the engines so far.

    A stage's `when` is given this. Each engine is started once, so in a later stage it goes on with
    what it has already made.
    """

    def __init__(self, problem: Problem, budget: Budget, tables: LazyTables | None = None) -> None:
        self.problem, self.budget = problem, budget
        # On a large board the tables are most of the memory, so all engines get the same ones.
        self.tables = tables or lazy_tables(problem, budget)
        self._engines: dict[object, Any] = {}
        # What an engine that could not start lacks, if there was one.
        self.missing = ""

    def engine(self, start: Callable[[Problem, Budget, LazyTables], E]) -> E:
        if start not in self._engines:
            self._engines[start] = start(self.problem, self.budget, self.tables)
        engine: E = self._engines[start]
        return engine

    def attempts(self, schedule: Iterable[Stage[E]]) -> Iterator[Attempt[E]]:
        for stage in schedule:
            if stage.when(self):
                self.budget.check()
                try:
                    engine = self.engine(stage.engine)
                except Unavailable as error:
                    self.missing = str(error)
                    name = stage.engine.__name__
                    log.info("%s: %s was skipped: it needs %s", stage.question, name, error)
                else:
                    yield Attempt(stage, engine, self.budget)

    @contextlib.contextmanager
    def naming_what_is_missing(self) -> Iterator[None]:
        """If the block ends with no answer after an engine could not start, the reason says so."""
        try:
            yield
        except Undecided as error:
            if not self.missing or self.missing in str(error):
                raise
            if isinstance(error, Exhausted):
                raise Exhausted(f"this needs {self.missing}, which is not available here") from None
            raise Undecided(f"{error} ({self.missing} is not available here)") from None

    @property
    def is_vast(self) -> bool:
        """Whether the board and the fleet are both too large for the sweep to be worth a try."""
        topology = self.problem.compiled.topology
        is_wide = min(topology.width, topology.height) > _WIDE
        return is_wide and len(self.problem.ships) > MANY_PLACEMENTS

    @property
    def fits_all_engines(self) -> bool:
        """Whether the memory budget holds more than one engine's tables of the placements."""
        return self.problem.compiled.footprint.whole <= self.budget.memory
