"""What every engine has in common, so that the chooser can put a question to any of them.

Work is counted in steps. A step is about a microsecond of an idle, ordinary processor, and each
engine has its own prices for what it does. Steps are counted and never timed, so the same question
always takes the same number. An engine that passes its allowance raises Exhausted.
"""

import math
import random
from collections.abc import Iterator, Sequence
from enum import StrEnum
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar, NamedTuple

from fleetrules.budget import Budget, Exhausted
from fleetrules.compile.conditions import Test
from fleetrules.compile.placements import Placement
from fleetrules.compile.problem import Choice, Problem
from fleetrules.errors import Impossible
from fleetrules.wording import plural

if TYPE_CHECKING:
    from numpy.random import Generator

    from fleetrules.search.arrays import Array, Tables
    from fleetrules.search.orders import Order

# Steps to put one layout to a test, and for each pair of ships that the test may look at.
TEST, _TESTED_PAIR = 20, 0.5
# Steps for a round of calls to numpy, however small its arrays.
ROUND = 150


class Question(StrEnum):
    """Each has a method of `Engine` with its name, but for LIST, which has `layouts`."""

    FIND = "find"
    LIST = "list"
    VARY = "vary"
    COUNT = "count"
    DRAW = "draw"
    MIX = "mix"
    ESTIMATE = "estimate"


class Census(NamedTuple):
    """`low` and `high` are None when it is exact. `uses` are the layouts with each placement."""

    total: int
    uses: Sequence[int]
    low: int | None = None
    high: int | None = None
    # Estimated uses are at best as sure as if they came from so many uniform draws.
    draws: int | None = None


class Engine:
    """One method at work on one problem that has no `obstacle`. It may be asked again."""

    name: ClassVar[str]
    answers: ClassVar[frozenset[Question]]

    def __init__(self, problem: Problem, budget: Budget) -> None:
        self.problem, self.budget = problem, budget
        self.spent = 0.0
        # The steps that went on draws, leaving out what the same layouts would cost any engine.
        self.drawing = 0.0
        # Whether an estimate should spend some of its steps on the uses.
        self.wants_uses = False
        self.allow(math.inf)

    @cached_property
    def uncarried(self) -> list[Test]:
        """The conditions that cannot guide its search, and are tested on whole layouts."""
        return [condition.holds for condition in self.problem.tested]

    def forecast(self, wanted: int = 0, found: int = 0) -> float:
        """The steps that it expects so many more layouts to take; 0 if it cannot tell."""
        return 0

    def likely_total(self, found: int) -> int:
        """How many layouts there are, to go by so many draws kept; 0 if it cannot tell."""
        return 0

    def log_total(self, rng: "Generator") -> float:
        """The logarithm of the number of layouts, the tests left aside, to within about 1."""
        raise NotImplementedError

    def expect(self, log_total: float) -> None:
        """Take another engine's `log_total` into the forecast."""

    def find(self) -> Choice | None:
        """A layout, or None if there is none."""
        return next(self.layouts(), None)

    def layouts(self, by_cells: bool = False) -> Iterator[Choice]:
        """Each layout once. With `by_cells`, one on the cells of an earlier one may be left out."""
        raise NotImplementedError

    def vary(self, rng: random.Random) -> Choice | None:
        """Like `find`, but by chance. Not uniform."""
        raise NotImplementedError

    def count(self, with_uses: bool) -> Census:
        """Exactly. Without `with_uses`, the uses may be left empty."""
        from fleetrules.search.counting import listed

        return listed(self.problem, self.layouts())

    def draw(self, order: "Order") -> Iterator["Array"]:
        """Uniform layouts without end: a batch, which may be empty, after each spell of work."""
        raise NotImplementedError

    def mix(self, order: "Order", spares: Iterator[Choice]) -> Iterator["Array"]:
        """Like `draw`, but only close to uniform. It may take some spares to start from.

        The allowance is for the first batch.
        """
        raise NotImplementedError

    def estimate(self) -> Census:
        """The best that the allowance buys. Should the time run out, the best so far."""
        raise NotImplementedError

    def allow(self, steps: float, for_tests: float = 0) -> None:
        """So many steps from here on. Tests of rules take those `for_tests` first."""
        self._limit, self._for_tests = self.spent + steps, for_tests

    @property
    def left(self) -> float:
        return self._limit - self.spent

    def spend(self, steps: float) -> None:
        self.spent += steps
        if self.spent > self._limit:
            raise Exhausted("its steps ran out")
        self.budget.check()

    def spend_on_tests(self, steps: float) -> None:
        covered = min(steps, self._for_tests)
        self._for_tests -= covered
        self._limit += covered
        self.spend(steps)

    @cached_property
    def tables(self) -> "Tables":
        from fleetrules.search.arrays import Tables

        return Tables(self.problem, self.budget)

    def passing(self, batch: "Array") -> "Array":
        """The layouts that meet the uncarried conditions too."""
        return batch[self.passes(batch)] if self.uncarried else batch

    def passes(self, batch: "Array") -> "Array":
        """Which of the layouts those are."""
        price = TEST + self.tables.slots**2 * _TESTED_PAIR

        def meets_all(ships: Sequence[Placement]) -> bool:
            for test in self.uncarried:
                self.spend_on_tests(price)
                if not test(ships):
                    return False
            return True

        return self.tables.tested(batch, [meets_all] if self.uncarried else [], self.budget)


def no_layout(problem: Problem) -> Impossible:
    name = problem.compiled.ruleset.name
    if problem.is_given:
        return Impossible(f"impossible under {name}: no layout agrees with the given board")
    return Impossible(f"{name} is impossible: {problem.obstacle or 'no layout meets the rules'}")


def too_few(found: int, wanted: int) -> Impossible:
    return Impossible(f"the rules allow only {plural(found, 'different layout')}, not {wanted:,}")
